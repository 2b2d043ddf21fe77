#include "protocol/io/text.hpp"

#include <unicode/ucsdet.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <span>

#include "protocol/io/file.hpp"

namespace borough {
namespace {

constexpr std::string_view byte_order_mark = "\ufeff";
constexpr char ctrl_z = '\x1a';

// The UTF-16 or UTF-32 that ICU detects. Its guesses at 8-bit code pages are too often wrong to use.
std::string wide_encoding(std::string_view bytes) {
    // One stray NUL anywhere would convince ICU. Wide text starts with a mark, or with half of an ASCII character.
    if (bytes.substr(0, 2).find_first_of(std::string_view("\0\xfe", 2)) == std::string_view::npos) return {};
    constexpr int32_t no_evidence = 10;  // the confidence that ICU gives UTF-16 for any bytes at all
    const std::string_view start = bytes.substr(0, 64);
    UErrorCode status = U_ZERO_ERROR;
    const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&status));
    ucsdet_setText(detector.getAlias(), start.data(), static_cast<int32_t>(start.size()), &status);
    int32_t count = 0;
    const UCharsetMatch** matches = ucsdet_detectAll(detector.getAlias(), &count, &status);
    for (const UCharsetMatch* match : std::span(matches, static_cast<size_t>(count))) {
        const std::string_view name = ucsdet_getName(match, &status);
        const bool is_wide = name.starts_with("UTF-16") || name.starts_with("UTF-32");
        if (is_wide && ucsdet_getConfidence(match, &status) > no_evidence) return std::string(name);
    }
    return {};
}

// Files that were joined end to end have marks on later lines too.
std::string with_plain_lines(std::string_view text) {
    std::string plain;
    while (!text.empty()) {
        std::string_view line = text.substr(0, text.find_first_of("\r\n"));
        text.remove_prefix(line.size());
        while (line.starts_with(byte_order_mark)) line.remove_prefix(byte_order_mark.size());
        while (line.ends_with(byte_order_mark)) line.remove_suffix(byte_order_mark.size());
        plain += line;
        if (text.empty()) break;
        const size_t returns = std::min(text.find_first_not_of('\r'), text.size());
        const bool has_feed = text.substr(returns).starts_with('\n');
        plain.append(has_feed ? 1 : returns, '\n');
        text.remove_prefix(has_feed ? returns + 1 : returns);
    }
    return plain;
}

}  // namespace

DecodedText decode_text(std::string_view bytes) {
    const std::string encoding = wide_encoding(bytes);
    std::string text(encoding.empty() ? bytes : "");
    if (!encoding.empty())
        icu::UnicodeString(bytes.data(), static_cast<int32_t>(bytes.size()), encoding.c_str()).toUTF8String(text);
    const bool ends_with_ctrl_z = text.ends_with(ctrl_z);
    if (ends_with_ctrl_z) text.pop_back();
    return {std::move(text), {encoding, ends_with_ctrl_z}};
}

std::string encode_text(std::string text, const TextFormat& format) {
    if (format.ends_with_ctrl_z) text += ctrl_z;
    if (format.encoding.empty()) return text;
    const icu::UnicodeString wide = icu::UnicodeString::fromUTF8(text);
    std::string bytes(4 * text.size(), '\0');
    const int32_t size =
        wide.extract(0, wide.length(), bytes.data(), static_cast<uint32_t>(bytes.size()), format.encoding.c_str());
    bytes.resize(static_cast<size_t>(size));
    return bytes;
}

Result<std::string> plain_text(std::string_view bytes) {
    const auto [text, format] = decode_text(bytes);
    std::string plain = with_plain_lines(text);
    if (const auto nul = std::ranges::find(plain, '\0'); nul != plain.end()) {
        const auto line = std::count(plain.begin(), nul, '\n') + 1;
        return Error{"line " + std::to_string(line) + " has a NUL byte"};
    }
    // ICU replaces what it cannot decode.
    if (encode_text(text, format) != bytes) return Error{"it is damaged " + format.encoding + "; save it as UTF-8"};
    return plain;
}

Result<std::string> read_text(const std::string& path, size_t most_bytes, std::string_view too_long) {
    const Result<std::string> bytes = read_file(path, most_bytes + 1);
    if (!bytes) return bytes.error();
    if (bytes->size() > most_bytes) return Error{std::string(too_long)};
    return plain_text(*bytes);
}

std::optional<char> first_character(std::string_view start) {
    const std::string text = with_plain_lines(decode_text(start).text);
    const std::string_view content = trimmed(text);
    return content.empty() ? std::nullopt : std::optional(content.front());
}

std::vector<std::string_view> split_at(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    for (size_t end = 0; (end = text.find(separator)) != std::string_view::npos; text.remove_prefix(end + 1)) {
        parts.push_back(text.substr(0, end));
    }
    parts.push_back(text);
    return parts;
}

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view space = " \t\r\n";
    text.remove_prefix(std::min(text.find_first_not_of(space), text.size()));
    return text.substr(0, text.find_last_not_of(space) + 1);
}

}  // namespace borough
