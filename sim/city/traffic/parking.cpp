#include "sim/city/traffic/parking.hpp"

#include "sim/city/traffic/course.hpp"
#include "sim/city/traffic/fleet.hpp"
#include "sim/city/traffic/following.hpp"
#include "sim/city/traffic/manoeuvres.hpp"
#include "sim/city/traffic/parking_path.hpp"
#include "sim/world/blueprint.hpp"

namespace borough {
namespace {

constexpr Speed parking_speed = 2.2_mps;
constexpr Speed pulling_out_speed = 2.5_mps;

void set_stage(World& world, EntityId car, ParkingStage stage) {
    world.put(car, Parking{world.get<Parking>(car).place, stage});
}

void halt_beyond(Driver& driver, const ParkingPlace& place, const World& world) {
    const Place halt = world.cache<RoadGuide>().place_at(world.map(), {place.lane, place.along});
    driver.halt_lane = place.lane;
    driver.halt_along = place.along;
    driver.halt_room = clamp(dot(direction_of(halt.facing), halt.at - place.at), 0_m, 20_m) + 0.5_m;
}

void begin_on_path(World& world, Car& car, ParkingStage stage) {
    const ParkingPlace& place = world.map().parking_places[world.get<Parking>(car.id).place];
    join_lane(car.driver, world.map(), {place.lane, place.along});
    halt_beyond(car.driver, place, world);
    begin_manoeuvre(car.driver, Manoeuvre::parking, world.map());
    set_stage(world, car.id, stage);
}

void come_to_rest(World& world, Car& car) {
    car.driver.parked = true;
    car.driver.goal = {};
    join_lane(car.driver, world.map(), {});
    set_stage(world, car.id, ParkingStage::parked);
}

// Nobody is beside the place, and all who are coming can stop for the car in comfort.
bool has_gap_to_pull_out(const Car& car, const ParkingPlace& place, const Streets& streets) {
    Driver halted;
    halt_beyond(halted, place, streets.world);
    const Metres tail = place.along - halted.halt_room - car.chassis.half_length;
    bool is_free = true;
    streets.occupancy.for_each(place.lane, [&](const Occupant& other, const SeenCar& seen) {
        if (other.presence == Presence::waiting) return;
        const bool is_ahead = other.along - seen.half_length > place.along + car.chassis.half_length + 0.5_m;
        const Metres needed = braking_distance(seen.speed, 2_mps2) + seen.speed * 1_s + 0.5_m;
        is_free = is_free && (is_ahead || other.along + seen.half_length + needed < tail);
    });
    return is_free;
}

}  // namespace

bool is_vacant(const World& world, const ParkingPlace& place, EntityId but_for) {
    const Body room{.position = place.at,
                    .facing = place.facing,
                    .level = place.level,
                    .shape = Shape::box,
                    .radius = parking_half_width,
                    .half_length = parking_half_length};
    const Columns<const Body> bodies = world.table<Body>();
    bool found = false;
    neighbours_of(world).for_each(
        Box::around(place.at, parking_half_length + max_body_radius), place.level, [&](const Neighbour& other) {
            if (other.is_character || world.id_of(other.slot) == but_for || !bodies.has(other.slot)) return;
            found = found || gap_between(room, bodies.get(other.slot)) < 0.1_m;
        });
    return !found;
}

void make_for_place(World& world, EntityId car, Driver& driver, Index<ParkingPlace> place, Tick until) {
    world.put(car, Parking{place, ParkingStage::approaching, until});
    halt_beyond(driver, world.map().parking_places[place], world);
    driver.seeks_place = {};
    driver.at_ease = false;
    if (driver.lane == driver.halt_lane && driver.along < driver.halt_along) driver.cleared = 0;
}

void give_up_place(World& world, EntityId car, Driver& driver) {
    world.table<Parking>().untyped().detach(car.slot);
    driver.halt_lane = {};
    driver.halt_room = {};
    if (driver.manoeuvre == Manoeuvre::parking) driver.manoeuvre = Manoeuvre::none;
}

void begin_backing_in(World& world, Car& car) { begin_on_path(world, car, ParkingStage::reversing); }

void pull_out_of_place(World& world, Car& car, const Streets& streets) {
    const Index<ParkingPlace> place = world.get<Parking>(car.id).place;
    if (!streets.map.parking_places.has(place)) return give_up_place(world, car.id, car.driver);
    car.driver.stalled = {};
    if (!has_gap_to_pull_out(car, streets.map.parking_places[place], streets)) return;
    begin_on_path(world, car, ParkingStage::leaving);
    // Or another could take the same gap in this tick.
    world.cache<Occupancy>().add(car.driver.lane, car.row, car.driver.along - car.driver.halt_room, Presence::on,
                                 false);
}

void steer_by_parking_place(World& world, Car& car, const Streets& streets) {
    Driver& driver = car.driver;
    if (!world.has<Parking>(car.id) || !streets.map.parking_places.has(world.get<Parking>(car.id).place))
        return give_up_place(world, car.id, driver);
    const Parking parking = world.get<Parking>(car.id);
    const ParkingPlace& place = streets.map.parking_places[parking.place];
    const Place on_lane = streets.guide.place_at(streets.map, {place.lane, place.along});
    if (!within(car.place.at, place.at, driver.halt_room + 6_m)) return give_up_place(world, car.id, driver);
    const Gear gear = parking.stage == ParkingStage::reversing ? Gear::reverse : Gear::forward;
    const auto [left, steering] = ParkingPath(place, on_lane, car.chassis).guide(car.place, gear);
    if (gear == Gear::forward && left < 1.5_m) {
        driver.along = place.along - left;
        return give_up_place(world, car.id, driver);
    }

    const FreeRun run = free_run(car, {gear, steering}, streets);
    Controls controls = edge_along(car, {gear, steering}, run, streets);
    const Speed most = gear == Gear::forward ? pulling_out_speed : min(0.2_mps + left * 1.2_hz, parking_speed);
    if (car.speed > most) controls = {0_x, min((car.speed - most) * 8_hz / car.chassis.brakes, 1_x), steering};
    const bool has_arrived = gear == Gear::reverse && left < 0.05_m;
    set_controls(world.table<Vehicle>(), streets.vehicles.row_of(car.id.slot),
                 has_arrived ? Controls{.brake = 1_x} : controls);
    if (has_arrived && car.speed == 0_mps) return come_to_rest(world, car);

    ask_to_make_way(world, car, run, streets);
    count_wedged(car, run.hold == Hold::obstacle, streets);
    if (driver.wedged < wedged_limit) return;
    // It tries the other way. If that is shut too, it gets out as from any other fix.
    driver.wedged = {};
    if (++driver.attempts > 2) return give_up_place(world, car.id, driver);
    set_stage(world, car.id, gear == Gear::reverse ? ParkingStage::leaving : ParkingStage::reversing);
}

void lay_up(World& world, EntityId car) { world.table<Driver>().untyped().detach(car.slot); }

void recommission(World& world, EntityId car) {
    if (!world.has<Parking>(car) || world.has<Driver>(car)) return;
    Driver driver = Blueprint(world, world.table<SlotState>()[&SlotState::prefab][car.slot]).get<Driver>();
    driver.parked = true;
    enlist(driver, world, car);
    world.put(car, driver);
}

}  // namespace borough
