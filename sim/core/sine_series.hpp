#pragma once

// What sin() shares with its vector form.

#include <array>

#include "sim/core/angle.hpp"

namespace borough {

inline constexpr int polynomial_bits = 30;
inline constexpr int32_t quarter_turn = steps_per_turn / 4;

// Q2.30, highest power first. Taylor's series for sin(x pi/2).
inline constexpr std::array<int64_t, 6> sine_terms{-3864, 172272, -5026995, 85569306, -693598668, 1686629713};

}  // namespace borough
