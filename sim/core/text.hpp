#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace borough {

// UTF-8 of up to N bytes, padded with zeros.
template <size_t N>
struct Text {
    std::array<char, N> bytes{};

    static constexpr size_t capacity = N;

    // Cuts what does not fit, between characters: check the size of outside text first.
    static constexpr Text of(std::string_view text) {
        size_t size = text.size() < N ? text.size() : N;
        while (size > 0 && size < text.size() && (text[size] & 0xc0) == 0x80) --size;
        Text made;
        for (size_t i = 0; i < size; ++i) made.bytes[i] = text[i];
        return made;
    }
    constexpr std::string_view view() const {
        const std::string_view all(bytes.data(), N);
        return all.substr(0, all.find('\0'));
    }
    constexpr bool empty() const { return bytes[0] == '\0'; }
    friend constexpr bool operator==(const Text&, const Text&) = default;
};

using Name = Text<64>;

// FNV-1a. Turns a name in the source into a key at compile time.
constexpr uint64_t name_key(std::string_view name) {
    uint64_t key = 0xcbf29ce484222325;
    for (const char c : name) key = (key ^ static_cast<uint8_t>(c)) * 0x100000001b3;
    return key;
}

// Keywords ignore letter case, and take a hyphen or a space for an underscore.
std::string as_keyword(std::string_view typed);
bool same_keyword(std::string_view a, std::string_view b);

// In double quotes, with control characters and broken UTF-8 escaped, so it is safe in a log or a terminal.
std::string in_quotes(std::string_view text);

bool is_utf8(std::string_view text);

std::optional<std::string_view> nearest_name(std::string_view typed, std::span<const std::string_view> names);

// `unknown WHAT "typed"; the nearest is "name"`.
std::string unknown_name(std::string_view what, std::string_view typed, std::span<const std::string_view> names);

}  // namespace borough
