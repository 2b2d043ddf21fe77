#include "sim/mechanics/movement/vehicle_walls.hpp"

#include "sim/mechanics/movement/walls.hpp"

namespace borough {
namespace {

// Walls meet a car as the capsule that fits in its box. This is from its centre to that of its front circle.
Offset spine_of(Direction ahead, const Chassis& chassis) {
    return ahead * max(chassis.half_length - chassis.half_width, 0_m);
}

struct WayOut {
    Offset move;
    Point from;  // on the spine
};

// A level goes on past its ramp by enough for a car, but a lorry's nose would meet the wall at its end.
bool is_over_a_ramp(const Motion& motion, Point on_spine, const Map& map) {
    constexpr Metres longest_car_spine = 2_m;
    return !within(motion.position, on_spine, longest_car_spine) &&
           level_after(map, motion.position, on_spine, motion.level) != motion.level;
}

// The move that takes the capsule out of the wall that it is deepest in.
WayOut way_out_of_walls(const Motion& motion, Offset spine, Metres radius, const Map& map) {
    const Point nose = motion.position + spine;
    const Point tail = motion.position - spine;
    WayOut deepest;
    map.wall_index().for_each(Box::spanning(nose, tail, radius), [&](uint32_t index) {
        const Wall& wall = map.walls[index];
        if (wall.level != motion.level) return;
        const Metres reach = radius + wall.radius;
        const auto part = [&](Point on_spine, Point on_wall) {
            const Offset apart = on_spine - on_wall;
            if (length_squared(apart) >= squared(reach)) return;
            if (is_over_a_ramp(motion, on_spine, map)) return;
            const Metres gap = length(apart);
            if (squared(reach - gap) > length_squared(deepest.move))
                deepest = {direction_of(apart, gap) * (reach - gap), on_spine};
        };
        for (const Point end : {nose, tail}) part(end, nearest_on_segment(end, wall.from, wall.to));
        for (const Point end : {wall.from, wall.to}) part(nearest_on_segment(end, tail, nose), end);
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

// Gives the way from its centre to where it last touched one.
Offset drive_among_walls(Motion& motion, Offset travel, Offset spine, Metres radius, const Map& map) {
    constexpr int corner_passes = 2;
    Offset arm;
    // A step that is shorter than the radius cannot carry the nose over a wall.
    const Metres longest = max(radius, 0.05_m) * 0.7_x;
    for (int32_t left = 1 + (abs(travel.x) + abs(travel.y)).raw / longest.raw; left > 0; --left) {
        const Offset part = travel / left;
        travel -= part;
        slide(motion, part, radius, map);
        for (int pass = 0; pass < corner_passes; ++pass) {
            const auto [out, from] = way_out_of_walls(motion, spine, radius, map);
            if (out == Offset{}) break;
            arm = from - motion.position;
            slide(motion, out, radius, map);
            const Direction away = direction_of(out);
            motion.velocity -= away * min(dot(motion.velocity, away), 0_mps);
        }
    }
    return arm;
}

}  // namespace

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

WallContact carry_vehicle(Motion& motion, Offset travel, const Chassis& chassis, const Map& map,
                          const OpenStrip& known) {
    const Offset spine = spine_of(rough_direction(motion.facing), chassis);
    if (strip_covers(known, motion, travel, spine, widened(chassis))) {
        motion.position += travel;
        return {};
    }
    if (road_is_open(motion, travel, spine, widened(chassis), map)) {
        motion.level = level_reached(map, motion.position, motion.position + travel, motion.level);
        motion.position += travel;
        return {};
    }
    const Velocity before = motion.velocity;
    const Offset exact_spine = spine_of(direction_of(motion.facing), chassis);
    const Offset arm = drive_among_walls(motion, travel, exact_spine, chassis.half_width, map);
    return {motion.velocity - before, arm};
}

}  // namespace borough
