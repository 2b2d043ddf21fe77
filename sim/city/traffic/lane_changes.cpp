#include "sim/city/traffic/lane_changes.hpp"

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

// Before the end of the lane.
Metres last_chance_to_change(const Car& car) { return 4.6_m + car.length() + car.speed * 0.7_s; }

bool halts_ahead_on(Index<Lane> lane, const Driver& driver) {
    return driver.halt_lane == lane && driver.halt_along > driver.along - 3_m;
}

// It keeps to its lane for now, whatever its route needs later.
bool has_business_in_lane(const Car& car, const Map& map) {
    const Driver& driver = car.driver;
    const Lane& lane = map.lanes[driver.lane];
    const Metres left = lane.length - driver.along - last_chance_to_change(car);
    if (halts_ahead_on(driver.lane, driver)) return true;
    return left > lane_change_run && (driver.along < driver.keeps_lane_to || (lane.buses_only && driver.bus_lanes));
}

// The one beside its own that it would rather be in: toward its halt, a bus's own, or out of one that is not for it.
Index<Lane> lane_to_be_in(const Car& car, const Map& map) {
    const Driver& driver = car.driver;
    const Lane& lane = map.lanes[driver.lane];
    if (!lane.left && !lane.right) return {};
    const Metres left = lane.length - driver.along - last_chance_to_change(car);
    if (left < 0_m || halts_ahead_on(driver.lane, driver)) return {};
    for (const auto side : {&Lane::left, &Lane::right}) {
        const Index<Lane> beside = lane.*side;
        if (!beside || !car.access(map).admits(beside)) continue;
        const Index<Lane> beyond = map.lanes[beside].*side;
        if (halts_ahead_on(beside, driver) || (beyond && halts_ahead_on(beyond, driver))) return beside;
        const bool is_worth_it =
            left > lane_change_run * 3 && driver.cleared == 0 && driver.along >= driver.keeps_lane_to;
        if (map.lanes[beside].buses_only ? is_worth_it : lane.buses_only && !driver.bus_lanes) return beside;
    }
    return {};
}

// One that comes the other way, and has taken this lane to get round something.
bool meets_passing_car(const Place& place, Metres run, const Streets& streets) {
    const Direction ahead = direction_of(place.facing);
    const Box area = Box::spanning(place.at, place.at + ahead * run, 4_m);
    bool found = false;
    streets.neighbours.for_each_vehicle(area, place.level, [&](const Neighbour& other) {
        if (!streets.is_in_traffic(other.slot) || dot(ahead, other.velocity) >= 0_mps) return;
        found = found || streets.occupancy.car(streets.drivers.row_of(other.slot)).pass_left > 0_m;
    });
    return found;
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
            if (other.slot == car.id.slot || streets.is_in_traffic(other.slot)) return;
            free = free && abs(cross(ahead, other.position - place.at)) > car.chassis.half_width + other.radius;
        });
    return free && !meets_passing_car(place, run * 2, streets);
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

}  // namespace

std::optional<Metres> room_left_to_change(const Car& car, const Map& map) {
    if (car.fit == nullptr) return std::nullopt;
    const Lane& lane = map.lanes[car.driver.lane];
    const RoadAccess access = car.access(map);
    if (std::ranges::any_of(map.lane_links[lane.next], [&](LaneLink link) { return access.admits(link.lane); }))
        return std::nullopt;
    const Metres room = lane.length - car.driver.along - car.length() * 2;
    // In the end it tries the turn, rather than block the street.
    if (room < -2_m || car.driver.stalled > car.tuning.patience * 3) return std::nullopt;
    return room;
}

bool wants_other_lane(const Car& car, const Map& map) {
    const Driver& driver = car.driver;
    return lane_to_be_in(car, map) || room_left_to_change(car, map) ||
           (!leads_to(map, driver.lane, driver.route[0]) && !has_business_in_lane(car, map));
}

bool move_to_lane(Car& car, Index<Lane> beside, const Streets& streets, Occupancy& occupancy) {
    const Map& map = streets.map;
    Driver& driver = car.driver;
    if (driver.along < car.chassis.half_length || driver.pass_left > 0_m) return false;
    // Until it has finished the last change, it is in a lane where nobody looks for it.
    if (!within(car.place.at, streets.guide.place_at(map, {driver.lane, driver.along}).at, 1.5_m)) return false;
    const LaneSpot spot{beside,
                        min(map.lanes[beside].length * (driver.along / map.lanes[driver.lane].length), world_limit)};
    if (!has_gap(car, spot, streets)) return false;
    driver.lane = spot.lane;
    driver.along = spot.along;
    driver.previous = {};
    driver.cleared = 0;
    occupancy.add(spot.lane, car.row, spot.along, Presence::on, false);
    return true;
}

void change_lane(Car& car, const Streets& streets, Occupancy& occupancy) {
    const Map& map = streets.map;
    Driver& driver = car.driver;
    if (const Index<Lane> better = lane_to_be_in(car, map)) {
        // Its new lane may have a turn of its own to the same street.
        if (move_to_lane(car, better, streets, occupancy)) driver.replan_at = streets.world.tick();
        return;
    }
    if (has_business_in_lane(car, map)) return;
    if (room_left_to_change(car, map)) {
        const Lane& lane = map.lanes[driver.lane];
        const Index<Lane> other = lane.left && car.access(map).admits(lane.left) ? lane.left : lane.right;
        if (other && move_to_lane(car, other, streets, occupancy)) take_own_turn(car, streets);
        return;
    }
    if (leads_to(map, driver.lane, driver.route[0])) return;
    const Index<Lane> beside = lane_toward_route(driver, map);
    const Metres left = map.lanes[driver.lane].length - driver.along;
    const bool can_change = beside && car.access(map).admits(beside) && car.access(map).admits(driver.route[0]) &&
                            left >= last_chance_to_change(car);
    if (!can_change) return take_own_turn(car, streets);
    move_to_lane(car, beside, streets, occupancy);
}

}  // namespace borough
