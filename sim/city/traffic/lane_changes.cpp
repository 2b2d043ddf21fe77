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

void change_lane(Car& car, const Streets& streets, Occupancy& occupancy) {
    const Map& map = streets.map;
    Driver& driver = car.driver;
    if (leads_to(map, driver.lane, driver.route[0])) return;
    const Index<Lane> beside = lane_toward_route(driver, map);
    const Metres length = map.lanes[driver.lane].length;
    if (!beside || length - driver.along < 9_m + car.speed * 0.7_s) return take_own_turn(car, streets);
    if (driver.along < car.chassis.half_length || driver.pass_left > 0_m) return;
    // Until it has finished the last change, it is in a lane where nobody looks for it.
    if (!within(car.place.at, streets.guide.place_at(map, {driver.lane, driver.along}).at, 1.5_m)) return;
    const LaneSpot spot{beside, std::min(map.lanes[beside].length * (driver.along / length), world_limit)};
    if (!has_gap(car, spot, streets)) return;
    driver.lane = spot.lane;
    driver.along = spot.along;
    driver.previous = {};
    driver.cleared = 0;
    occupancy.add(spot.lane, car.row, spot.along, Presence::on, false);
}

}  // namespace borough
