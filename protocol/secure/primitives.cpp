#include "protocol/secure/primitives.hpp"

#include <sodium.h>

#include <algorithm>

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

std::string plain_ascii(std::string_view given) {
    constexpr std::string_view padding("\0\x1a\xef\xbb\xbf\xfe\xff", 7);
    std::string text(given);
    std::erase_if(text, [padding](char c) { return padding.find(c) != std::string_view::npos; });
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
