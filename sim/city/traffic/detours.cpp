#include "sim/city/traffic/detours.hpp"

#include "sim/city/traffic/passing.hpp"
#include "sim/city/traffic/swept_path.hpp"
#include "sim/map/queries.hpp"
#include "sim/mechanics/movement/walls.hpp"

namespace borough {

std::optional<std::array<Detour, 4>> detours_round(const Car& car, const Course& course, const Body& body,
                                                   const Map& map) {
    const std::optional<Course::Bearing> centre = course.bearing_of(body.position, 15_m);
    if (!centre) return std::nullopt;
    Offset half{body.radius, body.radius};
    if (body.shape == Shape::box) {
        const Direction facing = direction_of(body.facing);
        const Ratio lengthwise = abs(dot(centre->direction, facing));
        const Ratio crosswise = abs(cross(centre->direction, facing));
        half = {body.half_length * lengthwise + body.radius * crosswise,
                body.half_length * crosswise + body.radius * lengthwise};
    }
    const Metres walks_on = clamp(dot(centre->direction, body.velocity), 0_mps, 3_mps) * 4_s;
    const Metres run = clamp(centre->ahead + half.x + car.chassis.half_length + walks_on, 1_m, 100_m);
    const Metres berth = half.y + car.chassis.half_width + 0.5_m;
    const int32_t offside = map.facts.drive_on == Side::right ? 1 : -1;
    const auto by = [&](Metres way) { return Detour{clamp(centre->side + way * offside, -20_m, 20_m), run}; };
    return std::array{by(berth), by(-berth), by(berth + 1_m), by(-berth - 1_m)};
}

Going rehearse(const Car& car, const Detour& detour, const Streets& streets) {
    constexpr int most_steps = 80;
    constexpr Seconds step_time = 0.1_s;
    Car ghost = car;
    ghost.driver.aside = detour.side;
    ghost.driver.pass_left = detour.run;
    Body box = streets.bodies.get(car.id.slot);
    Metres pulling_in = car.length();
    Going going = Going::road;
    for (int step = 0; step < most_steps && pulling_in > 0_m; ++step) {
        const std::optional<Metres> side = track_lane(ghost, streets);
        if (!side) return Going::impassable;
        const Course course(ghost, *side, 12_m, streets);
        prolong_passing(ghost, course, streets);
        const Acceleration free = free_acceleration(ghost.speed, passing_speed, streets.tuning);
        ghost.speed = clamp(ghost.speed + min(free, course.allowed()) * step_time, 1_mps, passing_speed);
        const Metres run = ghost.speed * step_time;
        roll(box, car.chassis, course.steering(ghost), run);
        box.level = level_reached(streets.map, ghost.place.at, box.position, box.level);
        ghost.place = {box.position, box.level, box.facing};
        ghost.driver.along += run;
        ghost.driver.pass_left = max(ghost.driver.pass_left - run, 0_m);
        if (ghost.driver.pass_left == 0_m) {
            ghost.driver.aside = {};
            pulling_in -= run;
        }
        if (touches_wall(box, streets.map) || is_near_thing(box, 0.15_m, car.id.slot, streets))
            return Going::impassable;
        const Surface surface = surface_at(streets.map, box.position, box.level);
        if (surface != Surface::carriageway && surface != Surface::crossing && surface != Surface::shared)
            going = Going::kerb;
    }
    return going;
}

bool is_free_of_traffic(const Car& car, const Hazard& hazard, const Course& course, const Detour& detour,
                        const Streets& streets) {
    constexpr Metres furthest_seen = 150_m;
    const Point origin = course.point_at(0_m, 0_m);
    const Direction ahead = course.direction_now();
    const Metres end = detour.run + car.length() * 2;
    // With patience gone, it is enough that the others can stop.
    const Seconds needed = car.driver.blocked > streets.tuning.patience ? 4_s : 3_s + sqrt(end / 1_mps2);
    bool free = true;
    const Metres reach = abs(detour.side) + 8_m;
    const Box rear_area = Box::spanning(origin - ahead * 60_m, origin, reach);
    const Box onward_area = course.box_up_to(furthest_seen, reach);
    const Box area{{min(rear_area.low.x, onward_area.low.x), min(rear_area.low.y, onward_area.low.y)},
                   {max(rear_area.high.x, onward_area.high.x), max(rear_area.high.y, onward_area.high.y)}};
    streets.neighbours.for_each(area, car.place.level, [&](const Neighbour& other) {
        if (other.slot == car.id.slot || other.slot == hazard.slot) return;
        // Behind the car and beyond the course, the street is taken to be straight.
        const Course::Bearing straight{dot(ahead, other.position - origin), cross(ahead, other.position - origin),
                                       ahead};
        const auto [along, side, direction] = course.bearing_of(other.position, reach).value_or(straight);
        const Speed onward = dot(direction, other.velocity);
        const Metres width = car.chassis.half_width + other.radius + 0.2_m;
        // One that is changing lane counts as in both.
        const Metres drift = other.is_character ? 0_m : clamp(cross(direction, other.velocity) * 2_s, -3_m, 3_m);
        if (min(abs(side - detour.side), abs(side + drift - detour.side)) < width) {
            const bool is_near = along > -car.length() && along < (other.is_character ? detour.run : end);
            const bool comes_toward = along > 0_m && along + onward * needed < end && !other.is_character;
            const bool comes_from_behind = along < 0_m && along + onward * 4_s > -car.length();
            free = free && !is_near && !comes_toward && !comes_from_behind;
        } else if (abs(side) < width && along > hazard.bearing.ahead && along < end && onward < standing_speed) {
            // A queue beyond the blockage leaves nowhere to pull in.
            free = free && !streets.is_in_traffic(other.slot);
        }
    });
    return free;
}

}  // namespace borough
