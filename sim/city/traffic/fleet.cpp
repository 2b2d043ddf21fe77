#include "sim/city/traffic/fleet.hpp"

#include "sim/city/population.hpp"
#include "sim/city/traffic/course.hpp"
#include "sim/city/traffic/following.hpp"
#include "sim/mechanics/movement/walls.hpp"
#include "sim/mechanics/players.hpp"
#include "sim/world/blueprint.hpp"
#include "sim/world/prefabs.hpp"

namespace borough {
namespace {

// A lane is cut into berths, each of which holds one standing car.
Metres berth_length(const World& world, const Body& body) {
    return body.half_length * 2 + world.single<CarTuning>().gap + 0.1_m;
}

int32_t berths_on(const Lane& lane, Metres berth) { return std::min(lane.length, world_limit).raw / berth.raw; }

LaneSpot berth_on(Index<Lane> lane, int32_t number, Metres berth) { return {lane, berth * number + berth / 2}; }

// Whether a car put there would touch the body, or leave it no room to stop.
bool crowds(const Place& place, const Body& car, const Body& other) {
    const Metres room = other.shape == Shape::box ? other.half_length : other.radius;
    if (other.indoors || other.level != place.level || !within(place.at, other.position, 200_m)) return false;
    const Direction ahead = direction_of(place.facing);
    const Offset apart = other.position - place.at;
    const bool is_parallel = abs(cross(ahead, direction_of(other.facing))) < 0.2_x;
    if (abs(cross(ahead, apart)) < car.radius + (is_parallel ? other.radius : room) + 0.3_m &&
        abs(dot(ahead, apart)) < car.half_length + room + 1_m)
        return true;
    const Speed speed = length(other.velocity);
    return other.kind == BodyKind::driven && speed > standing_speed && dot(other.velocity, apart).raw < 0 &&
           within(place.at, other.position, braking_distance(speed, 2_mps2) + car.half_length + room + 5_m);
}

bool is_free(const World& world, const Place& place, const Body& car, EntityId self, uint32_t slots) {
    const Columns<const Body> bodies = world.table<Body>();
    for (Slot slot = 0; slot < slots; ++slot) {
        if (!bodies.has(slot) || !within(place.at, bodies[&Body::position][slot], 200_m)) continue;
        if (world.id_of(slot) != self && crowds(place, car, bodies.get(slot))) return false;
    }
    return true;
}

// A spot with no lane if none was found.
LaneSpot draw_free_berth(const World& world, const Body& car, EntityId self, Random& random, int attempts,
                         bool unseen) {
    const RoadGuide& guide = world.cache<RoadGuide>();
    const Metres berth = berth_length(world, car);
    for (int attempt = 0; attempt < attempts && !guide.streets().empty(); ++attempt) {
        const Index<Lane> lane = guide.draw_street(random);
        const int32_t berths = berths_on(world.map().lanes[lane], berth);
        if (berths == 0) continue;
        const LaneSpot spot = berth_on(lane, static_cast<int32_t>(random.below(berths)), berth);
        const Place place = guide.place_at(world.map(), spot);
        if (unseen && player_could_see_car(world, place.at, place.level)) continue;
        if (is_free(world, place, car, self, world.slot_count())) return spot;
    }
    return {};
}

Status add_crowd_car(World& world, Blueprint& blueprint, LaneSpot spot) {
    const Place place = world.cache<RoadGuide>().place_at(world.map(), spot);
    Body body = blueprint.get<Body>();
    body.position = place.at;
    body.level = place.level;
    body.facing = place.facing;
    blueprint.put(body);
    Driver driver = blueprint.get<Driver>();
    join_lane(driver, world.map(), spot);
    driver.in_crowd = true;
    blueprint.put(driver);
    blueprint.put(blueprint.get<Vehicle>());
    const Result<EntityId> car = blueprint.spawn(world, true);
    if (!car) return car.error();
    Ratio& pace = world.table<Driver>()[&Driver::pace][world.row_of<Driver>(*car)];
    pace = std::max(pace * world.random(*car, "car.pace").between(0.95_x, 1_x), 0.05_x);
    return {};
}

// Every berth of the map that no body stands in.
std::vector<LaneSpot> free_berths(const World& world, const Body& car) {
    const Map& map = world.map();
    const RoadGuide& guide = world.cache<RoadGuide>();
    const Metres berth = berth_length(world, car);
    Neighbours neighbours;
    neighbours.rebuild(world);
    std::vector<LaneSpot> spots;
    for (const Index<Lane> lane : guide.streets()) {
        for (int32_t i = 0; i < berths_on(map.lanes[lane], berth); ++i) {
            const LaneSpot spot = berth_on(lane, i, berth);
            const Place place = guide.place_at(map, spot);
            bool free = true;
            neighbours.for_each(Box::around(place.at, berth + 3_m), place.level, [&](const Neighbour& other) {
                free = free && !crowds(place, car, world.table<Body>().get(other.slot));
            });
            if (free) spots.push_back(spot);
        }
    }
    return spots;
}

}  // namespace

bool player_could_see_car(const World& world, Point at, Level level) {
    constexpr Metres sight = 100_m;
    const Columns<const Player> players = world.table<Player>();
    for (uint32_t row = 0; row < players.size(); ++row) {
        const EntityId player = players[&Player::entity][row];
        if (!world.has<Body>(player)) continue;
        const Body eye = world.get<Body>(player);
        if (eye.level == level && within(eye.position, at, sight) &&
            !wall_between(world.map(), eye.position, at, level))
            return true;
    }
    return false;
}

Status place_vehicle(Spawning& spawning) {
    constexpr int attempts = 256;
    World& world = spawning.world;
    if (spawning.placed || world.cache<RoadGuide>().streets().empty()) return {};
    Random random = world.random(spawning.entity, "car.place");
    const LaneSpot spot =
        draw_free_berth(world, world.get<Body>(spawning.entity), spawning.entity, random, attempts, false);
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
        if (Status added = add_crowd_car(world, blueprint, spots[first + random.below(end - first)]); !added)
            return added;
    }
    return {};
}

void keep_fleet(World& world) {
    constexpr int attempts = 8;
    if (world.tick() % world.ticks(0.2_s) != 0) return;
    const Columns<const Driver> drivers = world.table<Driver>();
    const bool* in_crowd = drivers[&Driver::in_crowd];
    if (std::count(in_crowd, in_crowd + drivers.size(), true) >= world.single<Population>().cars) return;
    const Result<Index<Prefab>> prefab = built_in_prefab(world, "car");
    if (!prefab) return;
    Blueprint blueprint(world, *prefab);
    Random random = world.random({}, "car.newcomer");
    const LaneSpot spot = draw_free_berth(world, blueprint.get<Body>(), {}, random, attempts, true);
    // A full world takes no newcomer, and that is nobody's mistake.
    if (spot.lane) static_cast<void>(add_crowd_car(world, blueprint, spot));
}

}  // namespace borough
