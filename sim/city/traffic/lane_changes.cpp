#include "sim/city/traffic/lane_changes.hpp"

#include "sim/map/queries.hpp"
#include "sim/mechanics/movement/walls.hpp"

namespace borough {
namespace {

// The lane beside the car's on the way to the one that its route needs. None if no lane of the street will do.
Index<Lane> lane_toward_route(const Driver& driver, const Map& map) {
    constexpr int widest_street = 16;
    for (const auto side : {&Lane::left, &Lane::right}) {
        Index<Lane> lane = map.lanes[driver.lane].*side;
        for (int i = 0; lane && i < widest_street; ++i, lane = map.lanes[lane].*side) {
            if (leads_to(map, lane, driver.route[0])) return map.lanes[driver.lane].*side;
        }
    }
    return {};
}

bool has_gap(const Car& car, LaneSpot spot, const Streets& streets) {
    bool free = true;
    streets.occupancy.for_each(spot.lane, [&](const Occupant& other, const SeenCar& seen) {
        if (other.row == car.row || other.presence == Presence::waiting) return;
        const Metres gap = abs(other.along - spot.along) - car.chassis.half_length - seen.half_length;
        const auto [front, rear] =
            other.along > spot.along ? std::pair(seen.speed, car.speed) : std::pair(car.speed, seen.speed);
        // Pulling in behind a queue takes a car's length more, or the tail would be left in the old lane.
        const Metres to_straighten = front < 2_mps && other.along > spot.along ? car.length() : 0_m;
        free = free && gap > wanted_gap(rear, front, streets.tuning) * 0.6_x + to_straighten;
    });
    if (!free) return false;
    // The lanes know nothing of what is parked on them.
    const Place place = streets.guide.place_at(streets.map, spot);
    const Direction ahead = direction_of(place.facing);
    const Metres run = car.length() * 2 + car.speed * 2_s;
    streets.neighbours.for_each(
        Box::spanning(place.at, place.at + ahead * run, car.length()), place.level, [&](const Neighbour& other) {
            const uint32_t row = streets.drivers.row_of(other.slot);
            if (other.slot == car.id.slot || (row != no_row && streets.occupancy.car(row).in_traffic)) return;
            free = free && abs(cross(ahead, other.position - place.at)) > car.chassis.half_width + other.radius;
        });
    return free;
}

// Prefers the turn that leads to the street which the route wanted.
void take_own_turn(Car& car, const Streets& streets) {
    const Map& map = streets.map;
    const std::span<const LaneLink> links = map.lane_links[map.lanes[car.driver.lane].next];
    const Point wanted = streets.guide.end_of(car.driver.route[0]);
    Index<Lane> best = links[0].lane;
    for (const LaneLink& link : links) {
        if (length_squared(streets.guide.end_of(link.lane) - wanted) <
            length_squared(streets.guide.end_of(best) - wanted))
            best = link.lane;
    }
    divert(car, 0, best, streets);
}

// A way round a blockage: `side` to the left of the lanes, for `run`.
struct Detour {
    Metres side;
    Metres run;
};

bool is_open_ground(const Car& car, const Course& course, const Detour& detour, const Streets& streets) {
    const Point from = course.point_at(detour.run / 3, detour.side);
    const Point to = course.point_at(detour.run, detour.side);
    if (!way_is_clear(streets.map, from, to, car.place.level, car.chassis.half_width)) return false;
    // Only a driver who is out of patience twice over mounts the kerb.
    const Surface surface = surface_at(streets.map, from + (to - from) / 2, car.place.level);
    return surface == Surface::carriageway || surface == Surface::crossing || surface == Surface::shared ||
           car.driver.blocked > streets.tuning.patience * 2;
}

bool is_free_of_traffic(const Car& car, const Hazard& hazard, const Course& course, const Detour& detour,
                        const Streets& streets) {
    constexpr Metres furthest_seen = 150_m;
    const Point origin = course.point_at(0_m, 0_m);
    const Direction ahead = direction_of(course.point_at(detour.run, 0_m) - origin);
    const Metres end = detour.run + car.length() * 2;
    // With patience gone, it is enough that the others can stop.
    const Seconds needed = car.driver.blocked > streets.tuning.patience ? 4_s : 3_s + sqrt(end / 1_mps2);
    bool free = true;
    const Box area = Box::spanning(origin - ahead * 60_m, origin + ahead * furthest_seen, abs(detour.side) + 8_m);
    streets.neighbours.for_each(area, car.place.level, [&](const Neighbour& other) {
        if (other.slot == car.id.slot || other.slot == hazard.slot) return;
        const Metres along = dot(ahead, other.position - origin);
        const Metres side = cross(ahead, other.position - origin);
        const Speed onward = dot(ahead, other.velocity);
        const Metres width = car.chassis.half_width + other.radius + 0.2_m;
        if (abs(side - detour.side) < width) {
            const bool is_near = along > -car.length() && along < (other.is_character ? detour.run : end);
            const bool comes_toward = along > 0_m && along + onward * needed < end && !other.is_character;
            const bool comes_from_behind = along < 0_m && along + onward * 4_s > -car.length();
            free = free && !is_near && !comes_toward && !comes_from_behind;
        } else if (abs(side) < width && along > hazard.bearing.ahead && along < end && onward < standing_speed) {
            // A queue beyond the blockage leaves nowhere to pull in.
            const uint32_t row = streets.drivers.row_of(other.slot);
            free = free && (row == no_row || !streets.occupancy.car(row).in_traffic);
        }
    });
    return free;
}

// To the side that it is already on, by no more than a pavement could spare.
void squeeze_past(Car& car, const Hazard& hazard, const Streets& streets) {
    constexpr Metres widest_swerve = 2_m;
    const Metres berth = streets.bodies[&Body::radius][hazard.slot] + car.chassis.half_width + 0.5_m;
    const Metres side = hazard.bearing.side + (hazard.bearing.side > 0_m ? -berth : berth);
    car.driver.aside = std::clamp(side, -widest_swerve, widest_swerve);
    car.driver.pass_left = std::clamp(hazard.bearing.ahead + car.length(), 1_m, 100_m);
}

}  // namespace

void change_lane(Car& car, const Streets& streets, Occupancy& occupancy) {
    const Map& map = streets.map;
    Driver& driver = car.driver;
    if (leads_to(map, driver.lane, driver.route[0])) return;
    const Index<Lane> beside = lane_toward_route(driver, map);
    const Metres length = map.lanes[driver.lane].length;
    if (!beside || length - driver.along < 9_m + car.speed * 0.7_s) return take_own_turn(car, streets);
    if (driver.along < car.chassis.half_length || driver.pass_left > 0_m) return;
    const LaneSpot spot{beside, std::min(map.lanes[beside].length * (driver.along / length), world_limit)};
    if (!has_gap(car, spot, streets)) return;
    driver.lane = spot.lane;
    driver.along = spot.along;
    driver.previous = {};
    driver.cleared = 0;
    occupancy.add(spot.lane, car.row, spot.along, Presence::on, false);
}

void consider_passing(Car& car, const Course& course, const Hazard& hazard, const Streets& streets) {
    if (hazard.kind == Hold::car && car.driver.may_ignore(Hold::car)) return squeeze_past(car, hazard, streets);
    if (hazard.kind != Hold::obstacle && hazard.kind != Hold::person) return;
    // Somebody who stands in a junction is most likely waiting to get round this very car.
    const Seconds for_person = is_turn(streets.map.lanes[car.driver.lane]) ? streets.tuning.patience : 3_s;
    if (car.driver.blocked < (hazard.kind == Hold::person ? for_person : 1_s)) return;
    const Body body = streets.bodies.get(hazard.slot);
    // Whoever is crossing will soon be gone.
    if (abs(cross(hazard.bearing.direction, body.velocity)) > 0.3_mps) return;
    const std::optional<Course::Bearing> centre = course.bearing_of(body.position, 15_m);
    if (!centre) return;
    Offset half{body.radius, body.radius};
    if (body.shape == Shape::box) {
        const Direction facing = direction_of(body.facing);
        const Ratio lengthwise = abs(dot(centre->direction, facing));
        const Ratio crosswise = abs(cross(centre->direction, facing));
        half = {body.half_length * lengthwise + body.radius * crosswise,
                body.half_length * crosswise + body.radius * lengthwise};
    }
    const Metres walks_on = std::clamp(dot(centre->direction, body.velocity), 0_mps, 3_mps) * 4_s;
    const Metres run = std::clamp(centre->ahead + half.x + car.chassis.half_length + walks_on, 1_m, 100_m);
    const Metres berth = half.y + car.chassis.half_width + 0.5_m;
    const int32_t offside = streets.map.facts.drive_on == Side::right ? 1 : -1;
    for (const int32_t way : {offside, -offside}) {
        const Detour detour{std::clamp(centre->side + berth * way, -20_m, 20_m), run};
        if (!is_open_ground(car, course, detour, streets) || !is_free_of_traffic(car, hazard, course, detour, streets))
            continue;
        car.driver.aside = detour.side;
        car.driver.pass_left = detour.run;
        return;
    }
}

void prolong_passing(Car& car, const Course& course, const Streets& streets) {
    constexpr Metres last_stretch = 1.5_m;
    if (car.driver.pass_left == 0_m || car.driver.pass_left > last_stretch) return;
    const Point origin = course.point_at(0_m, 0_m);
    const Direction ahead = direction_of(course.point_at(car.length(), 0_m) - origin);
    const Metres run = car.length() + abs(car.driver.aside) * 4;
    streets.neighbours.for_each(Box::around(origin, run), car.place.level, [&](const Neighbour& other) {
        const Metres along = dot(ahead, other.position - origin);
        const bool is_in_lane = abs(cross(ahead, other.position - origin)) < car.chassis.half_width + other.radius;
        const bool draws_away = dot(ahead, other.velocity) > std::max(car.speed - 1_mps, 2_mps) && along > car.length();
        if (other.slot != car.id.slot && is_in_lane && along > -car.chassis.half_length && along < run && !draws_away)
            car.driver.pass_left = last_stretch;
    });
}

}  // namespace borough
