#include "protocol/io/json.hpp"

#include <cmath>

#include "sim/state/value_text.hpp"

namespace borough {

Json::Json(double number) {
    if (!std::isfinite(number)) {
        text_ = "null";
    } else if (std::abs(number) < 1e12) {
        append_decimal(text_, std::llround(number * 1e6), 6);
    } else {
        text_ = std::to_string(number);
    }
}

Json::Json(std::string_view text) { append_json_text(text_, text); }

Json::Json(const JsonObject& object) : text_(object.text()) {}

Json Json::raw(std::string text) {
    Json made;
    made.text_ = std::move(text);
    return made;
}

JsonObject& JsonObject::set(std::string_view key, Json value) {
    for (auto& [name, held] : members_) {
        if (name != key) continue;
        held = std::move(value);
        return *this;
    }
    members_.emplace_back(key, std::move(value));
    return *this;
}

std::string JsonObject::text() const {
    std::string out = "{";
    for (const auto& [key, value] : members_) {
        if (out.size() > 1) out += ", ";
        append_json_text(out, key);
        out.append(": ").append(value.text());
    }
    return out + '}';
}

}  // namespace borough
