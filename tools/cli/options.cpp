#include "tools/cli/options.hpp"

#include <cmath>

#include "protocol/io/json.hpp"
#include "protocol/io/text.hpp"
#include "sim/core/text.hpp"

namespace borough::cli {
namespace {

template <class T>
std::optional<T> read_typed_number(std::string_view typed) {
    while (typed.starts_with(' ') || typed.starts_with('+')) typed.remove_prefix(1);
    while (typed.ends_with(' ')) typed.remove_suffix(1);
    const std::optional<T> number = to_number<T>(typed);
    return number && std::isfinite(*number) ? number : std::nullopt;
}

}  // namespace

Result<uint64_t> parse_whole(const std::string& typed, uint64_t lowest, uint64_t highest) {
    std::optional<uint64_t> whole = read_typed_number<uint64_t>(typed);
    // 3.0 and 1e3 are whole numbers too, as far as a double is exact.
    const double number = read_typed_number<double>(typed).value_or(-1);
    if (!whole && number >= 0 && number < 0x1p53 && number == std::floor(number)) whole = static_cast<uint64_t>(number);
    if (whole && *whole >= lowest && *whole <= highest) return *whole;
    return Error{"must be a whole number from " + std::to_string(lowest) + " to " + std::to_string(highest) + ", not " +
                 in_quotes(typed)};
}

Result<double> parse_number(const std::string& typed, double lowest, double highest) {
    const std::optional<double> number = read_typed_number<double>(typed);
    if (number && *number >= lowest && *number <= highest) return *number;
    return Error{"must be a number from " + Json(lowest).text() + " to " + Json(highest).text() + ", not " +
                 in_quotes(typed)};
}

Result<std::vector<double>> parse_numbers(const std::string& typed, size_t count) {
    const Error wrong{"must be " + std::to_string(count) + " numbers with commas between, not " + in_quotes(typed)};
    std::vector<double> numbers;
    for (const std::string_view part : split_at(typed, ',')) {
        const std::optional<double> number = read_typed_number<double>(part);
        if (!number) return wrong;
        numbers.push_back(*number);
    }
    if (numbers.size() != count) return wrong;
    return numbers;
}

Option& Options::add(std::string usage, std::string help, std::function<Status(const std::string&)> take) {
    return options_.emplace_back(Option{std::move(usage), std::move(help), std::move(take)});
}

Option& Options::flag(std::string usage, bool& target, std::string help) {
    return add(std::move(usage), std::move(help), [&target](const std::string&) {
        target = true;
        return Status{};
    });
}

Option& Options::text(std::string usage, std::string& target, std::string help) {
    return add(std::move(usage), std::move(help), [&target](const std::string& typed) -> Status {
        if (typed.empty()) return Error{"must not be empty"};
        target = typed;
        return {};
    });
}

Option& Options::texts(std::string usage, std::vector<std::string>& target, std::string help) {
    Option& option = add(std::move(usage), std::move(help), [&target](const std::string& typed) {
        target.push_back(typed);
        return Status{};
    });
    option.repeats = true;
    return option;
}

Option& Options::choice(std::string usage, std::optional<size_t>& target, std::vector<std::string_view> words,
                        std::string help) {
    const auto take = [&target, known = std::move(words)](const std::string& typed) -> Status {
        for (size_t i = 0; i < known.size(); ++i) {
            if (!same_keyword(known[i], typed)) continue;
            target = i;
            return {};
        }
        return Error{"has the " + unknown_name("value", typed, known)};
    };
    return add(std::move(usage), std::move(help), take);
}

}  // namespace borough::cli
