#include "sim/city/traffic/course.hpp"
#include "sim/city/traffic/edge.hpp"
#include "sim/city/traffic/junctions.hpp"
#include "sim/city/traffic/manoeuvres.hpp"

namespace borough {
namespace {

constexpr Controls stand_still{0_x, 1_x, 0_x};

Index<Lane> lane_behind(const Driver& driver, const Streets& streets) {
    const Map& map = streets.map;
    const Index<Lane> way_out = streets.closures.way_back(map, {driver.lane, driver.along});
    if (way_out && driver.manoeuvre == Manoeuvre::backing_out)
        return map.lanes[way_out].outside ? Index<Lane>{} : way_out;
    if (map.lanes.has(driver.previous) && adjoins(map, driver.previous, driver.lane)) return driver.previous;
    for (const Index<Lane> feeder : streets.world.cache<Feeders>().of(driver.lane)) {
        if (adjoins(map, feeder, driver.lane)) return feeder;
    }
    return {};
}

// Once its centre is over the start of its lane, the car is on the one behind.
void track_backward(Driver& driver, const Streets& streets) {
    driver.previous = lane_behind(driver, streets);
    if (driver.along > -0.3_m || !driver.previous) return;
    std::copy_backward(driver.route.begin(), driver.route.end() - 1, driver.route.end());
    if (is_turn(streets.map.lanes[driver.lane])) driver.progress = {};
    driver.route[0] = driver.lane;
    driver.lane = driver.previous;
    driver.along = max(driver.along + streets.map.lanes[driver.lane].length, 0_m);
    driver.cleared = is_turn(streets.map.lanes[driver.lane]) ? 1 : 0;
    driver.planned = 0;
    driver.previous = lane_behind(driver, streets);
}

// The one that the car is in, or that its tail is about to enter.
Index<Junction> junction_behind(const Car& car, const Map& map) {
    const Driver& driver = car.driver;
    if (is_turn(map.lanes[driver.lane])) return map.lanes[driver.lane].junction;
    const bool is_near = driver.previous && driver.along < car.chassis.half_length + 1.5_m;
    return is_near ? map.lanes[driver.previous].junction : Index<Junction>{};
}

// A car that backs through a junction has it to itself. It takes it at once if nobody else wants it, and otherwise
// lets them go for a while first. Then it waits for those who already have clearance.
bool has_junction(Car& car, Index<Junction> junction, const Streets& streets) {
    Driver& driver = car.driver;
    const JunctionUse use = use_of(junction, car, streets);
    if (driver.junction != junction) {
        const bool is_free = streets.occupancy.holder_of(junction) == no_row;
        if (is_free) driver.yielded = min(driver.yielded, 10000_s) + streets.interval;
        const bool is_its_turn = is_free && (use == JunctionUse::idle || driver.yielded > streets.tuning.patience / 2);
        if (!is_its_turn && !is_turn(streets.map.lanes[driver.lane])) return false;
        driver.junction = junction;
        driver.yielded = {};
        streets.world.cache<Occupancy>().hold_junction(junction, car.row);
    }
    return use != JunctionUse::busy;
}

// Pure pursuit by the pivot, which leads in reverse.
Ratio steering_back(const Car& car, const Streets& streets) {
    constexpr Metres look_back = 2.5_m;
    const Driver& driver = car.driver;
    LaneSpot spot{driver.lane, driver.along - car.chassis.pivot() - look_back};
    if (spot.along < 0_m && driver.previous)
        spot = {driver.previous, spot.along + streets.map.lanes[driver.previous].length};
    const Direction facing = direction_of(car.place.facing);
    const Offset to_target = streets.guide.place_at(streets.map, spot).at - car.place.at + facing * car.chassis.pivot();
    const Metres away = max(length(to_target), 1_m);
    return clamp(cross(facing, to_target) / away * (car.chassis.turning_radius * 2 / away), -1_x, 1_x);
}

// Beside something, the way back to the lane may begin straight, or even away from it. A car or a person who is
// squarely behind is waited for, but a car not for long.
void steer_clear(const Car& car, Arc& arc, FreeRun& run, const Streets& streets) {
    const bool is_fixed = run.hold == Hold::obstacle || (run.hold == Hold::car && car.driver.wedged > 3_s);
    for (const Ratio steering : {0_x, 0.5_x, -0.5_x, 1_x, -1_x}) {
        const FreeRun other = free_run(car, {Gear::reverse, steering}, streets);
        if (other.room > run.room && (is_fixed || other.hold == Hold::none)) {
            arc.steering = steering;
            run = other;
        }
        if (!is_fixed) return;
    }
}

// By a car that has leave. It goes by the drivers as they are now, since one may have set off in this very tick.
bool is_crossed(Index<Lane> turn, const Streets& streets) {
    bool found = false;
    const Slice<Lane> turns = streets.map.junctions[streets.map.lanes[turn].junction].turns;
    const std::span<const Conflict> conflicts = streets.map.conflicts[streets.map.lanes[turn].conflicts];
    for (uint32_t i = 0; i < turns.count; ++i) {
        streets.occupancy.for_each(turns[i], [&](const Occupant& other, const SeenCar& seen) {
            const Driver driver = streets.drivers.get(other.row);
            if (other.presence == Presence::waiting || driver.is_manoeuvring()) return;
            const Index<Lane> path = seen.manoeuvres ? driver.lane : turns[i];
            found = found || std::ranges::find(conflicts, path, &Conflict::other) != conflicts.end();
        });
    }
    return found;
}

// Turns that leave one lane run together at first, so the car need not back into the queue behind the line.
bool take_sister_turn(Car& car, const Streets& streets) {
    const Map& map = streets.map;
    const Index<Lane> from = car.driver.previous;
    if (!from || !is_turn(map.lanes[car.driver.lane]) || car.driver.along > car.chassis.half_length + 0.3_m)
        return false;
    Index<Lane> best;
    uint32_t least = UINT32_MAX;
    for (const LaneLink& sister : map.lane_links[map.lanes[from].next]) {
        if (streets.closures.is_blind(sister.lane) || !is_turn(map.lanes[sister.lane])) continue;
        if (!car.access(map).admits(sister.lane)) continue;
        uint32_t cost = map.lanes[sister.lane].turn == Turn::back ? 100 : 0;
        cost += would_stray(car, from, sister.lane, streets) ? 1000 : 0;
        streets.occupancy.for_each(map.lane_links[map.lanes[sister.lane].next][0].lane,
                                   [&](const Occupant& other, const SeenCar&) { cost += other.along < 10_m ? 1 : 0; });
        if (cost >= least) continue;
        least = cost;
        best = sister.lane;
    }
    if (!best) return false;
    if (car.speed > 0_mps) return true;
    if (is_crossed(best, streets)) {
        count_wedged(car, false, streets);
        return true;
    }
    join_lane(car.driver, map, {best, min(car.driver.along, map.lanes[best].length)});
    car.driver.previous = from;
    return true;
}

// Backing up to a car that is turning round could wedge them both.
EntityId car_turning_behind(const Car& car, const Streets& streets) {
    const Metres reach = car.length() + kept_for_turning / 2 + 1_m;
    EntityId found;
    streets.neighbours.for_each(Box::around(car.place.at, reach), car.place.level, [&](const Neighbour& other) {
        if (!streets.is_in_traffic(other.slot) || !within(car.place.at, other.position, reach)) return;
        const Direction facing = direction_of(car.place.facing);
        const uint32_t row = streets.drivers.row_of(other.slot);
        const bool has_begun = abs(dot(facing, direction_of(streets.bodies[&Body::facing][other.slot]))) < 0.9_x;
        const bool turns = streets.drivers[&Driver::manoeuvre][row] >= Manoeuvre::turning && has_begun;
        if (turns && dot(facing, other.position - car.place.at) < 0_m) found = streets.world.id_of(other.slot);
    });
    return found;
}

bool is_in_backing_queue(const Car& car, const Streets& streets) {
    if (car.driver.hold != Hold::car) return false;
    const Car other = car_at(streets, streets.drivers.row_of(car.driver.held_by.slot));
    return other.driver.manoeuvre == Manoeuvre::backing_out && other.driver.held_by != car.id;
}

bool has_backed_enough(const Car& car, Metres side, const Streets& streets) {
    const Driver& driver = car.driver;
    if (driver.wedged >= wedged_limit || (driver.along < 0_m && !driver.previous)) return true;
    if (driver.manoeuvre == Manoeuvre::backing) return driver.back_left <= (abs(side) < 0.5_m ? 0_m : -4_m);
    return !streets.closures.is_shut(streets.map, {driver.lane, driver.along});
}

}  // namespace

void count_wedged(Car& car, bool is_hopeless, const Streets& streets) {
    Seconds& wedged = car.driver.wedged;
    wedged = car.speed < 0.15_mps ? min(wedged + streets.interval * (is_hopeless ? 4 : 1), wedged_limit) : 0_s;
}

void begin_manoeuvre(Driver& driver, Manoeuvre manoeuvre, const Map& map) {
    driver.manoeuvre = manoeuvre;
    driver.cleared = is_turn(map.lanes[driver.lane]) ? 1 : 0;
    driver.aside = {};
    driver.pass_left = {};
    driver.passing = {};
    driver.junction = {};
    driver.wedged = {};
    driver.yielded = {};
    driver.at_ease = false;
}

void ask_to_make_way(World& world, const Car& car, const FreeRun& run, const Streets& streets) {
    constexpr Metres way_made = 2.5_m;
    if (run.hold != Hold::car || run.room > 1.5_m) return;
    Car other = car_at(streets, world.row_of<Driver>(run.by));
    const bool faces_it = dot(direction_of(other.place.facing), direction_of(car.place.at - other.place.at)) > 0.3_x;
    if (!faces_it || !streets.map.lanes.has(other.driver.lane) || other.driver.manoeuvre == Manoeuvre::parking) return;
    if (!other.driver.is_manoeuvring()) {
        if (other.speed >= standing_speed) return;
        begin_manoeuvre(other.driver, Manoeuvre::backing, streets.map);
        other.driver.back_left = {};
    }
    other.driver.back_left = max(other.driver.back_left, way_made);
    world.table<Driver>().set(other.row, other.driver);
}

Controls back_up(World& world, Car& car, Metres side, const Streets& streets) {
    Driver& driver = car.driver;
    driver.hold = Hold::none;
    driver.held_by = {};
    driver.back_left = max(driver.back_left - car.speed * streets.interval, -10_m);
    track_backward(driver, streets);
    if (has_backed_enough(car, side, streets)) {
        if (car.speed > 0_mps) return stand_still;
        begin_manoeuvre(driver, Manoeuvre::none, streets.map);
        return stand_still;
    }
    const Index<Junction> junction = junction_behind(car, streets.map);
    if (junction != driver.junction) driver.junction = {};
    if (junction && !has_junction(car, junction, streets)) return stand_still;
    if (driver.manoeuvre == Manoeuvre::backing_out && take_sister_turn(car, streets)) return stand_still;

    if (const EntityId turner = car_turning_behind(car, streets)) {
        driver.hold = Hold::car;
        driver.held_by = turner;
        count_wedged(car, false, streets);
        return stand_still;
    }

    Arc arc{Gear::reverse, steering_back(car, streets)};
    FreeRun run = free_run(car, arc, streets);
    ask_to_make_way(world, car, run, streets);
    if (run.room < 1_m) steer_clear(car, arc, run, streets);
    // The car behind may need room to turn.
    if (run.hold == Hold::car) run.room = max(run.room - 0.8_m, 0_m);
    const Controls controls = edge_along(car, arc, run, streets);
    if (!is_in_backing_queue(car, streets))
        count_wedged(car, driver.hold == Hold::obstacle || driver.hold == Hold::none, streets);
    const bool has_no_way_back = driver.manoeuvre == Manoeuvre::backing_out && driver.hold == Hold::obstacle;
    if (has_no_way_back && run.by && driver.wedged >= wedged_limit)
        add_closure(world, {driver.lane, driver.along - car.chassis.half_length}, run.by);
    return controls;
}

}  // namespace borough
