#include "sim/mechanics/movement/vehicle_motion.hpp"

#include "sim/map/elevation.hpp"

namespace borough {
namespace {

constexpr Angle angle_from(Ratio radians) { return Angle::from_steps((radians * turns_per_radian).raw); }

// What gravity takes from the forward speed.
Acceleration drag_of_grade(const Motion& motion, const Controls& controls, const Chassis& chassis, const Map& map) {
    if (!feels_grade(motion.velocity, controls, map)) return {};
    const Ratio grade = grade_at(map, motion.position, motion.level, direction_of(motion.facing), chassis.half_length);
    return gravity * (grade / sqrt(1_x + grade * grade));
}

Acceleration thrust_on_grade(Acceleration thrust, Acceleration drag, Speed speed, bool cruise, const Chassis& chassis) {
    // The engine's power is its full thrust at this speed, which limits how fast the car climbs.
    constexpr Speed full_power = 4_mps;
    const Acceleration net = cruise ? clamp(thrust, -chassis.engine - drag, chassis.engine - drag) : thrust - drag;
    if (drag <= 0_mps2) return net;
    const Speed fastest_climb = min(chassis.engine * full_power / drag, 100_mps);
    return min(net, max((fastest_climb - speed) * 0.5_hz, -drag));
}

Speed speed_after(Speed speed, const Controls& controls, Acceleration drag, const Chassis& chassis, Seconds dt) {
    const Ratio throttle = clamp(controls.throttle, -1_x, 1_x);
    const Ratio brake = clamp(controls.brake, controls.handbrake ? 0.5_x : 0_x, 1_x);
    Acceleration thrust = chassis.engine * throttle;
    if (drag != 0_mps2) thrust = thrust_on_grade(thrust, drag, speed, controls.cruise, chassis);
    // The engine cannot pass the top speed, but a push can.
    speed = clamp(speed + thrust * dt, min(speed, -top_reverse_speed), max(speed, chassis.top_speed));
    const Speed lost = (throttle == 0_x && brake == 0_x ? coasting_drag : chassis.brakes * brake) * dt;
    return clamp(speed - clamp(speed, -lost, lost), -100_mps, 100_mps);
}

Quantity<-1, 0> curvature_of(Ratio steering, Speed speed, const Chassis& chassis) {
    const auto wanted = clamp(steering, -1_x, 1_x) / chassis.turning_radius;
    if (abs(wanted) * (speed * speed) <= chassis.grip) return wanted;
    const auto most = chassis.grip / (speed * speed);
    return clamp(wanted, -most, most);
}

// These two set the car's velocity and facing, and give its travel.
Offset roll(Motion& motion, const Controls& controls, const Chassis& chassis, const Map& map, Seconds dt) {
    const Speed before = forward_speed(motion);
    const Speed speed = speed_after(before, controls, drag_of_grade(motion, controls, chassis, map), chassis, dt);
    motion.velocity = {};
    if (before == 0_mps && speed == 0_mps) return {};

    // The mean speed and the mean heading make the path the same at any tick rate.
    const Metres run = (before + speed) / 2 * dt;
    const auto curvature = curvature_of(controls.steering, speed, chassis);
    const Ratio slip = clamp(curvature * chassis.pivot(), -widest_slip, widest_slip);
    const Ratio turn = curvature * run;
    const Direction heading = direction_of(motion.facing + angle_from(slip + turn / 2));
    motion.facing = motion.facing + angle_from(turn);
    motion.velocity = heading * speed;
    return heading * run;
}

// From 0 to 1: how much more is asked of the tyres than they have, by steering hard or by braking in a turn.
Ratio overload_of(const Controls& controls, Speed speed, const Chassis& chassis) {
    constexpr Speed least_skidding_speed = 8_mps;
    if (controls.cruise || speed < least_skidding_speed) return {};
    const Ratio lock = min(abs(controls.steering), 1_x);
    if (lock / chassis.turning_radius * (speed * speed) <= chassis.grip) return {};
    return clamp(max(lock, controls.brake) * 2 - 1_x, 0_x, 1_x);
}

bool breaks_grip(const Controls& controls, const Motion& motion, const Chassis& chassis) {
    if (controls.cruise) return false;
    const Speed speed = forward_speed(motion);
    return (controls.handbrake && abs(speed) > 3_mps) || overload_of(controls, speed, chassis) > 0_x;
}

// Rolling tyres turn the car toward the way that it is going. Locked or overloaded ones let the tail swing out.
Rate spin_sought(const Controls& controls, Speed forward, Speed aside, const Chassis& chassis) {
    constexpr Rate straightening = 3_hz;
    constexpr Rate handbrake_swing = 1.6_hz;
    constexpr Ratio widest_drift = 0.3_x;  // radians
    const Speed speed = length(Velocity{forward, aside});
    // A little under what the tyres can follow, so that a skid comes to an end.
    const Rate steered = curvature_of(controls.steering, speed, chassis) * forward * 0.9_x;
    if (controls.handbrake) {
        const Ratio swing = clamp(controls.steering, -1_x, 1_x) * clamp(forward / 5_mps, -1_x, 1_x);
        return steered + handbrake_swing * swing;
    }
    const Speed scale = max(speed, 3_mps);
    const Ratio slip = (aside / scale) * (forward / scale);
    const Ratio drift = widest_drift * overload_of(controls, forward, chassis);
    return steered + straightening * (slip + (controls.steering < 0_x ? -drift : drift));
}

Offset slide_on_tyres(Motion& motion, Skid& skid, const Controls& controls, const Chassis& chassis, const Map& map,
                      Seconds dt) {
    const Velocity before = motion.velocity;
    const Direction ahead = direction_of(motion.facing);
    const Acceleration drag = drag_of_grade(motion, controls, chassis, map);
    const Speed forward = speed_after(dot(before, ahead), controls, drag, chassis, dt);
    const Speed sliding = cross(ahead, before);
    const Speed held = chassis.grip * (controls.handbrake ? 0.6_x : 1_x) * dt;
    const Speed aside = sliding - clamp(sliding, -held, held);

    const Rate sought = spin_sought(controls, forward, aside, chassis);
    const Rate most_change = chassis.grip / chassis.half_length * dt;
    const Rate spin =
        clamp(skid.spin + clamp(sought - skid.spin, -most_change, most_change), -fastest_spin, fastest_spin);
    motion.velocity = clamp_length(ahead * forward + left_of(ahead) * aside, 99_mps);
    motion.facing = motion.facing + angle_from((skid.spin + spin) / 2 * dt);
    const bool grips_again = aside == 0_mps && spin == sought && !breaks_grip(controls, motion, chassis);
    skid = grips_again ? Skid{} : Skid{true, spin};
    return (before + motion.velocity) / 2 * dt;
}

// A blow off the centre turns the car along the wall, until its other end meets the wall too.
Speed rebound_from_wall(Motion& motion, Skid& skid, const WallContact& contact, const Chassis& chassis) {
    constexpr Ratio scraping = 0.3_x;
    if (contact.change == Velocity{}) return {};
    const Speed closing = length(contact.change);
    const Metres lever = cross(contact.arm, direction_of(contact.change, closing));
    if (lever * skid.spin < 0_mps) skid.spin = {};
    if (closing < least_crash_speed) return closing;
    const auto gyration = gyration_of(chassis.half_length, chassis.half_width);
    const Rate spin = closing * (lever / (gyration + lever * lever));
    skid = {true, clamp(spin, -fastest_spin, fastest_spin)};
    motion.velocity -= clamp_length(motion.velocity, closing * scraping);
    return closing;
}

}  // namespace

Speed forward_speed(const Motion& motion) {
    if (motion.velocity == Velocity{}) return {};
    // A turning car moves a little aslant and keeps all of its speed. One that is pushed from the side keeps none.
    const Speed whole = length(motion.velocity);
    return clamp(dot(motion.velocity, rough_direction(motion.facing)) * 2, -whole, whole);
}

Angle steering_angle(Ratio steering, Speed speed, bool is_skidding, const Chassis& chassis) {
    constexpr Ratio full_lock = 0.7_x;  // as a tangent
    const Ratio needed = abs(curvature_of(steering, speed, chassis)) * (chassis.half_length * 1.2_x);
    const Ratio turned = min(is_skidding ? abs(steering) * full_lock : needed, full_lock);
    return angle_of(Direction{1_x, steering < 0_x ? -turned : turned});
}

Offset steer_vehicle(Motion& motion, Skid& skid, const Controls& controls, const Chassis& chassis, const Map& map,
                     Seconds dt) {
    if (motion.height != 0_m) rise_or_fall(motion, 0_mps, false, map, dt);
    if (!skid.active && breaks_grip(controls, motion, chassis)) {
        const Speed speed = forward_speed(motion);
        skid = {true, clamp(curvature_of(controls.steering, speed, chassis) * speed, -fastest_spin, fastest_spin)};
    }
    return skid.active ? slide_on_tyres(motion, skid, controls, chassis, map, dt)
                       : roll(motion, controls, chassis, map, dt);
}

Speed advance_vehicle(Motion& motion, Skid& skid, Offset travel, Angle faced, const Chassis& chassis, const Map& map,
                      const OpenStrip& known) {
    if (travel == Offset{} && motion.facing == faced) return {};
    const WallContact contact = carry_vehicle(motion, travel, chassis, map, known);
    return rebound_from_wall(motion, skid, contact, chassis);
}

Speed move_vehicle(Motion& motion, Skid& skid, const Controls& controls, const Chassis& chassis, const Map& map,
                   Seconds dt, const OpenStrip& known) {
    const Angle faced = motion.facing;
    const Offset travel = steer_vehicle(motion, skid, controls, chassis, map, dt);
    return advance_vehicle(motion, skid, travel, faced, chassis, map, known);
}

Motion roll_vehicle(Motion motion, const Controls& controls, const Chassis& chassis, const Map& map, Seconds dt,
                    const OpenStrip& known) {
    if (motion.height != 0_m) rise_or_fall(motion, 0_mps, false, map, dt);
    const Offset travel = roll(motion, controls, chassis, map, dt);
    if (travel != Offset{}) carry_vehicle(motion, travel, chassis, map, known);
    return motion;
}

}  // namespace borough
