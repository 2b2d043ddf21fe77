#pragma once

// A car's body among the map's walls.

#include "sim/mechanics/movement/character_motion.hpp"

namespace borough {

struct Chassis {
    Metres half_length = 2.2_m;
    Metres half_width = 0.9_m;
    Acceleration engine = 4_mps2;
    Acceleration brakes = 9_mps2;
    Acceleration grip = 10_mps2;  // sideways, which widens the turning circle at speed
    Speed top_speed = 44_mps;
    Metres turning_radius = 1.5_m;  // of the centre, at full lock

    // How far behind the centre the point lies that never slips sideways.
    constexpr Metres pivot() const { return half_length / 3; }

    friend bool operator==(const Chassis&, const Chassis&) = default;
};

// Within 7% of the true one, for a fraction of the cost of a sine and a cosine.
inline Direction rough_direction(Angle angle) {
    const auto parabola = [](int32_t steps) { return Ratio{steps * (steps_per_turn / 2 - std::abs(steps)) / 4096}; };
    return {parabola((angle + 90_deg).signed_steps()), parabola(angle.signed_steps())};
}

// A rectangle of ground that has no wall, ramp or edge of the world in it.
struct OpenStrip {
    Point centre;
    Direction direction;
    Offset half_size;  // along and across
    Level level = 0;
};

// The ground that the car is about to drive over, or an empty strip if anything is near it.
OpenStrip survey_strip(const Motion& motion, const Chassis& chassis, const Map& map);

// Whether the car is well inside the strip.
bool holds(const OpenStrip& strip, const Motion& motion, const Chassis& chassis);

// All zero if the car touched no wall.
struct WallContact {
    Velocity change;  // of the car's velocity
    Offset arm;       // from its centre to where it touched
};

// Walls stop the car, or deflect it if it only grazes them. Other bodies do not.
// `known` is only a short cut: the result is the same with any strip of this map, or none.
WallContact carry_vehicle(Motion& motion, Offset travel, const Chassis& chassis, const Map& map,
                          const OpenStrip& known);

}  // namespace borough
