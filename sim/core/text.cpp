#include "sim/core/text.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

namespace borough {
namespace {

char keyword_letter(char c) {
    if (c == '-' || c == ' ') return '_';
    return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}

// The length of the well-formed UTF-8 character that starts `text`, or 0.
size_t character_size(std::string_view text) {
    const auto lead = static_cast<uint8_t>(text[0]);
    if (lead < 0x80) return 1;
    const size_t size = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
    if (lead < 0xc2 || lead > 0xf4 || text.size() < size) return 0;
    uint32_t code = lead & (0x7fU >> size);
    for (const char c : text.substr(1, size - 1)) {
        if ((c & 0xc0) != 0x80) return 0;
        code = code << 6 | (c & 0x3fU);
    }
    const bool overlong = code < (size == 4 ? 0x10000U : size == 3 ? 0x800U : 0x80U);
    return overlong || code > 0x10ffff || (code >= 0xd800 && code < 0xe000) ? 0 : size;
}

size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), size_t{0});
    for (const char letter : a) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= b.size(); ++j) {
            const size_t replaced = diagonal + (keyword_letter(letter) == keyword_letter(b[j - 1]) ? 0 : 1);
            diagonal = row[j];
            row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
        }
    }
    return row.back();
}

}  // namespace

std::string as_keyword(std::string_view typed) {
    std::string keyword(typed);
    std::transform(keyword.begin(), keyword.end(), keyword.begin(), keyword_letter);
    return keyword;
}

bool same_keyword(std::string_view a, std::string_view b) {
    return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                      [](char x, char y) { return keyword_letter(x) == keyword_letter(y); });
}

std::string in_quotes(std::string_view text) {
    constexpr size_t longest_shown = 200;
    constexpr std::string_view digits = "0123456789abcdef";
    std::string shown = "\"";
    while (!text.empty() && shown.size() < longest_shown) {
        const auto lead = static_cast<uint8_t>(text[0]);
        const size_t size = character_size(text);
        const bool c1_control = size == 2 && lead == 0xc2 && static_cast<uint8_t>(text[1]) < 0xa0;
        if (size == 0 || lead < 0x20 || lead == 0x7f || c1_control) {
            shown += {'\\', 'x', digits[lead >> 4], digits[lead & 15]};
            text.remove_prefix(1);
            continue;
        }
        if (lead == '"' || lead == '\\') shown += '\\';
        shown += text.substr(0, size);
        text.remove_prefix(size);
    }
    return shown + (text.empty() ? "\"" : "...\"");
}

bool is_utf8(std::string_view text) {
    while (!text.empty()) {
        const size_t size = character_size(text);
        if (size == 0) return false;
        text.remove_prefix(size);
    }
    return true;
}

std::optional<std::string_view> nearest_name(std::string_view typed, std::span<const std::string_view> names) {
    std::optional<std::string_view> nearest;
    size_t least = SIZE_MAX;
    for (const std::string_view name : names) {
        const size_t edits = edit_distance(typed.substr(0, Name::capacity), name);
        if (edits < least) {
            least = edits;
            nearest = name;
        }
    }
    return nearest;
}

std::string unknown_name(std::string_view what, std::string_view typed, std::span<const std::string_view> names) {
    const std::optional<std::string_view> nearest = nearest_name(typed, names);
    return "unknown " + std::string(what) + " " + in_quotes(typed) +
           (nearest ? "; the nearest is " + in_quotes(*nearest) : "");
}

}  // namespace borough
