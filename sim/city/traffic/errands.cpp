#include "sim/city/traffic/errands.hpp"

#include "sim/city/pedestrians/pedestrian.hpp"
#include "sim/city/population.hpp"
#include "sim/city/tasks.hpp"
#include "sim/city/traffic/parking.hpp"
#include "sim/mechanics/health.hpp"
#include "sim/mechanics/movement/walls.hpp"
#include "sim/mechanics/seats.hpp"

namespace borough {
namespace {

constexpr Metres errand_reach = 30_m;
constexpr Seconds longest_wait_for_bus = 120_s;

bool is_free_for_errand(const World& world, EntityId person) {
    if (!world.has<Pedestrian>(person) || !world.has<CrowdMember>(person) || world.has<Navigator>(person)) return false;
    return world.get<CrowdMember>(person).role == CrowdRole::pedestrian && !world.has<Errand>(person) &&
           world.get<Pedestrian>(person).activity == TripStage::walk && !world.cache<Claims>().taken(person.slot);
}

// Only somebody on the same side of the street, who need not go round by a crossing.
bool send_somebody(World& world, const Place& to, const Errand& errand) {
    const Map& map = world.map();
    std::pair<int64_t, EntityId> nearest{INT64_MAX, {}};
    neighbours_of(world).for_each(Box::around(to.at, errand_reach), to.level, [&](const Neighbour& other) {
        const std::pair candidate(length_squared(other.position - to.at), world.id_of(other.slot));
        if (candidate >= nearest || !is_free_for_errand(world, candidate.second)) return;
        const bool is_on_this_side = abs(cross(direction_of(to.facing), other.position - to.at)) < 5_m;
        if (is_on_this_side && !wall_between(map, other.position, to.at, to.level)) nearest = candidate;
    });
    if (!nearest.second) return false;
    world.put(nearest.second, errand);
    world.put(nearest.second, Navigator{});
    return true;
}

void end_errand(World& world, Slot slot) {
    world.table<Errand>().untyped().detach(slot);
    // One who has been given a task meanwhile needs its navigator.
    if (!world.cache<Claims>().taken(slot)) Locomotion(world).stand(slot);
    if (!world.table<Task>().has(slot)) world.table<Navigator>().untyped().detach(slot);
}

// These two give false once the errand is over.
bool go_to_vehicle(World& world, const Locomotion& locomotion, EntityId person, const Errand& errand, Speed pace) {
    const bool is_fetched =
        !errand.stop && is_in_parking_place(world, errand.vehicle) && !world.has<Driver>(errand.vehicle);
    if (!world.has<Vehicle>(errand.vehicle) || (!errand.stop && !is_fetched)) return false;
    if (!is_at_hand(world, person, errand.vehicle)) {
        const Body car = world.get<Body>(errand.vehicle);
        return locomotion.travel(person.slot, {car.position, car.level, car.radius + 0.6_m, pace}) != Journey::failed;
    }
    if (!get_in(world, person, errand.vehicle, is_fetched ? Seat::driver : Seat::passenger)) return false;
    world.put(person, Commuter{.since = world.tick()});
    world.table<CrowdMember>().untyped().detach(person.slot);
    if (is_fetched) drive_off(world, errand.vehicle);
    return false;
}

// Each has a spot of its own along the kerb.
bool wait_at_stop(World& world, const Locomotion& locomotion, EntityId person, const Errand& errand, Speed pace) {
    if (!world.map().bus_stops.has(errand.stop)) return false;
    const BusStop& stop = world.map().bus_stops[errand.stop];
    const Place halt = world.cache<RoadGuide>().place_at(world.map(), {stop.lane, stop.along});
    const Point spot = stop.at + direction_of(halt.facing) * (0.8_m * (static_cast<int32_t>(person.slot % 7) - 3));
    const Journey journey =
        locomotion.travel(person.slot, {world.map().bounds().nearest(spot), stop.level, 0.6_m, pace});
    const bool waits = journey == Journey::arrived;
    if (waits) locomotion.face(person.slot, halt.at);
    world.table<Errand>()[&Errand::activity][world.row_of<Errand>(person)] =
        waits ? ErrandStage::wait : ErrandStage::walk;
    return journey != Journey::failed;
}

void run_errands(World& world) {
    const Columns<Errand> errands = world.table<Errand>();
    if (errands.size() == 0) return;
    const Locomotion locomotion(world);
    // Backward, as removing a row moves the last one.
    for (uint32_t row = errands.size(); row-- > 0;) {
        const EntityId person = world.id_of(errands.slot_of(row));
        const Errand errand = errands.get(row);
        bool goes_on =
            world.tick() < errand.until && world.has<Pedestrian>(person) && locomotion.claims.take(person.slot);
        if (goes_on && (person.slot + world.tick()) % decision_ticks(world) == 0) {
            const Speed pace = world.single<PersonTuning>().walk * world.get<Pedestrian>(person).pace;
            goes_on = (errand.vehicle ? go_to_vehicle : wait_at_stop)(world, locomotion, person, errand, pace);
        }
        if (!goes_on) end_errand(world, person.slot);
    }
}

}  // namespace

bool send_somebody_to_car(World& world, EntityId car, Tick until) {
    const ParkingPlace& place = world.map().parking_places[world.get<Parking>(car).place];
    const Place lane = world.cache<RoadGuide>().place_at(world.map(), {place.lane, place.along});
    return send_somebody(world, {place.at, place.level, lane.facing}, {.vehicle = car, .until = until});
}

bool send_somebody_to_stop(World& world, Index<BusStop> index) {
    const BusStop& stop = world.map().bus_stops[index];
    const Place lane = world.cache<RoadGuide>().place_at(world.map(), {stop.lane, stop.along});
    return send_somebody(world, {stop.at, stop.level, lane.facing},
                         {.stop = index, .until = world.after(longest_wait_for_bus)});
}

void drive_off(World& world, EntityId car) {
    recommission(world, car);
    world.table<Driver>()[&Driver::parked][world.row_of<Driver>(car)] = false;
}

void register_errands(Registry& registry) {
    registry.component<Errand, Character>();
    registry.system(Stage::decide, "errands", run_errands);
}

}  // namespace borough
