#include "sim/city/traffic/fleet.hpp"

#include "sim/city/mix.hpp"
#include "sim/city/population.hpp"
#include "sim/city/traffic/car_tasks.hpp"
#include "sim/city/traffic/course.hpp"
#include "sim/city/traffic/edge.hpp"
#include "sim/city/traffic/following.hpp"
#include "sim/city/traffic/parked_cars.hpp"
#include "sim/city/traffic/parking.hpp"
#include "sim/mechanics/movement/walls.hpp"
#include "sim/mechanics/players.hpp"
#include "sim/mechanics/seats.hpp"
#include "sim/world/prefabs.hpp"
#include "sim/world/review.hpp"

namespace borough {
namespace {

constexpr Seconds fleet_census = 0.2_s;

RoadAccess access_of_car(const World& world, EntityId car) {
    const Driver driver = world.has<Driver>(car) ? world.get<Driver>(car) : Driver{};
    const RoadFit* fit = world.cache<RoadFits>().of(world, world.get<Body>(car), driver.bus_lanes);
    const bool is_bound = fit != nullptr && !driver.ignores_size && !fit->streets().lanes.empty();
    return {world.map(), is_bound ? fit : nullptr, driver.bus_lanes};
}

Status add_crowd_car(World& world, const Blueprint& blueprint, Arrival arrival) {
    const Result<EntityId> car = add_car(world, blueprint, arrival);
    if (!car) return car.error();
    Driver driver = world.get<Driver>(*car);
    enlist(driver, world, *car);
    world.put(*car, driver);
    return {};
}

bool fits_a_street(const World& world, Index<Prefab> prefab) {
    const RoadFit* fit = access_of(world, Blueprint(world, prefab)).fit;
    return fit == nullptr || !fit->streets().lanes.empty();
}

// The share of one that fits nowhere goes to the others.
Mix mix_on_streets(const World& world, Mix mix) {
    std::erase_if(mix.shares, [&](const MixShare& share) { return !fits_a_street(world, share.prefab); });
    return mix;
}

// The one of which there are fewest for its weight.
Index<Prefab> scarcest_of(const World& world, const Mix& mix) {
    if (mix.shares.size() < 2) return mix.pick(0);
    const Columns<const Driver> drivers = world.table<Driver>();
    const Index<Prefab>* prefabs = world.table<SlotState>()[&SlotState::prefab];
    std::vector<int64_t> counts(world.table<Prefab>().size());
    for (uint32_t row = 0; row < drivers.size(); ++row) {
        const uint32_t prefab = prefabs[drivers.slot_of(row)].value;
        if (drivers[&Driver::in_crowd][row] && prefab < counts.size()) ++counts[prefab];
    }
    const auto plenty = [&](const MixShare& share) {
        return ((counts[share.prefab.value] * 2 + 1) << 32) / share.weight;
    };
    return std::ranges::min(mix.shares, {}, plenty).prefab;
}

// Negative for a surplus. A few cars more or less may be parked than are meant to be, and those count.
int64_t cars_lacking(const World& world) {
    const Population wanted = world.single<Population>();
    const Columns<const Driver> drivers = world.table<Driver>();
    const bool* in_crowd = drivers[&Driver::in_crowd];
    const int64_t lacking = int64_t{wanted.cars} - std::count(in_crowd, in_crowd + drivers.size(), true);
    if (lacking == 0 || wanted.parked_cars == 0) return lacking;
    const int64_t in_all = lacking + wanted.parked_cars - count_parked_cars(world);
    const int64_t slack = 2 + wanted.cars / 16;
    return std::clamp(in_all, lacking > 0 ? std::max<int64_t>(lacking - slack, 0) : lacking,
                      lacking > 0 ? lacking : std::min<int64_t>(lacking + slack, 0));
}

// At an entrance if one is free, and else anywhere out of sight.
void add_newcomer_car(World& world, Random& random) {
    const Index<Prefab> prefab = scarcest_of(world, mix_on_streets(world, Districts(world).mix(MixGroup::cars)));
    if (!prefab) return;
    const Blueprint blueprint(world, prefab);
    const Body body = blueprint.get<Body>();
    const RoadAccess access = access_of(world, blueprint);
    Arrival arrival = draw_arrival(world, body, access, {}, random);
    if (!arrival.spot.lane) arrival.spot = draw_free_berth(world, body, access, {}, random, BerthNeed::unseen);
    // A full world takes no newcomer, and that is nobody's mistake.
    if (arrival.spot.lane) static_cast<void>(add_crowd_car(world, blueprint, arrival));
}

// A car of the crowd that nobody would miss or see go. Nobody if the one in that row is not.
EntityId spare_car(const World& world, uint32_t row) {
    const EntityId car = world.id_of(world.table<Driver>().slot_of(row));
    if (must_stay(world, car) || world.has<Parking>(car)) return {};
    const Body body = world.get<Body>(car);
    return player_could_see_car(world, body.position, body.level) ? EntityId{} : car;
}

// Cars drive in and out of regions, so one that is unseen may become what the mix is where it now is.
void suit_to_district(World& world, EntityId car, const Districts& districts, Random& random) {
    const Point at = world.get<Body>(car).position;
    const Index<Prefab> own = world.table<SlotState>()[&SlotState::prefab][car.slot];
    const Mix& mix = districts.mix_at(MixGroup::cars, at);
    if (districts.local_mix(MixGroup::cars, at) == nullptr && mix.weight_of(own) > 0) return;
    const Index<Prefab> prefab = mix.pick(random.next());
    const Driver driver = world.get<Driver>(car);
    if (!prefab || prefab == own || !world.map().lanes.has(driver.lane) || driver.cleared > 0 || driver.pass_left > 0_m)
        return;
    const Blueprint blueprint(world, prefab);
    const Body body = blueprint.get<Body>();
    const Speed speed = world.get<Vehicle>(car).speed;
    const Metres ahead = world.map().lanes[driver.lane].length - driver.along - body.half_length;
    const bool is_clear_of_junctions = driver.along > body.half_length && ahead > braking_distance(speed, 2_mps2);
    const LaneSpot spot{driver.lane, driver.along};
    if (!is_clear_of_junctions || !access_of(world, blueprint).admits(spot.lane) ||
        !is_free_berth(world, spot, body, car))
        return;
    world.destroy(car);
    static_cast<void>(add_crowd_car(world, blueprint, {spot, speed}));
}

void take_fleet_census(World& world) {
    // One that is not of the mix is looked at every two seconds, and the others every ten.
    constexpr uint32_t censuses_in_round = 10;
    constexpr uint32_t censuses_in_long_round = 50;
    Random random = world.random({}, "car.newcomer");
    const int64_t lacking = cars_lacking(world);
    for (int64_t i = 0; i < std::min(lacking, 1 + lacking / 64); ++i) add_newcomer_car(world, random);
    for (int64_t i = 0; i < std::min(-lacking, 1 - lacking / 32); ++i) {
        if (const EntityId car = spare_car(world, random.below(world.table<Driver>().size()))) world.destroy(car);
    }
    const Districts districts(world);
    const uint32_t turn = world.tick() / world.ticks(fleet_census) % censuses_in_long_round;
    for (uint32_t row = turn % censuses_in_round; row < world.table<Driver>().size(); row += censuses_in_round) {
        const Index<Prefab> prefab = world.table<SlotState>()[&SlotState::prefab][world.table<Driver>().slot_of(row)];
        const bool belongs = districts.mix(MixGroup::cars).weight_of(prefab) > 0;
        if (belongs && (!districts.has_local_mixes() || row % censuses_in_long_round != turn)) continue;
        if (const EntityId car = spare_car(world, row)) suit_to_district(world, car, districts, random);
    }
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
    const Arrival arrival = draw_arrival(world, world.get<Body>(car), access_of_car(world, car), car, random);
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
            Random random = world.random(car, "car.newcomer");
            world.destroy(car);
            if (cars_lacking(world) > 0) add_newcomer_car(world, random);
        } else if (world.map().lanes[lane].next.count == 1 && length(body.velocity) < standing_speed) {
            bring_round(world, car);
        }
    }
}

