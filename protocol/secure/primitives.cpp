#include "protocol/secure/primitives.hpp"

#include <sodium.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "sim/core/assert.hpp"

namespace borough::secure {

void start_sodium() {
    static const bool started = sodium_init() >= 0;
    BOROUGH_ASSERT(started);
}

void fill_random(std::span<uint8_t> bytes) {
    start_sodium();
    randombytes_buf(bytes.data(), bytes.size());
}

Result<std::string> read_start_of(const std::string& path, size_t most_bytes) {
    std::string text(most_bytes, '\0');
    std::ifstream file(path, std::ios::binary);
    file.read(text.data(), static_cast<std::streamsize>(text.size()));
    if (!file.is_open() || file.bad()) return Error{std::generic_category().message(errno)};
    text.resize(static_cast<size_t>(file.gcount()));
    return text;
}

std::string plain_ascii(std::string_view saved) {
    std::string text(saved);
    if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
        text.erase(0, 2);
        std::erase(text, '\0');
    }
    // Not only at the start: files are joined to change keys.
    constexpr std::string_view mark = "\xef\xbb\xbf";
    for (size_t at = text.find(mark); at != std::string::npos; at = text.find(mark, at)) text.erase(at, mark.size());
    text.erase(text.find_last_not_of(" \t\r\n") + 1);
    return text.erase(0, text.find_first_not_of(" \t\r\n"));
}

void append_number(Bytes& out, uint64_t value, size_t size) {
    for (; size > 0; --size, value >>= 8) out.push_back(static_cast<uint8_t>(value));
}

void append_sized(Bytes& out, ByteView bytes) {
    append_number(out, bytes.size(), 2);
    append(out, bytes);
}

ByteView Cursor::take(size_t size) {
    overran_ = overran_ || size > rest_.size();
    if (overran_) return {};
    const ByteView front = rest_.first(size);
    rest_ = rest_.subspan(size);
    return front;
}

void Cursor::copy_to(std::span<uint8_t> target) { std::ranges::copy(take(target.size()), target.begin()); }

uint64_t Cursor::number(size_t size) {
    const ByteView bytes = take(size);
    uint64_t value = 0;
    for (size_t i = bytes.size(); i > 0; --i) value = value << 8 | bytes[i - 1];
    return value;
}

std::string Cursor::text() {
    const ByteView bytes = sized();
    return {bytes.begin(), bytes.end()};
}

}  // namespace borough::secure
