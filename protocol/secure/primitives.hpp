#pragma once

// What the files of this folder share.

#include <string>

#include "sim/core/result.hpp"
#include "sim/state/packing.hpp"

namespace borough::secure {

// Must come before any other use of libsodium. Any thread may call it, any number of times.
void start_sodium();
void fill_random(std::span<uint8_t> bytes);

// Games hand the SDK keys and tokens straight from files, undecoded. Both are ASCII, so it is enough to drop the bytes
// of byte-order marks, zeros, DOS's Ctrl-Z, and space at either end.
std::string plain_ascii(std::string_view given);

// Texts and bytes in a token follow their count, which has this many bytes.
inline constexpr size_t count_size = 2;

}  // namespace borough::secure
