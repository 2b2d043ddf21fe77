#pragma once

// Files as people save them: UTF-8, UTF-16 or UTF-32, with any line endings and with or without a byte-order mark.

#include <charconv>
#include <string>
#include <vector>

#include "sim/core/result.hpp"

namespace borough {

struct TextFormat {
    std::string encoding;           // empty if the file is not UTF-16 or UTF-32
    bool ends_with_ctrl_z = false;  // as DOS ends a file
};

struct DecodedText {
    // UTF-8, with the file's own marks and line endings. A file that is not UTF-16 or UTF-32 is left as it is, so a
    // comment may be in any encoding.
    std::string text;
    TextFormat format;
};

DecodedText decode_text(std::string_view bytes);
std::string encode_text(std::string text, const TextFormat& format);

// Decoded, with LF and no byte-order mark. An error if the bytes are not text, or are damaged UTF-16 or UTF-32.
Result<std::string> plain_text(std::string_view bytes);

// The plain text of a file. The error is a reason, and is `too_long` if the file has more than `most_bytes`.
Result<std::string> read_text(const std::string& path, size_t most_bytes, std::string_view too_long);

// The first byte of the text that is not space, which tells XML from JSON. The bytes may stop anywhere.
std::optional<char> first_character(std::string_view start);

std::string_view trimmed(std::string_view text);
// Empty parts too, so there is always one more than there are separators.
std::vector<std::string_view> split_at(std::string_view text, char separator);

// Nothing unless all of the text is one number that T can hold.
template <class T>
std::optional<T> to_number(std::string_view text) {
    T number{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc{} && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

}  // namespace borough
