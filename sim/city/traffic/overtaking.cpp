#include "sim/city/traffic/overtaking.hpp"

#include "sim/city/traffic/lane_changes.hpp"
#include "sim/map/queries.hpp"
#include "sim/mechanics/movement/walls.hpp"

namespace borough {
namespace {

// Of its own speed, below which another's is worth a change of lane, or worth the oncoming lane.
constexpr Ratio slow_beside_a_lane = 0.9_x;
constexpr Ratio slow_in_its_only_lane = 0.65_x;

Speed cruising_speed(const Car& car, const Map& map) {
    return min(car.speed_under(limit_on(map, map.lanes[car.driver.lane])), car.chassis.top_speed);
}

struct Overtake {
    Metres run;
    Metres view;  // that must be clear, for it to be back in its lane before anything could come
};

// Until it is a gap ahead of the other.
Overtake plan_overtake(const Car& car, const Car& other, Metres gap, const Map& map) {
    const Metres to_gain = gap + other.length() + car.length() + 4_m;
    const Speed spare = max(cruising_speed(car, map) - other.speed, 1_mps);
    const Acceleration rate = car.tuning.acceleration * 0.7_x;
    const Seconds time = min(to_gain / spare + spare / rate / 2, 30_s);
    const Metres run = to_gain + other.speed * time;
    constexpr Metres run_to_pull_in = 25_m;
    return {run, run + run_to_pull_in + limit_on(map, map.lanes[car.driver.lane]) * (time + 2_s)};
}

bool is_straight_road(const Car& car, const Overtake& plan, Metres aside, const Streets& streets) {
    const Map& map = streets.map;
    const Place start = streets.guide.place_at(map, {car.driver.lane, car.driver.along});
    Point last = start.at + left_of(direction_of(start.facing)) * aside;
    for (Metres ahead = 6_m; ahead < plan.run + 12_m; ahead += 6_m) {
        const Place line = streets.guide.place_at(map, {car.driver.lane, car.driver.along + ahead});
        const Point at = line.at + left_of(direction_of(line.facing)) * aside;
        const bool is_ahead =
            line.level == start.level && dot(direction_of(line.facing), direction_of(start.facing)) > 0.99_x;
        if (!is_ahead || surface_at(map, at, line.level) != Surface::carriageway) return false;
        if (!way_is_clear(map, std::exchange(last, at), at, line.level, car.chassis.half_width + 0.3_m)) return false;
    }
    return true;
}

// Nothing is in the other lane for as far as anything could come meanwhile, and nothing is where it would pull in.
bool is_road_clear(const Car& car, const Car& other, const Overtake& plan, Metres aside, const Streets& streets) {
    const Place start = streets.guide.place_at(streets.map, {car.driver.lane, car.driver.along});
    const Direction ahead = direction_of(start.facing);
    const Metres view = plan.view;
    bool is_clear = true;
    const Box area = Box::spanning(start.at - ahead * 15_m, world_box.nearest(start.at + ahead * view), 6_m);
    streets.neighbours.for_each(area, start.level, [&](const Neighbour& body) {
        if (body.slot == car.id.slot || body.slot == other.id.slot) return;
        const Metres along = dot(ahead, body.position - start.at);
        const Metres side = cross(ahead, body.position - start.at);
        const Metres berth = car.chassis.half_width + body.radius + 0.3_m;
        const bool is_in_other_lane = abs(side - aside) < berth && along < (body.is_character ? plan.run + 10_m : view);
        const bool is_in_own_lane = abs(side) < berth && along > 0_m && along < plan.run + 10_m;
        is_clear = is_clear && !is_in_other_lane && !is_in_own_lane;
    });
    return is_clear;
}

}  // namespace

bool is_worth_overtaking(const Car& car, const Leader& leader, const Streets& streets) {
    const Driver& driver = car.driver;
    if (leader.merging || leader.gap > 8_m + car.speed * 2.5_s || driver.pass_left > 0_m) return false;
    if (driver.halt_lane == driver.lane || is_turn(streets.map.lanes[driver.lane])) return false;
    const SeenCar& seen = streets.occupancy.car(leader.row);
    if (seen.dwells) return !driver.bus_lanes;
    if (seen.hold != Hold::none || seen.speed < standing_speed || seen.manoeuvres) return false;
    return seen.cruise < cruising_speed(car, streets.map) * slow_beside_a_lane;
}

void overtake(Car& car, const Streets& streets, Occupancy& occupancy) {
    const Map& map = streets.map;
    Driver& driver = car.driver;
    const Leader leader = find_leader(car, 100_m, streets);
    if (leader.row == no_row || !is_worth_overtaking(car, leader, streets)) return;
    const Car other = car_at(streets, leader.row);
    if (other.driver.lane != driver.lane) return;
    const Lane& lane = map.lanes[driver.lane];
    const bool is_on_right = map.facts.drive_on == Side::right;
    const Overtake plan = plan_overtake(car, other, leader.gap, map);
    const Metres left = lane.length - driver.along;
    if (const Index<Lane> beside = is_on_right ? lane.left : lane.right) {
        const bool has_room = car.access(map).admits(beside) && left > lane_change_run * 3;
        if (!has_room || !move_to_lane(car, beside, streets, occupancy)) return;
        driver.keeps_lane_to = min(driver.along + plan.run, world_limit);
        driver.replan_at = streets.world.tick();
        return;
    }
    const bool is_slow = other.driver.dwells ||
                         streets.occupancy.car(leader.row).cruise < cruising_speed(car, map) * slow_in_its_only_lane;
    const Metres aside = is_on_right ? lane.width : -lane.width;
    // From too close behind it could not steer out. A car may come out of the next junction at any time.
    const bool has_room = leader.gap > 3_m && plan.run < 150_m && left > (plan.run + plan.view) / 2;
    if (!is_slow || car.fit != nullptr || !has_room) return;
    if (!is_straight_road(car, plan, aside, streets) || !is_road_clear(car, other, plan, aside, streets)) return;
    driver.aside = aside;
    driver.pass_left = plan.run;
    driver.overtakes = true;
}

}  // namespace borough
