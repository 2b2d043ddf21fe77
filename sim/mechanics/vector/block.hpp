#pragma once

#include <array>
#include <cstdint>

namespace borough {

inline constexpr uint32_t block_lanes = 8;

// One field of as many entities as the widest vector of doubles holds.
template <class Q>
using Block = std::array<Q, block_lanes>;

}  // namespace borough
