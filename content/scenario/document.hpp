#pragma once

// A scenario as it was written: a tree in the order of the file, in which everything knows its place.

#include <compare>
#include <cstdint>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "sim/core/result.hpp"

namespace borough::scenario {

inline constexpr size_t max_file_bytes = size_t{8} << 20;
inline constexpr size_t max_depth = 16;

// All zero is the scenario as a whole.
struct SourceLocation {
    uint32_t override_number = 0;  // counted from 1, if it came from the command line or another file
    uint32_t line = 0;
    uint32_t column = 0;

    friend auto operator<=>(SourceLocation, SourceLocation) = default;
};

struct Node {
    enum class Kind : uint8_t { table, list, flag, number, text, date };

    Kind kind = Kind::table;
    SourceLocation place;  // of its key, or of itself in a list
    std::string key;
    double number = 0;             // a flag is 0 or 1
    std::optional<int64_t> whole;  // for 3 and 3.0 alike
    std::string text;
    std::vector<Node> items;
    bool foreign = false;  // a property from a GIS program, so it is no mistake if nobody knows it

    // Makes it a number, and a whole one if that is exact.
    void set_number(double value);
    // By keyword. Null if there is none.
    const Node* find(std::string_view name) const;
    Node* find(std::string_view name) { return const_cast<Node*>(std::as_const(*this).find(name)); }
    // The text under that key, or nothing.
    std::string_view text_of(std::string_view name) const;
    // Such as `250`, `"fast"` or `a list`, for messages.
    std::string shown() const;
};

// In order of place, and each only once.
using Diagnostics = std::set<std::pair<SourceLocation, std::string>>;

// Nothing if the text is not TOML. Keys that are the same keyword are the same key.
std::optional<Node> parse_document(std::string_view bytes, Diagnostics& mistakes);

// A TOML value. What is not one is text, unless it starts like a list, a table or a quotation.
Result<Node> parse_value(const std::string& typed, SourceLocation place);

// Follows dotted keys, making tables as needed. A list's item is named by its `name`, or by its number from 0.
Status set_key(Node& root, std::string_view path, Node value);

}  // namespace borough::scenario
