#pragma once

// Between the sim's fixed point and the floats of the public API.

#include <cmath>
#include <numbers>

#include "sim/core/angle.hpp"

namespace borough::sdk {

inline constexpr double full_turn = 2 * std::numbers::pi;

template <int L, int T>
float to_float(Quantity<L, T> quantity) {
    return static_cast<float>(static_cast<double>(quantity.raw) / fixed_one);
}

// From -pi to pi.
inline float to_radians(Angle angle) { return static_cast<float>(angle.signed_steps() * full_turn / steps_per_turn); }

// What is not a number is east.
inline Angle to_angle(float radians) {
    return std::isfinite(radians)
               ? Angle::from_steps(std::llround(std::fmod(radians, full_turn) / full_turn * steps_per_turn))
               : Angle{};
}

}  // namespace borough::sdk
