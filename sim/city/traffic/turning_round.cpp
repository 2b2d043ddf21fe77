#include "sim/city/traffic/course.hpp"
#include "sim/city/traffic/following.hpp"
#include "sim/city/traffic/manoeuvres.hpp"
#include "sim/map/queries.hpp"
#include "sim/mechanics/movement/walls.hpp"

namespace borough {
namespace {

// Of a turn, forward or back.
constexpr uint8_t most_legs_of_turn = 12;

// Those behind the place that it keeps will stop for it. It waits for all who are past that, or too fast to stop.
uint32_t car_to_let_by(const Car& car, const Streets& streets) {
    const Metres kept = car.driver.along - kept_for_turning;
    uint32_t found = no_row;
    streets.occupancy.for_each(car.driver.lane, [&](const Occupant& other, const SeenCar& seen) {
        if (other.row == car.row || other.presence == Presence::waiting) return;
        const Metres stops_at = other.along + braking_distance(seen.speed, streets.tuning.braking);
        const Metres clear_from = car.driver.along + car.chassis.half_length + seen.half_length + 1_m;
        if (stops_at > kept && other.along < clear_from) found = other.row;
    });
    return found;
}

bool is_clear_of_things(Point at, Metres reach, const Car& car, const Streets& streets) {
    bool clear = true;
    streets.neighbours.for_each(Box::around(at, reach + 4_m), car.place.level, [&](const Neighbour& other) {
        if (other.is_character || streets.is_in_traffic(other.slot)) return;
        clear = clear && gap_to(streets.bodies.get(other.slot), at) > reach;
    });
    return clear;
}

// The loop of a dead end has no stop line that matters.
bool is_short_of_junction(LaneSpot spot, const Map& map) {
    const Lane& lane = map.lanes[spot.lane];
    const bool is_dead_end = lane.next.count == 1 && map.lanes[map.lane_links[lane.next][0].lane].turn == Turn::back;
    return spot.along < lane.length || is_dead_end;
}

bool is_empty(Index<Lane> lane, const Streets& streets) {
    bool empty = true;
    streets.occupancy.for_each(lane, [&](const Occupant&, const SeenCar&) { empty = false; });
    return empty;
}

// Full lock takes its nose clear of the car in front, and from there it steers in the usual way.
Controls move_over(Car& car, Metres side, Ratio alignment, const Streets& streets) {
    if (alignment < 0.82_x || abs(side) < 2_m) {
        begin_manoeuvre(car.driver, Manoeuvre::none, streets.map);
        return {};
    }
    const Arc arc{Gear::forward, side > 0_m ? -1_x : 1_x};
    count_wedged(car, true, streets);
    return edge_along(car, arc, free_run_among_walls(car, arc, streets), streets);
}

Controls turn_round(World& world, Car& car, Ratio alignment, const Streets& streets) {
    Driver& driver = car.driver;
    const Ratio lock = streets.map.facts.drive_on == Side::right ? 1_x : -1_x;
    const bool is_backing = driver.manoeuvre == Manoeuvre::turning_back;
    if (alignment > 0.75_x) {
        if (is_backing && car.speed > 0_mps) return {0_x, 1_x, 0_x};
        begin_manoeuvre(driver, Manoeuvre::none, streets.map);
        driver.attempts = 0;
        return {};
    }
    const Arc arc = is_backing ? Arc{Gear::reverse, -lock} : Arc{Gear::forward, lock};
    const FreeRun run = free_run_among_walls(car, arc, streets);
    const Controls controls = edge_along(car, arc, run, streets);
    ask_to_make_way(world, car, run, streets);
    count_wedged(car, false, streets);
    // It changes gear at the end of the road, and backs only as far as it must.
    const Seconds pause = run.hold == Hold::obstacle ? 0.3_s : 3_s;
    const bool can_go_on = is_backing && free_run_among_walls(car, {Gear::forward, lock}, streets).room > 1.5_m;
    if (can_go_on || (run.room == 0_m && car.speed == 0_mps && driver.wedged > pause)) {
        driver.manoeuvre = is_backing ? Manoeuvre::turning : Manoeuvre::turning_back;
        driver.wedged = {};
        ++driver.attempts;
    }
    return controls;
}

}  // namespace

LaneSpot place_to_turn(const Car& car, const Streets& streets) {
    constexpr int32_t most_lanes_over = 2;
    const Map& map = streets.map;
    const Lane& lane = map.lanes[car.driver.lane];
    // Turning across a queue would wedge it.
    const Index<Lane> inner = map.facts.drive_on == Side::right ? lane.left : lane.right;
    if (inner && !is_empty(inner, streets)) return {};
    const Place own = streets.guide.place_at(map, {car.driver.lane, car.driver.along});
    const Direction ahead = direction_of(own.facing);
    const Offset over = left_of(ahead) * (map.facts.drive_on == Side::right ? lane.width : -lane.width);
    for (int32_t n = 1; n <= most_lanes_over; ++n) {
        const Point at = world_box.nearest(own.at + over * n);
        const LaneSpot spot = streets.guide.nearest(map, {at, own.level, own.facing + 180_deg}, lane.width * 0.6_x);
        if (!spot.lane || is_turn(map.lanes[spot.lane]) || !car.access(map).admits(spot.lane)) continue;
        const Place there = streets.guide.place_at(map, spot);
        if (dot(ahead, direction_of(there.facing)) > -0.8_x) continue;
        const Point middle = own.at + (there.at - own.at) / 2;
        const Metres needed = car.chassis.half_length + 0.4_m;
        const Surface surface = surface_at(map, middle, own.level);
        const bool fits = is_short_of_junction({spot.lane, spot.along + needed + 1_m}, map) &&
                          way_is_clear(map, middle, middle + ahead * 1_m, own.level, needed) &&
                          way_is_clear(map, own.at, there.at, own.level, car.chassis.half_width) &&
                          is_clear_of_things(middle, needed + 0.8_m, car, streets) &&
                          is_clear_of_things(there.at - ahead * car.length(), car.chassis.half_width, car, streets);
        const bool is_road = surface == Surface::carriageway || surface == Surface::shared;
        return fits && is_road ? spot : LaneSpot{};
    }
    return {};
}

void begin_turning(Car& car, LaneSpot spot, const Streets& streets) {
    const Lane& own = streets.map.lanes[car.driver.lane];
    const bool keeps_to_street = spot.lane == own.left || spot.lane == own.right;
    const Index<RestrictionStep> progress = car.driver.progress;
    join_lane(car.driver, streets.map, spot);
    if (keeps_to_street) car.driver.progress = progress;
    begin_manoeuvre(car.driver, keeps_to_street ? Manoeuvre::moving_over : Manoeuvre::turning, streets.map);
}

Controls turn_into_lane(World& world, Car& car, Metres side, const Streets& streets) {
    Driver& driver = car.driver;
    const Direction onward = direction_of(streets.guide.place_at(streets.map, {driver.lane, driver.along}).facing);
    const Ratio alignment = dot(direction_of(car.place.facing), onward);
    if (driver.wedged >= wedged_limit || driver.attempts > most_legs_of_turn) {
        // It joins whichever lane is now nearest.
        join_lane(driver, streets.map, {});
        return {0_x, 1_x, 0_x};
    }
    const bool is_yet_to_start = car.speed == 0_mps && driver.attempts == 0 && abs(alignment) > 0.9_x;
    if (const uint32_t row = is_yet_to_start ? car_to_let_by(car, streets) : no_row; row != no_row) {
        driver.hold = Hold::priority;
        driver.held_by = streets.driver_of(row);
        // Never for long enough to matter behind a red light.
        driver.wedged = min(driver.wedged + streets.interval / 6, wedged_limit);
        return {0_x, 1_x, 0_x};
    }

    if (driver.manoeuvre == Manoeuvre::moving_over) return move_over(car, side, alignment, streets);
    return turn_round(world, car, alignment, streets);
}

}  // namespace borough
