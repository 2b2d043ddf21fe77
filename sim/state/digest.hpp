#pragma once

#include <string>

#include "sim/state/schema.hpp"

namespace borough {

// XXH3, 64 bits: the same on every processor.
uint64_t digest(ByteView bytes);

// 16 hex digits.
std::string hash_text(uint64_t hash);

}  // namespace borough
