#include "protocol/io/text.hpp"

#include <unicode/ucsdet.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <span>

#include "protocol/io/file.hpp"

namespace borough {
namespace {

constexpr std::string_view byte_order_mark = "\ufeff";

// The UTF-16 or UTF-32 that ICU detects. Its guesses at 8-bit code pages are too often wrong to use.
std::string wide_encoding(std::string_view bytes) {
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

// Files that were joined end to end have marks on later lines too. DOS ends a file with Ctrl-Z.
std::string with_plain_lines(std::string_view text) {
    if (text.ends_with('\x1a')) text.remove_suffix(1);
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
    DecodedText decoded{.encoding = wide_encoding(bytes)};
    if (decoded.encoding.empty()) return {std::string(bytes)};
    icu::UnicodeString(bytes.data(), static_cast<int32_t>(bytes.size()), decoded.encoding.c_str())
        .toUTF8String(decoded.text);
    return decoded;
}

std::string encode_text(std::string_view text, const std::string& encoding) {
    if (encoding.empty()) return std::string(text);
    const icu::UnicodeString wide = icu::UnicodeString::fromUTF8(text);
    std::string bytes(4 * text.size(), '\0');
    const int32_t size =
        wide.extract(0, wide.length(), bytes.data(), static_cast<uint32_t>(bytes.size()), encoding.c_str());
    bytes.resize(static_cast<size_t>(size));
    return bytes;
}

Result<std::string> plain_text(std::string_view bytes) {
    const auto [text, encoding] = decode_text(bytes);
    if (text.find('\0') != std::string::npos) return Error{"it is not text"};
    // ICU replaces what it cannot decode.
    if (encode_text(text, encoding) != bytes) return Error{"it is damaged " + encoding + "; save it as UTF-8"};
    return with_plain_lines(text);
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

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view space = " \t\r\n";
    text.remove_prefix(std::min(text.find_first_not_of(space), text.size()));
    return text.substr(0, text.find_last_not_of(space) + 1);
}

}  // namespace borough
