#include "sim/city/traffic/driving.hpp"

#include <utility>

#include "sim/city/traffic/car_tasks.hpp"
#include "sim/city/traffic/junctions.hpp"
#include "sim/city/traffic/lane_changes.hpp"
#include "sim/city/traffic/routing.hpp"

namespace borough {
namespace {

constexpr uint32_t drivers_per_job = 256;
constexpr Metres short_of_line = 0.4_m;

// What a driver wants of the serial pass.
struct DriverRequest {
    uint32_t row = 0;
    bool lane = false;
    bool plan = false;
    bool change = false;
    bool leave = false;
};

struct Leader {
    uint32_t row = no_row;
    Metres gap = 1000_m;
    Speed speed;
    bool merging = false;  // it is not yet on the car's own route
};

// Turns that leave one lane have no conflict, so cars follow each other on them for as long as they run together.
void follow_sister_turns(const Car& car, const Streets& streets, Leader& leader) {
    const Map& map = streets.map;
    const Driver& driver = car.driver;
    if (!is_turn(map.lanes[driver.lane]) || !map.lanes.has(driver.previous)) return;
    for (const LaneLink& sister : map.lane_links[map.lanes[driver.previous].next]) {
        if (sister.lane == driver.lane) continue;
        streets.occupancy.for_each(sister.lane, [&](const Occupant& other, const SeenCar& seen) {
            const Metres gap = other.along - driver.along - car.chassis.half_length - seen.half_length;
            if (other.presence != Presence::on || other.along <= driver.along || gap >= leader.gap) return;
            const Metres along = std::min(other.along, map.lanes[driver.lane].length);
            const Point there = streets.bodies[&Body::position][streets.drivers.slot_of(other.row)];
            const Metres near = car.chassis.half_width * 2 + (seen.speed > 3_mps ? 2.2_m : 0.5_m);
            if (within(streets.guide.place_at(map, {driver.lane, along}).at, there, near))
                leader = {other.row, gap, seen.speed, true};
        });
    }
}

// The nearest car ahead on the route, counting those that are about to merge into it.
Leader find_leader(const Car& car, Metres range, const Streets& streets) {
    const Driver& driver = car.driver;
    Leader leader;
    follow_sister_turns(car, streets, leader);
    Index<Lane> lane = driver.lane;
    Metres start = -driver.along;
    for (uint32_t i = 0;; ++i) {
        streets.occupancy.for_each(lane, [&](const Occupant& other, const SeenCar& seen) {
            const bool merging = other.presence == Presence::cleared;
            if (other.row == car.row || other.presence == Presence::waiting || (merging && i > driver.cleared)) return;
            const Metres ahead = start + other.along;
            const Metres gap = ahead - car.chassis.half_length - seen.half_length;
            if (std::pair(ahead, other.row) > std::pair(0_m, car.row) && gap < leader.gap)
                leader = {other.row, gap, seen.speed, merging};
        });
        start += streets.map.lanes[lane].length;
        // Turns may run together long before they merge, so it looks as far as it has leave to go.
        const bool is_far = start > std::min(range, leader.gap + 20_m) && (i >= driver.cleared || start > 500_m);
        if (is_far || i == route_window) return leader;
        lane = driver.route[i];
    }
}

// The least of the accelerations that the rules allow, and which rule that was.
struct AccelerationLimit {
    Acceleration allowed;
    Hold hold = Hold::none;
    EntityId by;

