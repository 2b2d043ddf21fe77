#include "protocol/secure/primitives.hpp"

#include <sodium.h>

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

}  // namespace borough::secure
