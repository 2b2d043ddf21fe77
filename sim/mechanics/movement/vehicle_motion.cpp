#include "sim/mechanics/movement/vehicle_motion.hpp"

#include "sim/map/elevation.hpp"
#include "sim/mechanics/movement/walls.hpp"

namespace borough {
namespace {

constexpr Acceleration coasting_drag = 0.5_mps2;

constexpr Angle angle_from(Ratio radians) { return Angle::from_steps((radians * 0.159155_x).raw); }

// Within 7% of the true one, for a fraction of the cost of a sine and a cosine.
Direction rough_direction(Angle angle) {
    const auto parabola = [](int32_t steps) { return Ratio{steps * (steps_per_turn / 2 - std::abs(steps)) / 4096}; };
    return {parabola((angle + 90_deg).signed_steps()), parabola(angle.signed_steps())};
}

// What gravity takes from the forward speed. A car that stands with no throttle holds itself.
Acceleration drag_of_grade(const Motion& motion, const Controls& controls, const Chassis& chassis, const Map& map) {
    if (!map.has_height() || (motion.velocity == Velocity{} && controls.throttle == 0_x)) return {};
    // At town speeds a driver has the power in hand to make up for a road's grade, so it need not be looked up.
    constexpr Speed town_speed = 9_mps;
    const bool is_slow = length_squared(motion.velocity) < squared(town_speed);
    if (controls.cruise && is_slow && abs(controls.throttle) <= 0.5_x) return {};
    const Ratio grade = grade_at(map, motion.position, motion.level, direction_of(motion.facing), chassis.half_length);
    return gravity * (grade / sqrt(1_x + grade * grade));
}

Acceleration thrust_on_grade(Acceleration thrust, Acceleration drag, Speed speed, bool cruise, const Chassis& chassis) {
    // The engine's power is its full thrust at this speed, which limits how fast the car climbs.
    constexpr Speed full_power = 4_mps;
    const Acceleration net = cruise ? std::clamp(thrust, -chassis.engine - drag, chassis.engine - drag) : thrust - drag;
    if (drag <= 0_mps2) return net;
    const Speed fastest_climb = std::min(chassis.engine * full_power / drag, 100_mps);
    return std::min(net, std::max((fastest_climb - speed) * 0.5_hz, -drag));
}

Speed speed_after(Speed speed, const Controls& controls, Acceleration drag, const Chassis& chassis, Seconds dt) {
    const Ratio throttle = std::clamp(controls.throttle, -1_x, 1_x);
    const Ratio brake = std::clamp(controls.brake, 0_x, 1_x);
    Acceleration thrust = chassis.engine * throttle;
    if (drag != 0_mps2) thrust = thrust_on_grade(thrust, drag, speed, controls.cruise, chassis);
    // The engine cannot pass the top speed, but a push can.
    speed = std::clamp(speed + thrust * dt, std::min(speed, -top_reverse_speed), std::max(speed, chassis.top_speed));
    const Speed lost = (throttle == 0_x && brake == 0_x ? coasting_drag : chassis.brakes * brake) * dt;
    return std::clamp(speed - std::clamp(speed, -lost, lost), -100_mps, 100_mps);
}

Quantity<-1, 0> curvature_of(Ratio steering, Speed speed, const Chassis& chassis) {
    const auto wanted = std::clamp(steering, -1_x, 1_x) / chassis.turning_radius;
    if (abs(wanted) * (speed * speed) <= chassis.grip) return wanted;
    const auto most = chassis.grip / (speed * speed);
    return std::clamp(wanted, -most, most);
}

// Walls meet a car as the capsule that fits in its box. This is from its centre to that of its front circle.
Offset spine_of(Direction ahead, const Chassis& chassis) {
    return ahead * std::max(chassis.half_length - chassis.half_width, 0_m);
}

// The move that takes the capsule out of the wall that it is deepest in.
Offset way_out_of_walls(const Motion& motion, Offset spine, Metres radius, const Map& map) {
    const Point nose = motion.position + spine;
    const Point tail = motion.position - spine;
    Offset deepest;
    map.wall_index().for_each(Box::spanning(nose, tail, radius), [&](uint32_t index) {
        const Wall& wall = map.walls[index];
        if (wall.level != motion.level) return;
        const Metres reach = radius + wall.radius;
        const auto part = [&](Offset apart) {
            if (length_squared(apart) >= squared(reach)) return;
            const Metres gap = length(apart);
            if (squared(reach - gap) > length_squared(deepest)) deepest = direction_of(apart, gap) * (reach - gap);
        };
        for (const Point end : {nose, tail}) part(end - nearest_on_segment(end, wall.from, wall.to));
        for (const Point end : {wall.from, wall.to}) part(nearest_on_segment(end, tail, nose) - end);
    });
    return deepest;
}

// Nearly always true on a street, and far cheaper than moving among walls.
bool road_is_open(const Motion& motion, Offset travel, Offset spine, Metres radius, const Map& map) {
    const Offset half{abs(spine.x) + radius, abs(spine.y) + radius};
    const Box centres = Box::spanning(motion.position, motion.position + travel);
    const Box swept{centres.low - half, centres.high + half};
    bool open = map.bounds().contains(swept.low) && map.bounds().contains(swept.high);
    map.wall_index().for_each(swept, [&](uint32_t index) {
        const Wall& wall = map.walls[index];
        if (wall.level != motion.level) return;
        // The box of a slanting wall is mostly empty, so try the wall's own line too. The sum overrates its length.
        const Offset run = wall.to - wall.from;
        const int64_t spread = std::abs(cross_wide(run, spine)) + std::abs(cross_wide(run, travel)) +
                               (int64_t{abs(run.x).raw} + abs(run.y).raw) * (radius + wall.radius).raw;
        open = open && std::abs(cross_wide(run, motion.position - wall.from)) > spread;
    });
    return open;
}

// The rough direction may misplace the ends of the spine by this much.
Metres widened(const Chassis& chassis) { return chassis.half_width + chassis.half_length / 8; }

bool strip_covers(const OpenStrip& strip, const Motion& motion, Offset travel, Offset spine, Metres radius) {
    const Offset offset = motion.position - strip.centre;
    const auto fits = [&](Direction axis, Metres half) {
        return std::abs(dot_wide(axis, offset)) + std::abs(dot_wide(axis, spine)) + std::abs(dot_wide(axis, travel)) <
               int64_t{(half - radius).raw} * fixed_one;
    };
    return motion.level == strip.level && fits(strip.direction, strip.half_size.x) &&
           fits(left_of(strip.direction), strip.half_size.y);
}

void drive_among_walls(Motion& motion, Offset travel, Offset spine, Metres radius, const Map& map) {
    constexpr int corner_passes = 2;
    // A step that is shorter than the radius cannot carry the nose over a wall.
    const Metres longest = std::max(radius, 0.05_m) * 0.7_x;
    for (int32_t left = 1 + (abs(travel.x) + abs(travel.y)).raw / longest.raw; left > 0; --left) {
        const Offset part = travel / left;
        travel -= part;
        slide(motion, part, radius, map);
        for (int pass = 0; pass < corner_passes; ++pass) {
            const Offset out = way_out_of_walls(motion, spine, radius, map);
            if (out == Offset{}) break;
            slide(motion, out, radius, map);
            const Direction away = direction_of(out);
            motion.velocity -= away * std::min(dot(motion.velocity, away), 0_mps);
        }
    }
}

}  // namespace

Speed forward_speed(const Motion& motion) {
    if (motion.velocity == Velocity{}) return {};
    // A turning car moves a little aslant and keeps all of its speed. One that is pushed from the side keeps none.
    const Speed whole = length(motion.velocity);
    return std::clamp(dot(motion.velocity, rough_direction(motion.facing)) * 2, -whole, whole);
}

OpenStrip survey_strip(const Motion& motion, const Chassis& chassis, const Map& map) {
    constexpr Metres half_run = 14_m;
    const Direction ahead = direction_of(motion.facing);
    const Offset half{half_run + chassis.half_length + 1_m, widened(chassis) + 0.5_m};
    const OpenStrip strip{motion.position + ahead * half_run, ahead, half, motion.level};
    const Box area = Box::spanning(strip.centre - ahead * half.x, strip.centre + ahead * half.x, half.y + 0.1_m);
    bool open = map.bounds().contains(area.low) && map.bounds().contains(area.high);
    map.ramp_index().for_each(area, [&](uint32_t) { open = false; });
    map.wall_index().for_each(area, [&](uint32_t index) {
        const Wall& wall = map.walls[index];
        const auto [right, left] =
            std::minmax({cross(ahead, wall.from - strip.centre), cross(ahead, wall.to - strip.centre)});
        const Metres reach = half.y + wall.radius + 0.1_m;
        open = open && (wall.level != motion.level || right > reach || left < -reach);
    });
    return open ? strip : OpenStrip{};
}

bool holds(const OpenStrip& strip, const Motion& motion, const Chassis& chassis) {
    return strip_covers(strip, motion, motion.velocity * 0.1_s, spine_of(rough_direction(motion.facing), chassis),
                        widened(chassis));
}

Motion move_vehicle(Motion motion, const Controls& controls, const Chassis& chassis, const Map& map, Seconds dt,
                    const OpenStrip& known) {
    if (motion.height != 0_m) rise_or_fall(motion, 0_mps, false, map, dt);
    const Speed before = forward_speed(motion);
    const Speed speed = speed_after(before, controls, drag_of_grade(motion, controls, chassis, map), chassis, dt);
    motion.velocity = {};
    if (before == 0_mps && speed == 0_mps) return motion;

    // The mean speed and the mean heading make the path the same at any tick rate.
    const Metres run = (before + speed) / 2 * dt;
    const auto curvature = curvature_of(controls.steering, speed, chassis);
    const Ratio slip = std::clamp(curvature * chassis.pivot(), -0.8_x, 0.8_x);
    const Ratio turn = curvature * run;
    const Direction heading = direction_of(motion.facing + angle_from(slip + turn / 2));
    motion.facing = motion.facing + angle_from(turn);
    motion.velocity = heading * speed;

    const Offset travel = heading * run;
    const Offset spine = spine_of(rough_direction(motion.facing), chassis);
    if (strip_covers(known, motion, travel, spine, widened(chassis))) {
        motion.position += travel;
    } else if (road_is_open(motion, travel, spine, widened(chassis), map)) {
        motion.level = level_reached(map, motion.position, motion.position + travel, motion.level);
        motion.position += travel;
    } else {
        drive_among_walls(motion, travel, spine_of(direction_of(motion.facing), chassis), chassis.half_width, map);
    }
    return motion;
}

}  // namespace borough
