#include "content/bake/osm/values.hpp"

#include <charconv>

#include "protocol/io/text.hpp"

namespace borough::bake {
namespace {

constexpr double metres_per_inch = 0.0254;
constexpr double longest_tagged_length = 1000;

std::optional<double> metres_per(std::string_view typed) {
    const std::string name = as_keyword(typed);
    if (is_one_of(name, {"", "m", "metre", "metres", "meter", "meters"})) return 1;
    if (name == "mm") return 0.001;
    if (name == "cm") return 0.01;
    if (name == "km") return 1000;
    if (is_one_of(name, {"\"", "''", "″", "in", "inch", "inches"})) return metres_per_inch;
    if (is_one_of(name, {"'", "′", "ft", "foot", "feet"})) return 12 * metres_per_inch;
    if (is_one_of(name, {"yd", "yard", "yards"})) return 36 * metres_per_inch;
    if (name == "mi") return 63360 * metres_per_inch;
    return std::nullopt;
}

}  // namespace

std::vector<std::string_view> list_items(std::string_view value, char separator) {
    std::vector<std::string_view> items;
    for (size_t start = 0; !value.empty() && start <= value.size();) {
        const size_t end = std::min(value.find(separator, start), value.size());
        items.push_back(trimmed(value.substr(start, end - start)));
        start = end + 1;
    }
    return items;
}

std::optional<Measure> read_measure(std::string_view value) {
    if (value.starts_with('+')) value.remove_prefix(1);
    std::string digits(value.substr(0, value.find_first_not_of("0123456789.,", value.starts_with('-') ? 1 : 0)));
    if (const size_t comma = digits.find(','); comma != std::string::npos) {
        if (digits.size() == comma + 4) return std::nullopt;
        digits[comma] = '.';
    }
    double number = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
    if (error != std::errc{} || end != digits.data() + digits.size()) return std::nullopt;
    return Measure{number, trimmed(value.substr(digits.size()))};
}

std::optional<double> length_in_metres(std::string_view value) {
    double metres = 0;
    // Feet may be followed by inches, as in 6'6", where the last mark is often left off.
    double last_scale = 0;
    for (std::string_view rest = trimmed(value.substr(0, value.find(';'))); !rest.empty();) {
        const std::optional<Measure> measure = read_measure(rest);
        if (!measure || (last_scale != 0 && last_scale != metres_per("ft"))) return std::nullopt;
        const std::string_view name = measure->unit.substr(0, measure->unit.find_first_of("0123456789"));
        const std::optional<double> scale = metres_per(last_scale != 0 && name.empty() ? "in" : trimmed(name));
        if (!scale) return std::nullopt;
        metres += measure->number * *scale;
        last_scale = *scale;
        rest = measure->unit.substr(name.size());
    }
    return metres > 0 && metres <= longest_tagged_length ? std::optional(metres) : std::nullopt;
}

int whole_number(std::string_view value, int otherwise) {
    const std::optional<Measure> measure = read_measure(value);
    return measure ? static_cast<int>(std::clamp(measure->number, -100.0, 100.0)) : otherwise;
}

}  // namespace borough::bake
