#include "sim/core/text.hpp"

#include <algorithm>

#include "sim/core/cause.hpp"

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

// Myers's bit-vector algorithm (1999). A column of the usual table is two words, with a bit for each step up or down.
class EditDistance {
public:
    // Of no more than 64 bytes.
    explicit EditDistance(std::string_view from) : size_(from.size()) {
        for (size_t i = 0; i < size_; ++i) places_[code_of(from[i])] |= uint64_t{1} << i;
    }

    size_t to(std::string_view text) const {
        if (size_ == 0) return text.size();
        uint64_t rises = UINT64_MAX;
        uint64_t falls = 0;
        size_t edits = size_;
        for (const char letter : text) {
            const uint64_t matches = places_[code_of(letter)] | falls;
            const uint64_t as_diagonal = (((matches & rises) + rises) ^ rises) | matches;
            const uint64_t grows = falls | ~(as_diagonal | rises);
            const uint64_t shrinks = rises & as_diagonal;
            edits += grows >> (size_ - 1) & 1;
            edits -= shrinks >> (size_ - 1) & 1;
            const uint64_t grows_above = grows << 1 | 1;
            rises = shrinks << 1 | ~(as_diagonal | grows_above);
            falls = grows_above & as_diagonal;
        }
        return edits;
    }

private:
    static uint8_t code_of(char letter) { return static_cast<uint8_t>(keyword_letter(letter)); }

    size_t size_;
    std::array<uint64_t, 256> places_{};  // where each letter is
};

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
    if (names.empty()) return std::nullopt;
    std::optional<std::string_view> nearest;
    size_t least = SIZE_MAX;
    const EditDistance distance(typed.substr(0, Name::capacity));
    for (const std::string_view name : names) {
        const size_t edits = distance.to(name);
        if (edits < least) {
            least = edits;
            nearest = name;
        }
    }
    return nearest;
}

std::string unknown_name(std::string_view what, std::string_view typed, std::span<const std::string_view> names) {
    return "unknown " + std::string(what) + " " + in_quotes(typed) + suggestion_of(nearest_name(typed, names));
}

}  // namespace borough
