#include "sim/city/traffic/ways_out.hpp"

#include "sim/city/traffic/course.hpp"
#include "sim/city/traffic/edge.hpp"
#include "sim/city/traffic/fleet.hpp"
#include "sim/city/traffic/following.hpp"
#include "sim/city/traffic/junctions.hpp"
#include "sim/city/traffic/manoeuvres.hpp"

namespace borough {
namespace {

// An obstacle that holds a car is no further from it than this.
constexpr Metres furthest_obstacle = 20_m;

// The first place in that part of the lane where a car would brush the body.
std::optional<Metres> obstructed_at(const Car& car, LaneSpot from, const Body& body, const Streets& streets) {
    const Metres end = min(streets.map.lanes[from.lane].length, from.along + furthest_obstacle * 3);
    for (LaneSpot spot = from; spot.along <= end; spot.along += 0.5_m) {
        const Place place = streets.guide.place_at(streets.map, spot);
        if (place.level == body.level && gap_to(body, place.at) < car.chassis.half_width + 0.1_m) return spot.along;
    }
    return std::nullopt;
}

// Nobody need try each of them in turn, with the junction held meanwhile.
void close_turns(World& world, const Car& car, Index<Junction> junction, const Body& body, const Streets& streets) {
    const Slice<Lane> turns = streets.map.junctions[junction].turns;
    for (uint32_t i = 0; i < turns.count; ++i) {
        if (const std::optional<Metres> along = obstructed_at(car, {turns[i], 0.5_m}, body, streets))
            add_closure(world, {turns[i], *along}, car.driver.held_by);
    }
}

LaneSpot spot_beside(const Driver& driver, Index<Lane> beside, const Map& map) {
    return {beside, min(map.lanes[beside].length * (driver.along / map.lanes[driver.lane].length), world_limit)};
}

// Nobody stands where the car would pull in, and nobody in the lane has waited half as long.
bool is_worth_joining(const Car& car, LaneSpot spot, const Streets& streets) {
    bool is_better = !streets.closures.is_blind(spot.lane) && car.access(streets.map).admits(spot.lane);
    streets.occupancy.for_each(spot.lane, [&](const Occupant& other, const SeenCar& seen) {
        if (other.presence != Presence::on) return;
        const bool is_near = abs(other.along - spot.along) < kept_for_turning + car.length();
        is_better = is_better && seen.stalled < car.driver.stalled / 2 && !(is_near && seen.speed < standing_speed);
    });
    return is_better && !would_stray(car, car.driver.lane, spot.lane, streets);
}

LaneSpot open_lane_beside(const Car& car, const Streets& streets) {
    const Map& map = streets.map;
    const Lane& lane = map.lanes[car.driver.lane];
    for (const Index<Lane> beside : {lane.left, lane.right}) {
        if (!beside || !car.access(map).admits(beside)) continue;
        const LaneSpot spot = spot_beside(car.driver, beside, map);
        if (!streets.closures.is_shut(map, spot)) return spot;
    }
    return {};
}

bool is_near_closure(const Car& car, const Streets& streets) {
    const Driver& driver = car.driver;
    const Metres near = furthest_obstacle + braking_distance(car.speed, streets.tuning.braking);
    if (const std::optional<Metres> way = streets.closures.distance_ahead({driver.lane, driver.along}))
        return *way < near;
    for (uint32_t i = 0; i < route_window && streets.map.lanes.has(driver.route[i]); ++i) {
        if (distance_to_entry(car, i, streets.map) >= near) break;
        if (streets.closures.distance_ahead({driver.route[i], -1_m})) return true;
    }
    return false;
}

}  // namespace

void close_way(World& world, const Car& car, const Streets& streets) {
    const Map& map = streets.map;
    const Driver& driver = car.driver;
    if (driver.hold != Hold::obstacle || !world.has<Body>(driver.held_by)) return;
    const Body body = streets.bodies.get(driver.held_by.slot);
    LaneSpot closed;
    LaneSpot from{driver.lane, max(driver.along, 0_m) + 0.5_m};
    for (uint32_t i = 0; i < route_window && !closed.lane; from = {driver.route[i++], 0.5_m}) {
        if (map.lanes[from.lane].outside) break;
        if (const Index<Junction> junction = map.lanes[from.lane].junction)
            close_turns(world, car, junction, body, streets);
        if (const std::optional<Metres> along = obstructed_at(car, from, body, streets)) closed = {from.lane, *along};
        if (distance_to_entry(car, i, map) > furthest_obstacle) break;
    }
    if (!closed.lane) {
        // It is clear of the lanes, but not of the swing of a car's nose.
        const Metres way = distance(car.place.at, body.position);
        const Metres to_end = distance_to_entry(car, 0, map);
        const bool is_beyond = way >= to_end && !map.lanes[driver.route[0]].outside;
        closed = is_beyond ? LaneSpot{driver.route[0], way - to_end} : LaneSpot{driver.lane, driver.along + way};
    }
    add_closure(world, closed, driver.held_by);
}

void avoid_closures(Car& car, const Streets& streets) {
    const Map& map = streets.map;
    const Closures& closures = streets.closures;
    Driver& driver = car.driver;
    if (driver.insists || is_shut_in(car, streets)) return;
    const uint32_t end = passage_from(car, driver.cleared, map).end;
    uint32_t entry = 0;
    while (entry < end && !closures.is_blind(driver.route[entry])) ++entry;
    if (entry == end) return;
    const bool is_too_late = distance_to_entry(car, entry, map) < braking_distance(car.speed, streets.tuning.braking);
    if (entry < driver.cleared && is_too_late) return;
    // The diversion takes a turn that is open, if there is one that the car may take.
    Car trial = car;
    divert(trial, entry, driver.route[entry], streets);
    if (closures.is_blind(trial.driver.route[entry])) return;
    driver = trial.driver;
    driver.replan_at = streets.world.tick();
    driver.attempts = 0;
    driver.blocked = {};
}

void seek_way_out(Car& car, const Streets& streets) {
    const Map& map = streets.map;
    Driver& driver = car.driver;
    if (driver.manoeuvre == Manoeuvre::backing) return;
    if (car.assignment && car.assignment->lane == driver.lane && !driver.is_manoeuvring()) {
        driver.insists = true;
        return;
    }
    const bool is_in_junction = is_turn(map.lanes[driver.lane]);
    const bool can_back_out = bool{streets.closures.way_back(map, {driver.lane, driver.along})};
    LaneSpot spot = open_lane_beside(car, streets);
    // While it moves, it may yet change lane in the usual way.
    if (spot.lane && car.speed > 0_mps && driver.manoeuvre == Manoeuvre::none) return;
    if (!spot.lane && !is_in_junction) {
        spot = place_to_turn(car, streets);
        // With no way out at all, it keeps to what it has of the street.
        const bool is_no_better = can_back_out || !is_near_closure(car, streets);
        if (spot.lane && streets.closures.is_shut(map, spot) && is_no_better) spot = {};
    }
    if (spot.lane && can_back_out && would_stray(car, driver.lane, spot.lane, streets)) spot = {};
    // Even with no way out, it gets out of a junction if it can.
    const bool is_open_behind = streets.closures.distance_ahead({driver.lane, 0_m}) > driver.along;
    if (!spot.lane && !can_back_out && !(is_in_junction && is_open_behind && driver.hold == Hold::obstacle)) {
        if (driver.manoeuvre == Manoeuvre::halting) driver.manoeuvre = Manoeuvre::none;
        if (driver.manoeuvre == Manoeuvre::backing_out) driver.wedged = wedged_limit;
    } else if (driver.manoeuvre == Manoeuvre::backing_out) {
        if (spot.lane) begin_turning(car, spot, streets);
    } else if (car.speed > 0_mps) {
        driver.manoeuvre = Manoeuvre::halting;
    } else if (spot.lane) {
        begin_turning(car, spot, streets);
    } else {
        begin_manoeuvre(driver, can_back_out ? Manoeuvre::backing_out : Manoeuvre::backing, map);
        driver.back_left = min(driver.along + car.length(), 250_m);
    }
}

bool is_tired_of_queuing(const Car& car, const Streets& streets) {
    const Driver& driver = car.driver;
    if (driver.stalled < streets.tuning.patience * 6 || car.speed > 0_mps) return false;
    const bool queues = driver.hold == Hold::leader || driver.hold == Hold::full_exit || driver.hold == Hold::signal;
    return queues && driver.cleared == 0 && driver.manoeuvre == Manoeuvre::none && driver.pass_left == 0_m;
}

void leave_queue(Car& car, const Streets& streets) {
    const Lane& lane = streets.map.lanes[car.driver.lane];
    if (is_turn(lane) || (car.assignment && car.assignment->lane == car.driver.lane)) return;
    // Nearer to the line, it would stand across both lanes.
    const bool has_room = lane.length - car.driver.along > car.length() * 2;
    for (const Index<Lane> beside : {lane.left, lane.right}) {
        if (!beside || !has_room) continue;
        const LaneSpot spot = spot_beside(car.driver, beside, streets.map);
        if (is_worth_joining(car, spot, streets)) return begin_turning(car, spot, streets);
    }
    const LaneSpot spot = place_to_turn(car, streets);
    if (spot.lane && is_worth_joining(car, spot, streets)) begin_turning(car, spot, streets);
}

void let_cars_back_off_map(World& world) {
    const Closures& closures = world.cache<Closures>();
    const Index<Lane> outside = closures.any() ? world.cache<RoadGuide>().outside() : Index<Lane>{};
    if (!outside) return;
    // Backward, as removing a row moves the last one.
    for (uint32_t row = world.table<Driver>().size(); row-- > 0;) {
        const Driver driver = world.table<Driver>().get(row);
        const EntityId car = world.id_of(world.table<Driver>().slot_of(row));
        if (driver.manoeuvre != Manoeuvre::backing_out || !world.map().lanes.has(driver.lane) || !world.has<Body>(car))
            continue;
        const Body body = world.get<Body>(car);
        const bool is_at_edge = driver.along < body.half_length + 1_m &&
                                closures.way_back(world.map(), {driver.lane, driver.along}) == outside;
        if (is_at_edge && !must_stay(world, car) && !player_could_see_car(world, body.position, body.level))
            world.destroy(car);
    }
}

}  // namespace borough
