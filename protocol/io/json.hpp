#pragma once

// Writes JSON. Nothing here reads it.

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace borough {

class JsonObject;

// A value, held as its text.
class Json {
public:
    Json(std::nullptr_t = nullptr) : text_("null") {}
    Json(bool flag) : text_(flag ? "true" : "false") {}
    Json(std::integral auto whole) : text_(std::to_string(whole)) {}
    // To six decimals at most. Null if it is not finite.
    Json(double number);
    Json(std::string_view text);
    Json(const char* text) : Json(std::string_view(text)) {}
    Json(const std::string& text) : Json(std::string_view(text)) {}
    Json(const JsonObject& object);
    template <class T>
    Json(const std::optional<T>& value) : Json(value ? Json(*value) : Json()) {}
    template <class T>
    Json(const std::vector<T>& items) : text_("[") {
        for (const T& item : items) text_.append(text_.size() > 1 ? ", " : "").append(Json(item).text());
        text_ += ']';
    }

    // For text that is JSON already.
    static Json raw(std::string text);

    const std::string& text() const { return text_; }

private:
    std::string text_;
};

// Keys keep the order in which they were first set.
class JsonObject {
public:
    JsonObject& set(std::string_view key, Json value);
    // On one line.
    std::string text() const;

private:
    std::vector<std::pair<std::string, Json>> members_;
};

}  // namespace borough
