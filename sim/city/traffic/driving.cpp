#include "sim/city/traffic/driving.hpp"

#include <utility>

#include "sim/city/pedestrians/crossings.hpp"
#include "sim/city/traffic/car_tasks.hpp"
#include "sim/city/traffic/driver_requests.hpp"
#include "sim/city/traffic/junctions.hpp"
#include "sim/city/traffic/lane_changes.hpp"
#include "sim/city/traffic/leaders.hpp"
#include "sim/city/traffic/making_way.hpp"
#include "sim/city/traffic/manoeuvres.hpp"
#include "sim/city/traffic/overtaking.hpp"
#include "sim/city/traffic/passing.hpp"
#include "sim/city/traffic/routing.hpp"
#include "sim/city/traffic/swinging.hpp"
#include "sim/city/traffic/ways_out.hpp"

namespace borough {
namespace {

constexpr uint32_t drivers_per_job = 256;
constexpr Metres short_of_line = 0.4_m;
constexpr Metres room_for_manoeuvre = 4_m;

// The least of the accelerations that the rules allow, and which rule that was.
struct AccelerationLimit {
    Acceleration allowed;
    Hold hold = Hold::none;
    EntityId by;

    void apply(Acceleration most, Hold reason, EntityId cause = {}) {
        if (most < allowed) *this = {most, reason, cause};
    }
};

void update_timers(Car& car, Seconds interval) {
    const auto longer = [interval](Seconds time) { return clamp(time + interval, 0_s, 15000_s); };
    Driver& driver = car.driver;
    const bool in_the_way = driver.hold == Hold::person || driver.hold == Hold::obstacle;
    // A queue that only creeps is still getting somewhere.
    const Seconds made_up = car.speed * interval / 0.04_mps;
    driver.stalled = car.speed < 1_mps && !driver.dwells ? max(longer(driver.stalled) - made_up, 0_s) : 0_s;
    driver.on_lane = longer(driver.on_lane);
    if (car.speed > 2_mps) {
        driver.blocked = {};
    } else if (in_the_way) {
        driver.blocked = longer(driver.blocked);
    }
    for (Seconds* left : {&driver.edging, &driver.haste, &driver.seeks_place}) *left = max(*left - interval, 0_s);
    driver.pass_left = max(driver.pass_left - car.speed * interval, 0_m);
    if (driver.pass_left > 0_m || driver.is_manoeuvring()) return;
    driver.aside = {};
    driver.overtakes = false;
    driver.junction = {};
    const bool has_passed = bool{std::exchange(driver.passing, {})};
    driver.run_up = has_passed ? 0_m : max(driver.run_up - car.speed * interval, 0_m);
    if (driver.run_up == 0_m) driver.attempts = 0;
}

Controls controls_for(Acceleration wanted, Ratio steering, const Car& car) {
    // The model never quite stops, and a car should.
    if (car.speed < 0.15_mps && wanted < 0.2_mps2) return {0_x, 1_x, steering};
    if (wanted < 0_mps2) return {0_x, min(-wanted / car.chassis.brakes, 1_x), steering};
    return {clamp(wanted / car.chassis.engine, 0.001_x, 1_x), 0_x, steering};
}

// The course is only what it means to drive. Close to things, its whole box must clear them as it is really steered.
Hazard mind_swept_path(const Car& car, const Course& course, Ratio steering, Hazard hazard, const Streets& streets) {
    const Metres furthest = braking_distance(car.speed, 5_mps2) + car.speed * 0.1_s + 0.5_m;
    const FreeRun run = free_run_ahead(car, steering, furthest, streets);
    if (!run.by || hazard.allowed <= -car.chassis.brakes || (car.speed == 0_mps && hazard.allowed < 0_mps2))
        return hazard;
    return {-car.chassis.brakes, run.hold, run.by.slot, run.room, {car.length(), 0_m, course.direction_now()}};
}

// Only lanes are known to be clear of walls. A car that has left its own to pass something slows until a wall that it
// is heading for would merely stop it.
Acceleration mind_walls_off_lane(const Car& car, Metres side, Ratio steering, const Streets& streets) {
    constexpr Metres off_lane = 1.5_m;
    constexpr Speed harmless_speed = least_crash_speed - 0.5_mps;
    if (abs(side) < off_lane || car.speed <= harmless_speed) return unhindered;
    const Metres furthest = braking_distance(car.speed, 5_mps2) + car.speed * 0.2_s + 0.5_m;
    if (!meets_wall_ahead(car, steering, furthest, streets)) return unhindered;
    return (harmless_speed - car.speed) * 5_hz;
}

// Close beside something, a tight turn swings the tail into it. Then the way back to the lane begins straighter.
Ratio ease_steering(const Car& car, Ratio steering, const Streets& streets) {
    for (const Ratio eased : {steering, steering / 2, 0_x}) {
        if (!free_run_ahead(car, eased, 0.8_m, streets).by) return eased;
    }
    return steering;
}

void note_wedging(Car& car, Acceleration allowed, const Streets& streets) {
    const Hold hold = car.driver.hold;
    const bool pushes = allowed >= 0.5_mps2 && car.chassis.top_speed > 0.2_mps && car.chassis.engine >= 0.5_mps2;
    const bool waits_in_passing = car.driver.passing && hold != Hold::person && hold != Hold::none;
    if (!pushes && !waits_in_passing) {
        car.driver.wedged = {};
        return;
    }
    count_wedged(car, pushes || hold == Hold::obstacle, streets);
}

// What the lanes hold in store for a car.
struct RoadAhead {
    Metres horizon;  // from its centre
    Metres to_line;  // from its nose to where its leave ends
    std::optional<Metres> to_stop;
    Leader leader;
    EntityId leader_id;
};

RoadAhead road_ahead_of(const Car& car, const Streets& streets) {
    const Metres nose = car.chassis.half_length;
    const Metres to_halt = braking_distance(car.speed + 1_mps, streets.tuning.braking) + car.speed * 0.4_s;
    const Metres horizon = min(to_halt, 200_m) + nose + 5_m;
    const Leader leader = find_leader(car, horizon * 2 + 10_m, streets);
    return {horizon, distance_to_entry(car, car.driver.cleared, streets.map) - nose - short_of_line,
            car.has_destination() ? distance_to_stop(car, streets) : std::nullopt, leader,
            leader.row == no_row ? EntityId{} : streets.driver_of(leader.row)};
}

AccelerationLimit limit_from_lanes(const Car& car, const RoadAhead& road, const Streets& streets) {
    const CarTuning& tuning = car.tuning;
    const Driver& driver = car.driver;
    const Speed desired = car.speed_under(limit_on(streets.map, streets.map.lanes[driver.lane]));
    const bool passes_slowly = driver.pass_left > 0_m && !driver.overtakes;
    const Acceleration free =
        free_acceleration(car.speed, passes_slowly ? min(desired, passing_speed) : desired, tuning);
    AccelerationLimit restraint{car.is_urgent() && free > 0_mps2 ? free * urgent_pace : free};
    if (road.leader_id) {
        const Leader& leader = road.leader;
        // One that edges out of a ring of waiting cars squeezes up to the car in front.
        Metres gap = leader.gap + (driver.may_ignore(Hold::leader) ? tuning.gap * 0.8_x : 0_m);
        const SeenCar& seen = streets.occupancy.car(leader.row);
        if (seen.manoeuvres || (seen.calls_at_stop && !driver.bus_lanes)) gap -= room_for_manoeuvre;
        restraint.apply(free - following_brake(car.speed, leader.speed, gap, tuning), Hold::leader, road.leader_id);
    }
    restraint.apply(approach(car.speed, 0_mps, road.to_line, tuning), Hold::none);
    if (road.to_stop) restraint.apply(approach(car.speed, 0_mps, *road.to_stop, tuning), Hold::none);
    if (const std::optional<Metres> room = room_left_to_change(car, streets.map);
        room && driver.halt_lane != driver.lane)
        restraint.apply(approach(car.speed, 0_mps, *room, tuning), Hold::none);
    if (car.is_urgent()) restraint.apply(care_at_red(car, streets), Hold::none);
    if (driver.manoeuvre == Manoeuvre::halting) restraint.apply(-tuning.braking, Hold::none);
    return restraint;
}

struct Steered {
    Ratio steering;
    bool is_plain = true;  // the way is straight and empty, and needs no hard braking
};

// It also slows for bends and for bodies in the way, and may begin to pass one.
Steered follow_course(Car& car, Metres side, const RoadAhead& road, const Streets& streets,
                      AccelerationLimit& restraint, DriverRequest& request) {
    const Driver& driver = car.driver;
    const Course course(car, side, road.horizon, streets);
    restraint.apply(max(course.allowed(), -streets.tuning.braking * 2), Hold::none);
    const Metres range = min(road.horizon, road.to_line + car.chassis.half_length + 3_m);
    Hazard hazard = worst_hazard(car, course, range, road.leader.merging ? EntityId{} : road.leader_id, streets);
    const bool is_among_things = hazard.is_among_things;
    Ratio steering = course.steering(car);
    if (is_among_things && !driver.passing && car.speed < 1_mps) steering = ease_steering(car, steering, streets);
    const bool is_askew = dot(direction_of(car.place.facing), course.direction_now()) < 0.7_x;
    if (is_among_things || driver.passing || (is_askew && driver.edging == 0_s))
        hazard = mind_swept_path(car, course, steering, hazard, streets);
    if (is_among_things || driver.passing)
        restraint.apply(mind_walls_off_lane(car, side, steering, streets), Hold::none);
    const bool is_van_in_bend = car.chassis.half_length > Streets::usual_half_size + 0.2_m && abs(steering) > 0.15_x;
    if ((car.fit != nullptr || is_van_in_bend) && !driver.passing) {
        const Hazard in_swing = mind_swing(car, course, steering, streets);
        request.room = in_swing.kind == Hold::car && driver.hold == Hold::car && driver.stalled > 2_s;
        hazard = std::ranges::min(hazard, in_swing, {}, &Hazard::allowed);
    }
    if (hazard.allowed < restraint.allowed || driver.may_ignore(Hold::car)) {
        request.closure = consider_passing(car, course, hazard, streets) && car.speed == 0_mps;
        request.junction = driver.junction && streets.occupancy.holder_of(driver.junction) != car.row;
    }
    restraint.apply(hazard.allowed, hazard.kind, streets.world.id_of(hazard.slot));
    prolong_passing(car, course, streets);
    const bool is_empty = !is_among_things && hazard.allowed == unhindered;
    return {steering, is_empty && restraint.allowed > -streets.tuning.braking / 2 && course.is_straight()};
}

void note_hold(Car& car, const AccelerationLimit& restraint, const Streets& streets) {
    const bool is_held = restraint.allowed < streets.tuning.acceleration / 2;
    car.driver.hold = is_held ? restraint.hold : Hold::none;
    car.driver.held_by = is_held ? restraint.by : EntityId{};
    note_wedging(car, restraint.allowed, streets);
}

// At somebody who stands in the way, or at a car that has stopped there with somebody in it.
bool sounds_horn(const Car& car, const Streets& streets) {
    const Driver& driver = car.driver;
    const World& world = streets.world;
    if (driver.blocked == 0_s || world.tick() < driver.horn_at || !world.has<Body>(driver.held_by)) return false;
    if (!is_at_rest(streets.bodies[&Body::velocity][driver.held_by.slot])) return false;
    if (driver.hold == Hold::person) return driver.blocked >= 2_s && !is_set_on_crossing(world, driver.held_by.slot);
    const uint32_t row = streets.vehicles.row_of(driver.held_by.slot);
    return driver.hold == Hold::obstacle && driver.blocked >= 0.8_s && row != no_row &&
           streets.vehicles[&Vehicle::wheel][row] != AtTheWheel::nobody;
}

bool wants_leave(const Car& car, const RoadAhead& road, const Streets& streets) {
    const Driver& driver = car.driver;
    const Metres in_view = road.horizon - car.chassis.half_length;
    // To pass something just short of the line, it must be free to go on.
    const Metres asks_from = driver.hold == Hold::obstacle ? max(in_view, 18_m) : in_view;
    return (road.to_line < asks_from || asks_early(car, road.to_line, streets)) &&
           !is_held_up(driver, streets.tuning) && driver.manoeuvre == Manoeuvre::none && !is_queuing(car, streets) &&
           !room_left_to_change(car, streets.map) && (!road.to_stop || *road.to_stop > road.to_line + short_of_line);
}

Controls drive(Car& car, Metres side, const Streets& streets, DriverRequest& request) {
    Driver& driver = car.driver;
    extend_route(car, streets);
    driver.cleared = std::min<uint8_t>(driver.cleared, route_window);
    reconsider_leave(car, streets);
    if (streets.closures.any()) avoid_closures(car, streets);

    const RoadAhead road = road_ahead_of(car, streets);
    AccelerationLimit restraint = limit_from_lanes(car, road, streets);
    const std::optional<Acceleration> making_way = make_way(car, side, streets);
    if (making_way) restraint.apply(*making_way, Hold::none);
    const bool nears_halt = road.to_stop && *road.to_stop < road.horizon * 2;
    const bool is_calm = !car.assignment && !nears_halt && !making_way && !request.way_out && driver.pass_left == 0_m &&
                         abs(side) < 0.2_m;
    // A car that stands and will go on standing has nothing to look out for.
    const bool moves = car.speed > 0_mps || restraint.allowed >= 0.2_mps2;
    const Steered steered = moves ? follow_course(car, side, road, streets, restraint, request) : Steered{};
    note_hold(car, restraint, streets);

    request.plan = needs_plan(driver, streets.world.tick());
    request.change = wants_other_lane(car, streets.map);
    request.overtake = road.leader_id && streets.is_due(car.id, 3) && is_worth_overtaking(car, road.leader, streets);
    request.horn = sounds_horn(car, streets);
    request.backs_in = driver.halt_room > 0_m && driver.halt_lane == driver.lane && car.speed == 0_mps &&
                       abs(driver.along - driver.halt_along) < 1.5_m && driver.manoeuvre == Manoeuvre::none;
    request.leave = wants_leave(car, road, streets);
    driver.at_ease = is_calm && steered.is_plain && !request.leave;
    if (driver.at_ease) update_timers(car, streets.interval);
    return controls_for(restraint.allowed, steered.steering, car);
}

// Looking for a place to turn is dear, so a driver does it only once in so many decisions. The number is odd, since a
// driver at ease skips every other one.
bool seeks_way_out(Car& car, const Streets& streets) {
    Driver& driver = car.driver;
    if (driver.manoeuvre == Manoeuvre::parking) return false;
    if (driver.turns_tail && !driver.is_manoeuvring()) {
        driver.manoeuvre = Manoeuvre::halting;
        return car.speed == 0_mps;
    }
    if (driver.passing || !is_shut_in(car, streets)) {
        if (driver.manoeuvre == Manoeuvre::halting) driver.manoeuvre = Manoeuvre::none;
        return car.fit == nullptr && is_tired_of_queuing(car, streets) && streets.is_due(car.id, 13);
    }
    if (driver.manoeuvre == Manoeuvre::halting) return car.speed == 0_mps;
    const bool is_due = streets.is_due(car.id, 7);
    return is_due && (driver.manoeuvre == Manoeuvre::none || driver.manoeuvre == Manoeuvre::backing_out);
}

// As opposed to having been put somewhere else.
bool is_sliding_off(const Car& car, const Streets& streets) {
    if (!streets.map.lanes.has(car.driver.lane) || is_at_rest(streets.bodies[&Body::velocity][car.id.slot]))
        return false;
    return within(car.place.at, streets.guide.place_at(streets.map, {car.driver.lane, car.driver.along}).at, 20_m);
}

// Nothing if the car is parked or off the road, or leaves its controls to the serial pass.
std::optional<Controls> decide(Car& car, const Streets& streets, DriverRequest& request) {
    Driver& driver = car.driver;
    update_timers(car, streets.interval);
    if (driver.parked) {
        join_lane(driver, streets.map, {});
        driver.stalled = {};
        return std::nullopt;
    }
    if (streets.map.lanes.has(driver.lane)) {
        if (driver.wedged >= wedged_limit && car.speed < standing_speed && !driver.is_manoeuvring())
            back_away_from(driver.passing, car, streets);
        request.way_out = seeks_way_out(car, streets);
        request.manoeuvre = driver.is_manoeuvring();
        if (request.manoeuvre) return std::nullopt;
        if (const std::optional<Metres> side = track_lane(car, streets)) return drive(car, *side, streets, request);
        request.way_out = false;
        driver.strays = is_sliding_off(car, streets);
        join_lane(driver, streets.map, {});
    }
    request.lane = !driver.has_searched || driver.left_at != car.place.at;
    return std::nullopt;
}

// A driver has many columns, and lanes lie far apart in the map, so the waits for them are made to overlap.
void fetch_drivers(std::span<const uint32_t> rows, const Streets& streets) {
    if (rows.empty()) return;
    streets.drivers.untyped().prefetch_rows(rows.front(), rows.back() + 1);
    const Map& map = streets.map;
    const auto each_lane = [&](auto fetch) {
        for (const uint32_t row : rows) {
            for (const Index<Lane> lane :
                 {streets.drivers[&Driver::lane][row], streets.drivers[&Driver::route][row][0]}) {
                if (map.lanes.has(lane)) fetch(map.lanes[lane]);
            }
        }
    };
    each_lane([](const Lane& lane) { prefetch(&lane); });
    each_lane([&](const Lane& lane) {
        prefetch(&map.lane_points[lane.points.first]);
        prefetch(&streets.guide.stretch(lane.points.first));
        prefetch(&map.lane_links[lane.next.first]);
    });
}

}  // namespace

void drive_cars(World& world) {
    const Columns<Driver> drivers = world.table<Driver>();
    if (drivers.size() == 0) return;
    const Columns<Vehicle> vehicles = world.table<Vehicle>();
    const Streets streets(world);
    const uint32_t due = world.tick() % streets.period;
    Effects<DriverRequest>& requests = world.cache<Effects<DriverRequest>>();
    requests.reset(chunk_count(drivers.size(), drivers_per_job));
    const auto decide_chunk = [&](Chunk chunk) {
        requests.of(chunk).reserve(drivers_per_job);
        std::array<uint32_t, drivers_per_job> deciding;
        uint32_t count = 0;
        for (uint32_t row = chunk.begin; row < chunk.end; ++row) {
            const Slot slot = drivers.slot_of(row);
            if (slot % streets.period != due || !vehicles.has(slot) || !streets.bodies.has(slot)) continue;
            const bool skips_this_decision = std::exchange(drivers[&Driver::at_ease][row], false);
            const bool has_nothing_to_decide = drivers[&Driver::parked][row] && !drivers[&Driver::lane][row];
            deciding[count] = row;
            count += skips_this_decision || has_nothing_to_decide ? 0 : 1;
        }
        fetch_drivers(std::span(deciding).first(count), streets);
        for (const uint32_t row : std::span(deciding).first(count)) {
            const Slot slot = drivers.slot_of(row);
            Car car = car_at(streets, row);
            DriverRequest request{row};
            if (const std::optional<Controls> controls = decide(car, streets, request))
                set_controls(vehicles, vehicles.row_of(slot), *controls);
            drivers.set(row, car.driver);
            if (request.any()) requests.of(chunk).push_back(request);
        }
    };
    for_chunks(world.executor(), drivers.size(), decide_chunk, drivers_per_job);
    apply_requests(world, streets, requests);
}

}  // namespace borough
