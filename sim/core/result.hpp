#pragma once

#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>

#include "sim/core/assert.hpp"

namespace borough {

struct ErrorCause;

// What is wrong with some outside input, as a sentence for a person.
struct Error {
    std::string message;
    std::shared_ptr<const ErrorCause> cause = nullptr;  // for Borough's own use
};

// An Error on its way up to a program's main(), which prints it and exits with status 2.
class BadInput : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

template <class T, class E = Error>
class [[nodiscard]] Result {
public:
    Result(T value) : value_(std::move(value)) {}
    Result(E error) : error_(std::move(error)) {}

    explicit operator bool() const { return value_.has_value(); }
    T& operator*() { return *operator->(); }
    const T& operator*() const { return *operator->(); }
    T* operator->() {
        BOROUGH_ASSERT(value_);
        return &*value_;
    }
    const T* operator->() const {
        BOROUGH_ASSERT(value_);
        return &*value_;
    }
    const E& error() const { return error_; }

    T or_throw() && {
        if (!value_) throw BadInput(error_.message);
        return std::move(*value_);
    }

private:
    std::optional<T> value_;
    E error_;
};

template <class E>
class [[nodiscard]] Result<void, E> {
public:
    Result() = default;
    Result(E error) : error_(std::move(error)), failed_(true) {}

    explicit operator bool() const { return !failed_; }
    const E& error() const { return error_; }

    void or_throw() const {
        if (failed_) throw BadInput(error_.message);
    }

private:
    E error_;
    bool failed_ = false;
};

using Status = Result<void>;

}  // namespace borough
