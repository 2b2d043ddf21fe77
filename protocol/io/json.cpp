#include "protocol/io/json.hpp"

#include <charconv>
#include <cmath>
#include <nlohmann/json.hpp>
#include <sstream>

namespace borough {
namespace {

using nlohmann::ordered_json;

constexpr int max_body_depth = 16;
constexpr size_t max_body_parts = 32'768;

// nlohmann's digits are not always the fewest that read back, and it writes 3 as 3.0 and 0.00001 as 1e-05.
void shorten_final_number(std::string& line) {
    const size_t start = line.rfind(' ') + 1;
    if (line.ends_with('"') || line.find_first_of(".e", start) == std::string::npos) return;
    double number = 0;
    if (std::from_chars(&line[start], line.data() + line.size(), number).ec != std::errc{}) return;
    std::array<char, 330> digits{};
    line.resize(start);
    line.append(digits.data(), std::to_chars(digits.begin(), digits.end(), number, std::chars_format::fixed).ptr);
}

// Adding zero turns -0 into 0.
double to_six_decimals(double number) {
    return std::abs(number) < 1e12 ? std::round(number * 1e6) / 1e6 + 0.0 : number;
}

}  // namespace

Json::Json(std::nullptr_t) : value_(std::make_unique<ordered_json>()) {}
Json::Json(bool flag) : Json() { *value_ = flag; }
Json::Json(int64_t whole) : Json() { *value_ = whole; }
Json::Json(uint64_t whole) : Json() { *value_ = whole; }
Json::Json(double number) : Json() { *value_ = to_six_decimals(number); }
Json::Json(std::string_view text) : Json() { *value_ = text; }
Json::Json(const Json& other) : Json() { *value_ = *other.value_; }
Json::~Json() = default;

Json& Json::operator=(Json other) {
    value_.swap(other.value_);
    return *this;
}

Json Json::raw(std::string_view text) {
    Json made;
    *made.value_ = ordered_json::parse(text);
    return made;
}

Json Json::of_field(const FieldInfo& field, const uint8_t* cell, int decimals) {
    std::string text;
    append_json(text, field, cell, decimals);
    return raw(text);
}

void Json::make_array() { *value_ = ordered_json::array(); }
void Json::push_back(Json item) { value_->push_back(std::move(*item.value_)); }

std::string Json::text() const {
    // Only the indented form has a space after a colon. It puts each value at the end of a line of its own.
    std::istringstream lines(value_->dump(0, ' ', false, ordered_json::error_handler_t::replace));
    std::string out;
    for (std::string line; std::getline(lines, line);) {
        const bool has_comma = line.ends_with(',');
        if (has_comma) line.pop_back();
        shorten_final_number(line);
        out.append(line).append(has_comma ? ", " : "");
    }
    return out;
}

JsonObject::JsonObject() { *value_ = ordered_json::object(); }

JsonObject& JsonObject::set(std::string_view key, Json value) {
    (*value_)[std::string(key)] = std::move(*value.value_);
    return *this;
}

Result<ordered_json> parse_json_body(std::string_view text) {
    // nlohmann would take it for the end of the text.
    if (text.find('\0') != std::string_view::npos) return Error{"the body is not JSON: it has a NUL byte"};
    size_t parts = 0;
    const auto bounded = [&parts](int depth, ordered_json::parse_event_t, ordered_json&) {
        if (depth > max_body_depth) throw BadInput("the JSON is nested too deeply");
        if (++parts > max_body_parts)
            throw BadInput("the JSON may have " + std::to_string(max_body_parts) +
                           " keys, values and brackets at most");
        return true;
    };
    try {
        return ordered_json::parse(text, bounded);
    } catch (const BadInput& error) {
        return Error{error.what()};
    } catch (const ordered_json::exception& error) {
        const std::string_view message = error.what();
        return Error{"the body is not JSON:" + std::string(message.substr(message.find(']') + 1, 200))};
    }
}

}  // namespace borough
