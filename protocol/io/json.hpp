#pragma once

// Reads and writes JSON with nlohmann/json, whose header is too slow to compile in every file that makes a report.

#include <concepts>
#include <nlohmann/json_fwd.hpp>
#include <optional>

#include "sim/core/result.hpp"
#include "sim/state/value_text.hpp"

namespace borough {

class Json {
public:
    Json(std::nullptr_t = nullptr);
    Json(bool flag);
    Json(int64_t whole);
    Json(uint64_t whole);
    template <std::integral T>
    Json(T whole) : Json(std::conditional_t<std::is_signed_v<T>, int64_t, uint64_t>{whole}) {}
    // To six decimals at most. Null if it is not finite.
    Json(double number);
    // Bytes that are not UTF-8 are written as U+FFFD.
    Json(std::string_view text);
    Json(const char* text) : Json(std::string_view(text)) {}
    Json(const std::string& text) : Json(std::string_view(text)) {}
    template <class T>
    Json(const std::optional<T>& value) : Json(value ? Json(*value) : Json()) {}
    template <class T>
    Json(const std::vector<T>& items) : Json() {
        make_array();
        for (const T& item : items) push_back(item);
    }

    Json(const Json& other);
    Json& operator=(Json other);
    ~Json();

    // For text that is JSON already. Throws if it is not.
    static Json raw(std::string_view text);
    // A field's value in its unit.
    static Json of_field(const FieldInfo& field, const uint8_t* cell, int decimals = exact_decimals);

    // On one line, with a space after each colon and comma.
    std::string text() const;

private:
    friend class JsonObject;
    void make_array();
    void push_back(Json item);

    std::unique_ptr<nlohmann::ordered_json> value_;
};

// Keys keep the order in which they were first set.
class JsonObject : public Json {
public:
    JsonObject();
    JsonObject& set(std::string_view key, Json value);
};

// The body of a request, within limits on its depth and its number of parts. The error says what is wrong, and where.
Result<nlohmann::ordered_json> parse_json_body(std::string_view text);

}  // namespace borough
