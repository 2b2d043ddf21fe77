#pragma once

// Moving one car: a pure function of its state, its controls and the map, so that a client can predict with it.

#include "sim/mechanics/movement/character_motion.hpp"

namespace borough {

// The input that players and drivers write.
struct Controls {
    Ratio throttle;       // -1 to 1, and negative in reverse
    Ratio brake;          // 0 to 1
    Ratio steering;       // -1 to 1, and positive to the left
    bool cruise = false;  // the car makes up for a grade, as far as its engine can
};

// A player's input as controls.
constexpr Controls controls_of(int8_t throttle, int8_t steering, bool brake) {
    const auto share = [](int8_t axis) { return 1_x * std::max<int32_t>(axis, -127) / 127; };
    return {share(throttle), brake ? 1_x : 0_x, share(steering)};
}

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
};

inline constexpr Speed top_reverse_speed = 6_mps;

constexpr Ratio radians_of(Angle angle) { return Ratio{angle.signed_steps()} * 6.283185_x; }

// Negative in reverse.
Speed forward_speed(const Motion& motion);

// A rectangle of ground that has no wall, ramp or edge of the world in it.
struct OpenStrip {
    Point centre;
    Direction direction;
    Offset half_size;  // along and across
    Level level = 0;
};

// The ground that the car is about to drive over, or an empty strip if anything is near it.
OpenStrip survey_strip(const Motion& motion, const Chassis& chassis, const Map& map);

// Walls stop the car, or deflect it if it only grazes them. Other bodies do not.
// `known` is only a short cut: the result is the same with any strip of this map, or none.
Motion move_vehicle(Motion motion, const Controls& controls, const Chassis& chassis, const Map& map, Seconds dt,
                    const OpenStrip& known = {});

// Whether the car is well inside the strip.
bool holds(const OpenStrip& strip, const Motion& motion, const Chassis& chassis);

}  // namespace borough
