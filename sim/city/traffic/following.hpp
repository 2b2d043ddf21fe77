#pragma once

// How hard to accelerate or brake.

#include "sim/city/traffic/driver.hpp"

namespace borough {

// More than any engine gives, so it limits nothing.
inline constexpr Acceleration unhindered = 100_mps2;

// The Intelligent Driver Model (Treiber, Hennecke and Helbing, 2000) on an empty road.
inline Acceleration free_acceleration(Speed speed, Speed desired, const CarTuning& tuning) {
    const Ratio share = min(speed / desired, 2_x);
    return max(tuning.acceleration * (1_x - share * share * (share * share)), -tuning.braking);
}

// The gap that the model wants, bumper to bumper.
inline Metres wanted_gap(Speed speed, Speed leader, const CarTuning& tuning) {
    const Metres closing = speed * (speed - leader) / (sqrt(tuning.acceleration * tuning.braking) * 2);
    return tuning.gap + max(speed * tuning.headway + clamp(closing, -1000_m, 1000_m), 0_m);
}

// What the model takes off the free acceleration for a car ahead.
inline Acceleration following_brake(Speed speed, Speed leader, Metres gap, const CarTuning& tuning) {
    const Ratio crowding = min(wanted_gap(speed, leader, tuning) / max(gap, 0.05_m), 5_x);
    return tuning.acceleration * (crowding * crowding);
}

inline Metres braking_distance(Speed speed, Acceleration braking) { return min(speed * speed / (braking * 2), 1000_m); }

// The most that lets a car be down to `target` after `room`. Unlike the model it holds its speed until it has to
// brake, as drivers do for a line or a bend.
inline Acceleration approach(Speed speed, Speed target, Metres room, const CarTuning& tuning) {
    constexpr Rate response = 2_hz;
    if (target == 0_mps && room < 0.1_m) return -max(tuning.braking, speed * 5_hz);
    const auto allowed_squared = target * target + tuning.braking * clamp(room, 0_m, 500_m) * 2;
    const Speed ample = speed + tuning.acceleration / response;
    if (ample * ample < allowed_squared) return unhindered;
    if (speed * speed < allowed_squared) return (sqrt(allowed_squared) - speed) * response;
    const Acceleration needed = (speed * speed - target * target) / (max(room, 0.05_m) * 2);
    return -std::min({needed, (speed - target) * 5_hz, unhindered});
}

}  // namespace borough
