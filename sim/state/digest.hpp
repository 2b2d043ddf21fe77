#pragma once

#include <string>
#include <vector>

#include "sim/state/schema.hpp"

namespace borough {

// XXH3, 64 bits: the same on every processor.
uint64_t digest(ByteView bytes);

// The ways of making it that this processor has, from the fastest to the portable one.
using Digester = uint64_t (*)(const void* bytes, size_t size);
std::vector<Digester> digesters();

// 16 hex digits.
std::string hash_text(uint64_t hash);

}  // namespace borough