Error lack_of_room(const World& world, uint32_t count, const std::string& room) {
    return {"population.cars is " + std::to_string(count) + ", but the map has " +
            (world.map().lanes.empty() ? "no streets" : room)};
}

Status add_first_of(World& world, Index<Prefab> prefab, uint32_t count, bool is_alone, Random& random) {
    const Blueprint blueprint(world, prefab);
    const std::vector<LaneSpot> spots = free_berths(world, blueprint.get<Body>(), access_of(world, blueprint));
    if (spots.size() < count) {
        const std::string which =
            " of the " + std::to_string(count) + " that are " + in_quotes(prefabs_of(world).name(prefab.value));
        return lack_of_room(world, world.single<Population>().cars,
                            "room for " + std::to_string(spots.size()) + (is_alone ? "" : which));
    }
    std::vector<Point> places;
    places.reserve(spots.size());
    for (const LaneSpot spot : spots) places.push_back(world.cache<RoadGuide>().place_at(world.map(), spot).at);
    for (const size_t chosen : Densities(world).spread(places, count, random)) {
        if (Status added = add_crowd_car(world, blueprint, {spots[chosen]}); !added) return added;
    }
    return {};
}

// The longest first, as they have the least choice.
Status add_first_cars(World& world) {
    const uint32_t wanted = world.single<Population>().cars;
    if (wanted == 0) return {};
    const Districts districts(world);
    Mix mix = mix_on_streets(world, districts.mix(MixGroup::cars));
    if (mix.shares.empty()) return lack_of_room(world, wanted, "no streets that a car of the mix fits");
    std::ranges::stable_sort(mix.shares, std::greater<>(), [&](const MixShare& share) {
        return Blueprint(world, share.prefab).get<Body>().half_length;
    });
    Random random = world.random({}, "car.first");
    int64_t weight = 0;
    uint32_t placed = 0;
    for (const MixShare& share : mix.shares) {
        weight += share.weight;
        const auto so_far = static_cast<uint32_t>(divide_rounded(weight * wanted, mix.total()));
        const uint32_t count = so_far - std::exchange(placed, so_far);
        if (Status added = add_first_of(world, share.prefab, count, mix.shares.size() == 1, random); !added)
            return added;
    }
    for (uint32_t row = world.table<Driver>().size(); districts.has_local_mixes() && row-- > 0;) {
        if (const EntityId car = spare_car(world, row)) suit_to_district(world, car, districts, random);
    }
    return {};
}

