#pragma once

// What a command takes, declared without the argument parser, whose header is slow to compile.

#include <concepts>
#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "sim/core/result.hpp"

namespace borough::cli {

struct Option {
    // "--ticks N" or "-o,--output FILE" takes a value, "--json" is a flag, and "SCENARIO" goes by position.
    std::string usage;
    std::string help;
    // The error completes a sentence that starts with the option's name: "must be from 1 to 256".
    std::function<Status(const std::string& typed)> take;
    bool is_required = false;
    bool repeats = false;

    Option& required() {
        is_required = true;
        return *this;
    }
};

Result<uint64_t> parse_whole(const std::string& typed, uint64_t lowest, uint64_t highest);
Result<double> parse_number(const std::string& typed, double lowest, double highest);
// Exactly `count` finite numbers with commas between.
Result<std::vector<double>> parse_numbers(const std::string& typed, size_t count);

// Each target must outlive the parse, and keeps its value unless the option is given. Say the default in the help.
// The target of whole() or number() may be a std::optional.
class Options {
public:
    Option& add(std::string usage, std::string help, std::function<Status(const std::string&)> take);
    Option& flag(std::string usage, bool& target, std::string help);
    // Never empty when it is given.
    Option& text(std::string usage, std::string& target, std::string help);
    // May be given any number of times.
    Option& texts(std::string usage, std::vector<std::string>& target, std::string help);
    // By keyword. The target gets the word's place in the list.
    Option& choice(std::string usage, std::optional<size_t>& target, std::vector<std::string_view> words,
                   std::string help);

    template <class T>
    Option& whole(const std::string& usage, T& target, uint64_t lowest, uint64_t highest, const std::string& help) {
        return add(usage, help, [=, &target](const std::string& typed) {
            return store(parse_whole(typed, lowest, highest), target);
        });
    }
    template <class T>
    Option& number(const std::string& usage, T& target, double lowest, double highest, const std::string& help) {
        return add(usage, help, [=, &target](const std::string& typed) {
            return store(parse_number(typed, lowest, highest), target);
        });
    }

    const std::deque<Option>& all() const { return options_; }

private:
    template <class From, class T>
    static Status store(const Result<From>& parsed, T& target) {
        if (!parsed) return parsed.error();
        if constexpr (std::is_arithmetic_v<T>) {
            target = static_cast<T>(*parsed);
        } else {
            target = static_cast<typename T::value_type>(*parsed);
        }
        return {};
    }

    std::deque<Option> options_;
};

}  // namespace borough::cli
