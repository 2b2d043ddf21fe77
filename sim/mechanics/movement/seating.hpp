#pragma once

#include "sim/map/map.hpp"

namespace borough {

// Seats are in rows of two from the front. Seat 0 is the driver's, on the side away from the kerb.
inline Offset seat_offset(uint8_t seat, Angle facing, Metres half_length, Metres half_width, Side drive_on) {
    constexpr Metres bonnet = 1.9_m;
    constexpr Metres row_pitch = 0.9_m;
    const Metres along = max(max(half_length - bonnet, 0_m) - row_pitch * (seat / 2), -half_length * 0.8_x);
    const bool is_on_the_left = (seat % 2 == 0) == (drive_on == Side::right);
    const Direction ahead = direction_of(facing);
    return ahead * along + left_of(ahead) * (half_width * (is_on_the_left ? 0.45_x : -0.45_x));
}

// The appearance seed of an entity that has not been given one.
constexpr uint32_t usual_seed(EntityId id) {
    const uint64_t mixed = (uint64_t{id.slot + 1} << 32 | id.generation) * 0x9e3779b97f4a7c15U;
    return static_cast<uint32_t>((mixed ^ mixed >> 29) * 0xbf58476d1ce4e5b9U >> 32);
}

}  // namespace borough
