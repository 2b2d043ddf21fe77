#pragma once

// Between the sim's fixed point and the floats of the public API.

#include <chrono>
#include <cmath>
#include <numbers>

#include "borough/entity.hpp"
#include "borough/scenery.hpp"
#include "sim/core/angle.hpp"
#include "sim/core/ids.hpp"

namespace borough::sdk {

inline constexpr double full_turn = 2 * std::numbers::pi;

template <int L, int T>
float to_float(Quantity<L, T> quantity) {
    return static_cast<float>(static_cast<double>(quantity.raw) / fixed_one);
}

inline Position to_position(Point point) { return {to_float(point.x), to_float(point.y)}; }
inline Id to_id(EntityId id) { return {id.slot, id.generation}; }

inline EntityId to_entity_id(Id id) { return {id.slot, id.generation}; }

// Within the world. What is not a number is 0.
inline Metres to_metres(float metres) {
    const double limit = to_float(world_limit);
    return {std::isnan(metres) ? 0 : static_cast<int32_t>(std::clamp<double>(metres, -limit, limit) * fixed_one)};
}

// Of a footprint's length or width, within what a body can have.
inline Metres half_of(float size) { return std::clamp(to_metres(size / 2), 0.05_m, 10_m); }

// From 0 to a day. What is not a number is 0.
inline std::chrono::microseconds to_time(float seconds) {
    return std::chrono::microseconds(seconds > 0 ? std::llround(std::min<double>(seconds, 86'400) * 1e6) : 0);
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
