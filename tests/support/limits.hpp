#pragma once

// The manual's limits. Tests write out the documented number, so that a constant which is wrong cannot agree with
// itself.

#include <doctest/doctest.h>

#include <functional>
#include <string>
#include <vector>

namespace borough::test {

struct Limit {
    std::string what;
    int64_t last_accepted;
    // The error for an input of that size, or nothing if it is accepted.
    std::function<std::string(int64_t)> error_at;
    std::string cause;  // part of the error
    int64_t step = 1;   // from the last that is accepted to the first that is refused
};

inline void check_limits(const std::vector<Limit>& limits) {
    for (const Limit& limit : limits) {
        INFO(limit.what, ": ", limit.last_accepted);
        CHECK(limit.error_at(limit.last_accepted).substr(0, 300) == std::string());
        const std::string error = limit.error_at(limit.last_accepted + limit.step);
        CHECK_MESSAGE(error.find(limit.cause) != std::string::npos, "one more gave: ", error.substr(0, 300));
    }
}

template <class AnyResult>
std::string error_in(const AnyResult& result) {
    return result ? "" : result.error().message;
}

// With the number in place of each @.
inline std::string with_number(std::string pattern, int64_t number) {
    for (size_t at = 0; (at = pattern.find('@', at)) != std::string::npos;)
        pattern.replace(at, 1, std::to_string(number));
    return pattern;
}

// So many copies, numbered from 0.
inline std::string numbered_copies(const std::string& pattern, int64_t count) {
    std::string all;
    for (int64_t i = 0; i < count; ++i) all += with_number(pattern, i);
    return all;
}

inline std::string padded_to(std::string text, int64_t bytes) {
    text.resize(bytes, ' ');
    return text;
}

}  // namespace borough::test