    void apply(Acceleration most, Hold reason, EntityId cause = {}) {
        if (most < allowed) *this = {most, reason, cause};
    }
};

void run_loop(Car& car, Seconds interval) {
    const auto longer = [interval](Seconds time) { return std::clamp(time + interval, 0_s, 15000_s); };
    Driver& driver = car.driver;
    const bool in_the_way = driver.hold == Hold::person || driver.hold == Hold::obstacle;
    // A queue that only creeps is still getting somewhere.
    const Seconds made_up = car.speed * interval / 0.04_mps;
    driver.stalled = car.speed < 1_mps ? std::max(longer(driver.stalled) - made_up, 0_s) : 0_s;
    driver.on_lane = longer(driver.on_lane);
    if (car.speed > 2_mps) {
        driver.blocked = {};
    } else if (in_the_way) {
        driver.blocked = longer(driver.blocked);
    }
    driver.edging = std::max(driver.edging - interval, 0_s);
    driver.pass_left = std::max(driver.pass_left - car.speed * interval, 0_m);
    if (driver.pass_left == 0_m) driver.aside = {};
}

Controls controls_for(Acceleration wanted, Ratio steering, const Car& car) {
    // The model never quite stops, and a car should.
    if (car.speed < 0.15_mps && wanted < 0.2_mps2) return {0_x, 1_x, steering};
    if (wanted < 0_mps2) return {0_x, std::min(-wanted / car.chassis.brakes, 1_x), steering};
    return {std::clamp(wanted / car.chassis.engine, 0.001_x, 1_x), 0_x, steering};
}

Controls drive(Car& car, Metres side, const Streets& streets, DriverRequest& request) {
    const Map& map = streets.map;
    const CarTuning& tuning = streets.tuning;
    Driver& driver = car.driver;
    extend_route(car, streets);
    driver.cleared = std::min<uint8_t>(driver.cleared, route_window);
    reconsider_leave(car, streets);

    const Metres nose = car.chassis.half_length;
    const Metres horizon =
        std::min(braking_distance(car.speed + 1_mps, tuning.braking) + car.speed * 0.4_s, 200_m) + nose + 5_m;
    const Speed desired = car.speed_under(limit_on(map, map.lanes[driver.lane]));
    const Acceleration free =
        free_acceleration(car.speed, driver.pass_left > 0_m ? std::min(desired, 6_mps) : desired, tuning);
    AccelerationLimit restraint{car.is_urgent() && free > 0_mps2 ? free * urgent_pace : free};

    const Leader leader = find_leader(car, horizon * 2 + 10_m, streets);
    const EntityId leader_id = leader.row == no_row ? EntityId{} : streets.driver_of(leader.row);
    if (leader_id) {
        // One that edges out of a ring of waiting cars squeezes up to the car in front.
        const Metres gap = leader.gap + (driver.may_ignore(Hold::leader) ? tuning.gap * 0.8_x : 0_m);
        restraint.apply(free - following_brake(car.speed, leader.speed, gap, tuning), Hold::leader, leader_id);
    }
    const Metres to_line = distance_to_entry(car, driver.cleared, map) - nose - short_of_line;
    restraint.apply(approach(car.speed, 0_mps, to_line, tuning), Hold::none);
    const std::optional<Metres> to_stop = car.assignment ? distance_to_stop(car, streets) : std::nullopt;
    if (to_stop) restraint.apply(approach(car.speed, 0_mps, *to_stop, tuning), Hold::none);
    if (car.is_urgent()) restraint.apply(care_at_red(car, streets), Hold::none);

    Ratio steering;
    bool is_calm = !car.assignment && driver.pass_left == 0_m && abs(side) < 0.2_m;
    // A car that stands and will go on standing has nothing to look out for.
    if (car.speed > 0_mps || restraint.allowed >= 0.2_mps2) {
        const Course course(car, side, horizon, streets);
        restraint.apply(std::max(course.allowed(), -tuning.braking * 2), Hold::none);
        const Metres range = std::min(horizon, to_line + nose + 3_m);
        const Hazard hazard = worst_hazard(car, course, range, leader.merging ? EntityId{} : leader_id, streets);
        if (hazard.allowed < restraint.allowed || driver.may_ignore(Hold::car))
            consider_passing(car, course, hazard, streets);
        restraint.apply(hazard.allowed, hazard.kind, streets.world.id_of(hazard.slot));
        prolong_passing(car, course, streets);
        steering = course.steering(car);
        is_calm =
            is_calm && hazard.allowed == unhindered && restraint.allowed > -tuning.braking / 2 && course.is_straight();
    }
    const bool is_held = restraint.allowed < tuning.acceleration / 2;
    driver.hold = is_held ? restraint.hold : Hold::none;
    driver.held_by = is_held ? restraint.by : EntityId{};

    request.plan = needs_plan(driver, streets.world.tick());
    request.change = !leads_to(map, driver.lane, driver.route[0]);

    request.leave = (to_line < horizon - nose || asks_early(car, to_line, streets)) && !is_held_up(driver, tuning) &&
                    !is_queuing(car, streets) && (!to_stop || *to_stop > to_line + short_of_line);
    driver.at_ease = is_calm && !request.leave;
    if (driver.at_ease) run_loop(car, streets.interval);
    return controls_for(restraint.allowed, steering, car);
}

// Nothing if the car is parked or off the road.
std::optional<Controls> decide(Car& car, const Streets& streets, DriverRequest& request) {
    Driver& driver = car.driver;
    run_loop(car, streets.interval);
    if (driver.parked) {
        join_lane(driver, streets.map, {});
        driver.stalled = {};
        return std::nullopt;
    }
    if (streets.map.lanes.has(driver.lane)) {
        if (const std::optional<Metres> side = track_lane(car, streets)) return drive(car, *side, streets, request);
        join_lane(driver, streets.map, {});
    }
    request.lane = !driver.has_searched || driver.left_at != car.place.at;
    return std::nullopt;
}

void find_lane(Car& car, const Streets& streets) {
    join_lane(car.driver, streets.map, streets.guide.nearest(streets.map, car.place, lane_reach));
    car.driver.has_searched = !car.driver.lane;
    car.driver.left_at = car.place.at;
}

void apply_requests(World& world, const Streets& streets, const Effects<DriverRequest>& requests) {
    // In lanes searched. Those who find it spent ask again at their next decision.
    constexpr int64_t budget_per_car_and_second = 60;
    constexpr int64_t cost_of_finding_a_lane = 200;
    const Columns<Driver> drivers = world.table<Driver>();
    Occupancy& occupancy = world.cache<Occupancy>();
    Router& router = world.cache<Router>();
    int64_t budget = (int64_t{drivers.size()} + 200) * budget_per_car_and_second / world.tick_rate();
    requests.for_each([&](const DriverRequest& request) {
        if (budget <= 0 && !request.change && !request.leave) return;
        Car car = car_at(streets, request.row);
        if (request.lane) {
            find_lane(car, streets);
            budget -= cost_of_finding_a_lane;
        }
        if (request.plan && budget > 0) budget -= router.plan(car, streets);
        if (request.change) change_lane(car, streets, occupancy);
        if (request.leave && !request.change) ask_leave(car, streets, occupancy);
        drivers.set(request.row, car.driver);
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
        for (uint32_t row = chunk.begin; row < chunk.end; ++row) {
            const Slot slot = drivers.slot_of(row);
            if (slot % streets.period != due || !vehicles.has(slot) || !streets.bodies.has(slot)) continue;
            const bool skips_this_decision = std::exchange(drivers[&Driver::at_ease][row], false);
            if (skips_this_decision) continue;
            Car car = car_at(streets, row);
            DriverRequest request{row};
            if (const std::optional<Controls> controls = decide(car, streets, request))
                set_controls(vehicles, vehicles.row_of(slot), *controls);
            drivers.set(row, car.driver);
            if (request.lane || request.plan || request.change || request.leave) requests.of(chunk).push_back(request);
        }
    };
    for_chunks(world.executor(), drivers.size(), decide_chunk, drivers_per_job);
    apply_requests(world, streets, requests);
}

}  // namespace borough
