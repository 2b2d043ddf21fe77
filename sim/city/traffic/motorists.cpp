#include "sim/city/traffic/motorists.hpp"

#include "sim/city/crowd.hpp"
#include "sim/city/dogs/dog.hpp"
#include "sim/city/pedestrians/pedestrian.hpp"
#include "sim/city/traffic/car_tasks.hpp"
#include "sim/city/traffic/manoeuvres.hpp"
#include "sim/mechanics/health.hpp"
#include "sim/mechanics/movement/seating.hpp"
#include "sim/mechanics/players.hpp"
#include "sim/mechanics/seats.hpp"
#include "sim/world/blueprint.hpp"

namespace borough {
namespace {

void make_motorist(World& world, MotoristWanted& wanted) {
    const Index<Prefab> prefab = motorist_mix(world).pick(wanted.seed);
    if (!prefab) return;
    Blueprint blueprint(world, prefab);
    Body body = blueprint.get<Body>();
    body.position = world.get<Body>(wanted.vehicle).position;
    body.level = world.get<Body>(wanted.vehicle).level;
    blueprint.put(body);
    blueprint.put(AppearanceSeed{wanted.seed});
    // In a world that is full, the seat is as good as empty.
    if (const Result<EntityId> made = blueprint.spawn(world, true)) wanted.made = *made;
}

bool is_near_a_player(const World& world, Point at) {
    constexpr Metres beyond_any_view = 250_m;
    const Columns<const Playable> players = world.table<Playable>();
    for (uint32_t row = 0; row < players.size(); ++row) {
        if (within(world.table<Body>()[&Body::position][players.slot_of(row)], at, beyond_any_view)) return true;
    }
    return false;
}

// A wreck, or one that has been taken from its driver.
bool is_abandoned_car(const World& world, EntityId car) {
    return world.has<Assignment>(car) && world.get<Assignment>(car).left_at != 0;
}

// Or every car would come to have an entity at its wheel. Nobody can tell, and it keeps its seed.
bool can_be_folded_away(const World& world, EntityId person) {
    const Commuter commuter = world.get<Commuter>(person);
    const bool is_hurt = world.get<Health>(person).points < Health{}.points;
    const bool owns_dog = world.find_table(schema_of<DogWalker>()) != nullptr && world.has<DogWalker>(person);
    return !commuter.is_known && !is_hurt && !owns_dog && world.tick() - commuter.since > world.ticks(20_s) &&
           !is_near_a_player(world, world.get<Body>(person).position);
}

void mind_motorist(World& world, EntityId person, EntityId car) {
    const bool is_abandoned = is_abandoned_car(world, car);
    if (condition_of(world.table<Health>(), person.slot) != Condition::awake) {
        if (!is_abandoned) take_out_of_traffic(world, car, "its driver is unconscious");
    } else if (is_abandoned) {
        if (get_out(world, person)) take_fright(world, person, world.get<Body>(car).position);
    } else if (world.has<Health>(person) && can_be_folded_away(world, person)) {
        const uint32_t seed =
            world.has<AppearanceSeed>(person) ? world.get<AppearanceSeed>(person).seed : usual_seed(person);
        world.destroy(person);
        seat_motorist(world.table<Vehicle>(), world.row_of<Vehicle>(car), seed);
    }
}

void mind_motorists(World& world) {
    const Columns<const Commuter> commuters = world.table<Commuter>();
    // Backward, as removing a row moves the last one.
    for (uint32_t row = commuters.size(); row-- > 0;) {
        const EntityId person = world.id_of(commuters.slot_of(row));
        if ((person.slot + world.tick()) % world.ticks(0.3_s) != 0) continue;
        const EntityId car = vehicle_of(world, person);
        if (vehicle_driven_by(world, person)) {
            mind_motorist(world, person, car);
        } else if (is_abandoned_car(world, car) && get_out(world, person)) {
            take_fright(world, person, world.get<Body>(car).position);
        }
    }
}

// Of a few streets, the one that is furthest from the danger for how near it is to the car.
Index<Lane> street_to_flee_to(const Car& car, Point danger, const Streets& streets) {
    constexpr int draws = 16;
    Random random = streets.world.random(car.id, "car.flight");
    const RoadAccess access = car.access(streets.map);
    std::pair<Metres, Index<Lane>> best{-world_limit, car.driver.goal};
    for (int i = 0; i < draws; ++i) {
        const Index<Lane> lane = streets.guide.draw_street(random);
        if (!lane || !access.admits(lane) || access.circuit_of(lane) != access.circuit_of(car.driver.lane)) continue;
        const Point at = streets.guide.end_of(lane);
        best = std::max(best, {distance(at, danger) - distance(at, car.place.at), lane});
    }
    return best.second;
}

void frighten_driver(World& world, EntityId id, Point danger, const Streets& streets) {
    if (!world.has<Driver>(id) || !world.has<Vehicle>(id)) return;
    Car car = car_at(streets, world.row_of<Driver>(id));
    Driver& driver = car.driver;
    if (car.assignment || !streets.map.lanes.has(driver.lane) || driver.manoeuvre == Manoeuvre::parking) return;
    if (driver.haste < car.tuning.flight / 2) {
        const Offset to_danger = danger - car.place.at;
        const Direction ahead = direction_of(car.place.facing);
        // It does not drive past the gun if it can stop short of it.
        const bool is_in_front = dot(ahead, to_danger) > max(abs(cross(ahead, to_danger)) * 2, car.speed * 1.5_s);
        driver.turns_tail = is_in_front && car.fit == nullptr && !is_turn(streets.map.lanes[driver.lane]) &&
                            place_to_turn(car, streets).lane;
        driver.goal = street_to_flee_to(car, danger, streets);
        driver.replan_at = world.tick();
    }
    driver.haste = car.tuning.flight;
    driver.seeks_place = {};
    driver.halt_lane = {};
    driver.halt_room = {};
    world.put(id, driver);
}

void notice_gunfire(World& world) {
    const auto is_alarming = [](const Act& act) { return act.as<Shot>() || act.as<Hit>(); };
    if (world.table<Driver>().size() == 0 || std::ranges::none_of(world.acts(), is_alarming)) return;
    const Streets streets(world);
    for (const Act& act : world.acts()) {
        const std::optional<Hit> hit = act.as<Hit>();
        if (hit && world.has<Commuter>(hit->target))
            frighten_driver(world, vehicle_of(world, hit->target), hit->from, streets);
        if (const std::optional<Shot> shot = act.as<Shot>(); !shot || !shot->loud) continue;
        streets.neighbours.for_each_vehicle(Box::around(act.at, streets.tuning.fright), [&](const Neighbour& car) {
            if (within(car.position, act.at, streets.tuning.fright))
                frighten_driver(world, world.id_of(car.slot), act.at, streets);
        });
    }
}

}  // namespace

Mix motorist_mix(const World& world) {
    return world.find_table(schema_of<Driver>()) != nullptr ? Districts(world).mix(MixGroup::pedestrians) : Mix{};
}

void turn_tail(Car& car, const Streets& streets) {
    car.driver.turns_tail = false;
    car.driver.manoeuvre = Manoeuvre::none;
    if (const LaneSpot spot = place_to_turn(car, streets); spot.lane) begin_turning(car, spot, streets);
}

void register_motorists(Registry& registry) {
    registry.act<Horn>();
    registry.on<MotoristWanted>(make_motorist);
    registry.on<CommuterAlighted>([](World& world, CommuterAlighted& event) { join_crowd(world, event.person); });
    registry.on<DriverLost>(
        [](World& world, DriverLost& event) { take_out_of_traffic(world, event.vehicle, "it has lost its driver"); });
    registry.system(Stage::decide, "motorists", mind_motorists);
    registry.system(Stage::react, "driver_frights", notice_gunfire);
}

}  // namespace borough
