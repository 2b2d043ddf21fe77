#include "sim/city/traffic/fleet.hpp"

#include "sim/city/population.hpp"
#include "sim/city/traffic/berths.hpp"
#include "sim/city/traffic/car_tasks.hpp"
#include "sim/city/traffic/course.hpp"
#include "sim/city/traffic/edge.hpp"
#include "sim/mechanics/movement/walls.hpp"
#include "sim/mechanics/players.hpp"
#include "sim/mechanics/seats.hpp"
#include "sim/world/blueprint.hpp"
#include "sim/world/prefabs.hpp"

namespace borough {
namespace {

Status add_crowd_car(World& world, Blueprint& blueprint, Arrival arrival) {
    const auto [spot, speed] = arrival;
    const Place place = world.cache<RoadGuide>().place_at(world.map(), spot);
    Body body = blueprint.get<Body>();
    body.position = place.at;
    body.level = place.level;
    body.facing = place.facing;
    body.velocity = direction_of(place.facing) * speed;
    blueprint.put(body);
    Driver driver = blueprint.get<Driver>();
    join_lane(driver, world.map(), spot);
    driver.in_crowd = true;
    blueprint.put(driver);
    Vehicle vehicle = blueprint.get<Vehicle>();
    vehicle.speed = speed;
    blueprint.put(vehicle);
    const Result<EntityId> car = blueprint.spawn(world, true);
    if (!car) return car.error();
    Ratio& pace = world.table<Driver>()[&Driver::pace][world.row_of<Driver>(*car)];
    pace = std::max(pace * world.random(*car, "car.pace").between(0.95_x, 1_x), 0.05_x);
    return {};
}

// In place of one that has gone: at an entrance if one is free, and else anywhere out of sight.
void replace_lost_car(World& world, Random random) {
    constexpr int attempts = 8;
    const Columns<const Driver> drivers = world.table<Driver>();
    const bool* in_crowd = drivers[&Driver::in_crowd];
    if (std::count(in_crowd, in_crowd + drivers.size(), true) >= world.single<Population>().cars) return;
    const Result<Index<Prefab>> prefab = built_in_prefab(world, "car");
    if (!prefab) return;
    Blueprint blueprint(world, *prefab);
    const Body body = blueprint.get<Body>();
    Arrival arrival = draw_arrival(world, body, {}, random);
    if (!arrival.spot.lane) arrival.spot = draw_free_berth(world, body, {}, random, attempts, BerthNeed::unseen);
    // A full world takes no newcomer, and that is nobody's mistake.
    if (arrival.spot.lane) static_cast<void>(add_crowd_car(world, blueprint, arrival));
}

// A car that must stay was put on a street that only leads off the map. It drives round outside and comes in again.
void bring_round(World& world, EntityId car) {
    Driver driver = world.get<Driver>(car);
    if (world.tick() % world.ticks(0.2_s) != 0) return;
    if (world.has<Assignment>(car)) {
        const Assignment task = world.get<Assignment>(car);
        const Lane& lane = world.map().lanes[driver.lane];
        const bool is_here =
            task.lane && (task.lane == driver.lane || task.lane == lane.left || task.lane == lane.right);
        if (task.halts || (is_here && task.along > driver.along - longest_overshoot)) return;
    }
    Random random = world.random(car, "car.round");
    const Arrival arrival = draw_arrival(world, world.get<Body>(car), car, random);
    if (!arrival.spot.lane) return;
    put_at(world, car, world.cache<RoadGuide>().place_at(world.map(), arrival.spot));
    world.table<Vehicle>()[&Vehicle::speed][world.row_of<Vehicle>(car)] = {};
    join_lane(driver, world.map(), arrival.spot);
    world.put(car, driver);
    if (world.has<Assignment>(car)) world.table<Assignment>()[&Assignment::lane][world.row_of<Assignment>(car)] = {};
}

// A car goes a second before the end of its exit, or those who walk past there would take fright.
void let_cars_leave(World& world) {
    const Index<Lane> outside = world.cache<RoadGuide>().outside();
    if (!outside) return;
    // Backward, as removing a row moves the last one.
    for (uint32_t row = world.table<Driver>().size(); row-- > 0;) {
        const Columns<const Driver> drivers = world.table<Driver>();
        const Index<Lane> lane = drivers[&Driver::lane][row];
        if (drivers[&Driver::route][row][0] != outside || !world.map().lanes.has(lane)) continue;
        const EntityId car = world.id_of(drivers.slot_of(row));
        if (!world.has<Body>(car) || !world.has<Vehicle>(car)) continue;
        const Body body = world.get<Body>(car);
        const Metres last_stretch = body.half_length + 1_m + length(body.velocity) * 1_s;
        if (world.map().lanes[lane].length - drivers[&Driver::along][row] > last_stretch) continue;
        if (player_could_see_car(world, body.position, body.level, car)) continue;
        if (!must_stay(world, car)) {
            const Random random = world.random(car, "car.newcomer");
            world.destroy(car);
            replace_lost_car(world, random);
        } else if (world.map().lanes[lane].next.count == 1 && length(body.velocity) < standing_speed) {
            bring_round(world, car);
        }
    }
}

}  // namespace

bool player_could_see_car(const World& world, Point at, Level level, EntityId but_from) {
    constexpr Metres sight = 100_m;
    const Columns<const Player> players = world.table<Player>();
    for (uint32_t row = 0; row < players.size(); ++row) {
        const EntityId player = players[&Player::entity][row];
        if (!world.has<Body>(player) || (but_from && vehicle_of(world, player) == but_from)) continue;
        const Body eye = world.get<Body>(player);
        if (!within(eye.position, at, sight)) continue;
        // A bridge is in view from all around, and a tunnel only from within.
        if (eye.level == level ? !wall_between(world.map(), eye.position, at, level) : std::min(eye.level, level) >= 0)
            return true;
    }
    return false;
}

Status place_vehicle(Spawning& spawning) {
    constexpr int attempts = 256;
    World& world = spawning.world;
    if (spawning.placed || world.cache<RoadGuide>().streets().empty()) return {};
    Random random = world.random(spawning.entity, "car.place");
    const Body body = world.get<Body>(spawning.entity);
    LaneSpot spot = draw_free_berth(world, body, spawning.entity, random, attempts, BerthNeed::on_circuit);
    if (!spot.lane) spot = draw_free_berth(world, body, spawning.entity, random, attempts, BerthNeed::any);
    if (!spot.lane) return Error{"no free place on a lane was found for the car; give it one with \"at\""};
    put_at(world, spawning.entity, world.cache<RoadGuide>().place_at(world.map(), spot));
    spawning.placed = true;
    return {};
}

Status start_driver(Spawning& spawning) {
    World& world = spawning.world;
    Driver driver = world.get<Driver>(spawning.entity);
    if (driver.parked || !spawning.placed) return {};
    if (!driver.lane) {
        const Body body = world.get<Body>(spawning.entity);
        const Place place{body.position, body.level, body.facing};
        join_lane(driver, world.map(), world.cache<RoadGuide>().nearest(world.map(), place, lane_reach));
        world.put(spawning.entity, driver);
    }
    if (driver.lane) set_controls(world.table<Vehicle>(), world.row_of<Vehicle>(spawning.entity), {});
    return {};
}

Status add_first_cars(World& world) {
    const uint32_t wanted = world.single<Population>().cars;
    if (wanted == 0) return {};
    const Result<Index<Prefab>> prefab = built_in_prefab(world, "car");
    if (!prefab) return prefab.error();
    Blueprint blueprint(world, *prefab);
    const std::vector<LaneSpot> spots = free_berths(world, blueprint.get<Body>());
    if (spots.size() < wanted) {
        const std::string room =
            world.map().lanes.empty() ? "has no streets" : "has room for " + std::to_string(spots.size());
        return Error{"population.cars is " + std::to_string(wanted) + ", but the map " + room};
    }
    Random random = world.random({}, "car.first");
    for (uint64_t i = 0; i < wanted; ++i) {
        const uint64_t first = i * spots.size() / wanted;
        const uint64_t end = (i + 1) * spots.size() / wanted;
        if (Status added = add_crowd_car(world, blueprint, {spots[first + random.below(end - first)]}); !added)
            return added;
    }
    return {};
}

void keep_fleet(World& world) {
    if (world.table<Driver>().size() > 0) let_cars_leave(world);
    if (world.tick() % world.ticks(0.2_s) == 0) replace_lost_car(world, world.random({}, "car.newcomer"));
}

}  // namespace borough