void review_car_mix(World& world, SetUpReview& review) {
    const auto is_mix = [](const Command& command) { return command.name == full_name(NameKind::command, "mix"); };
    const auto command = std::ranges::find_if(review.setup.commands, is_mix);
    if (command == review.setup.commands.end() || world.single<Population>().cars == 0) return;
    const Districts districts(world);
    for (const MixShare& share : districts.mix(MixGroup::cars).shares) {
        if (fits_a_street(world, share.prefab)) continue;
        const std::string_view name = prefabs_of(world).name(share.prefab.value);
        review.warnings.push_back({static_cast<size_t>(command - review.setup.commands.begin()),
                                   "the prefab " + in_quotes(name) +
                                       " fits no ring of this map's streets, so the other cars take its share"});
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
    World& world = spawning.world;
    if (spawning.placed || world.cache<RoadGuide>().streets().empty()) return {};
    Random random = world.random(spawning.entity, "car.place");
    const Body body = world.get<Body>(spawning.entity);
    const RoadAccess access = access_of_car(world, spawning.entity);
    LaneSpot spot = draw_free_berth(world, body, access, spawning.entity, random, BerthNeed::on_circuit);
    if (!spot.lane) spot = draw_free_berth(world, body, access, spawning.entity, random, BerthNeed::any);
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

RoadAccess access_of(const World& world, const Blueprint& blueprint) {
    const Driver driver = blueprint.get<Driver>();
    const RoadFit* fit =
        driver.ignores_size ? nullptr : world.cache<RoadFits>().of(world, blueprint.get<Body>(), driver.bus_lanes);
    return {world.map(), fit, driver.bus_lanes};
}

Result<EntityId> add_car(World& world, Blueprint blueprint, Arrival arrival) {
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
    blueprint.put(driver);
    Vehicle vehicle = blueprint.get<Vehicle>();
    vehicle.speed = speed;
    blueprint.put(vehicle);
    return blueprint.spawn(world, true);
}

void enlist(Driver& driver, const World& world, EntityId car) {
    driver.in_crowd = true;
    driver.pace = max(driver.pace * world.random(car, "car.pace").between(0.95_x, 1_x), 0.05_x);
}

Status has_room_for_cars(const World& world, uint32_t count) {
    if (count == 0) return {};
    const Mix mix = mix_on_streets(world, Districts(world).mix(MixGroup::cars));
    int64_t needed = 0;
    for (const MixShare& share : mix.shares)
        needed += berth_length(world, Blueprint(world, share.prefab).get<Body>()).raw *
                  (share.weight * 1024 / mix.total()) / 1024;
    int64_t room = 0;
    for (const Index<Lane> lane : world.cache<RoadGuide>().streets())
        room += needed > 0 ? world.map().lanes[lane].length.raw / needed : 0;
    return count <= room ? Status{} : lack_of_room(world, count, "room for " + std::to_string(room));
}

void register_fleet(Registry& registry) {
    registry.on_set_up(add_first_cars, "population.cars");
    registry.on<SetUpReview>(review_car_mix);
    registry.system(Stage::upkeep, "fleet", [](World& world) {
        if (world.table<Driver>().size() > 0) let_cars_leave(world);
        const bool has_any = world.table<Driver>().size() > 0 || world.single<Population>().cars > 0;
        if (has_any && world.tick() % world.ticks(fleet_census) == 0) take_fleet_census(world);
    });
}

}  // namespace borough
