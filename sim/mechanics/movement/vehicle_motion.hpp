#pragma once

// Moving one car: a pure function of its state, its controls and the map, so that a client can predict with it.

#include "sim/mechanics/movement/vehicle_walls.hpp"

namespace borough {

// The input that players and drivers write.
struct Controls {
    Ratio throttle;       // -1 to 1, and negative in reverse
    Ratio brake;          // 0 to 1
    Ratio steering;       // -1 to 1, and positive to the left
    bool cruise = false;  // the car makes up for a grade, as far as its engine can, and its driver never loses grip
    bool handbrake = false;
};

// A player's input as controls.
constexpr Controls controls_of(int8_t throttle, int8_t steering, bool brake, bool handbrake = false) {
    const auto share = [](int8_t axis) { return 1_x * std::max<int32_t>(axis, -127) / 127; };
    return {share(throttle), brake ? 1_x : 0_x, share(steering), false, handbrake};
}

// While its tyres grip, a car goes where it is steered. Once they have let go, it slides and spins freely.
struct Skid {
    bool active = false;
    Rate spin;  // in radians, anticlockwise

    friend bool operator==(const Skid&, const Skid&) = default;
};

inline constexpr Speed top_reverse_speed = 6_mps;
inline constexpr Acceleration coasting_drag = 0.5_mps2;
// In radians, between the way that a car with grip faces and the way that its centre goes.
inline constexpr Ratio widest_slip = 0.8_x;
inline constexpr Ratio turns_per_radian = 0.159155_x;
inline constexpr Rate fastest_spin = 12_hz;
// A slower meeting is only a nudge.
inline constexpr Speed least_crash_speed = 2_mps;

constexpr Ratio radians_of(Angle angle) { return Ratio{angle.signed_steps()} * 6.283185_x; }

// The square of the radius of gyration of an even box.
constexpr Quantity<2, 0> gyration_of(Metres half_length, Metres half_width) {
    return (half_length * half_length + half_width * half_width) / 3;
}

// Negative in reverse.
Speed forward_speed(const Motion& motion);

// Of the front wheels, for drawing them. Positive is to the left.
Angle steering_angle(Ratio steering, Speed speed, bool is_skidding, const Chassis& chassis);

// A car that stands with no throttle holds itself. At town speeds a driver has the power in hand to make up for a
// road's grade, so it need not be looked up.
inline bool feels_grade(Velocity velocity, const Controls& controls, const Map& map) {
    constexpr Speed town_speed = 9_mps;
    if (!map.has_height() || (velocity == Velocity{} && controls.throttle == 0_x)) return false;
    return !controls.cruise || length_squared(velocity) >= squared(town_speed) || abs(controls.throttle) > 0.5_x;
}

// On the ground, with full grip and as if on the level.
inline bool rolls_plainly(const Motion& motion, const Skid& skid, const Controls& controls, const Map& map) {
    return controls.cruise && !controls.handbrake && !skid.active && motion.height == 0_m &&
           !feels_grade(motion.velocity, controls, map);
}

// The first half of a move. It sets the car's velocity and facing, and gives its travel.
Offset steer_vehicle(Motion& motion, Skid& skid, const Controls& controls, const Chassis& chassis, const Map& map,
                     Seconds dt);

// The second half, given how it faced before the first. Gives the speed at which it met a wall, or zero.
Speed advance_vehicle(Motion& motion, Skid& skid, Offset travel, Angle faced, const Chassis& chassis, const Map& map,
                      const OpenStrip& known);

// Both halves.
Speed move_vehicle(Motion& motion, Skid& skid, const Controls& controls, const Chassis& chassis, const Map& map,
                   Seconds dt, const OpenStrip& known = {});

// The same for a car that never loses its grip.
Motion roll_vehicle(Motion motion, const Controls& controls, const Chassis& chassis, const Map& map, Seconds dt,
                    const OpenStrip& known = {});

}  // namespace borough
