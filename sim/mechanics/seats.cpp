#include "sim/mechanics/seats.hpp"

#include <bitset>
#include <map>

#include "sim/map/elevation.hpp"
#include "sim/mechanics/contacts.hpp"
#include "sim/mechanics/crashes.hpp"
#include "sim/mechanics/health.hpp"
#include "sim/mechanics/interactions.hpp"
#include "sim/mechanics/locomotion.hpp"
#include "sim/mechanics/movement/seating.hpp"
#include "sim/mechanics/movement/walls.hpp"
#include "sim/mechanics/placing.hpp"
#include "sim/mechanics/vehicles.hpp"
#include "sim/world/upgrade.hpp"

namespace borough {
namespace {

constexpr Speed stopped_speed = 0.5_mps;

bool is_taken(const World& world, Point at, Level level, Metres radius) {
    const Columns<const Body> bodies = world.table<Body>();
    const Columns<const Vehicle> vehicles = world.table<Vehicle>();
    // Not by the grid, as a command may come before this tick's is made.
    for (uint32_t row = 0; row < vehicles.size(); ++row) {
        const Slot slot = vehicles.slot_of(row);
        if (!within(bodies[&Body::position][slot], at, max_body_radius * 2)) continue;
        const Body other = bodies.get(slot);
        if (way_out(other, at, radius) != Offset{} && Seams(world.map()).join(at, level, other.position, other.level))
            return true;
    }
    return false;
}

// By a door, the one on the kerb's side first unless another is nearer to `toward`, and else behind or in front.
std::optional<Place> place_beside(const World& world, const Body& car, Metres radius,
                                  std::optional<Point> toward = {}) {
    const Map& map = world.map();
    const Direction ahead = direction_of(car.facing);
    const Offset left = left_of(ahead) * (car.radius + radius + 0.15_m);
    const bool is_left = toward ? cross_wide(ahead, *toward - car.position) > 0 : map.facts.drive_on == Side::left;
    const Offset door = is_left ? left : -left;
    const Offset front = ahead * (car.half_length + radius + 0.15_m);
    for (const Offset way : {door, -door, -front, front}) {
        const Point at = car.position + way;
        const Level level = level_after(map, car.position, at, car.level);
        const bool has_footing = map.bounds().contains(at) && has_ground(map, at, level);
        if (has_footing && way_is_clear(map, car.position, at, car.level, radius) &&
            !is_taken(world, at, level, radius))
            return Place{at, level, car.facing};
    }
    return std::nullopt;
}

void set_wheel(World& world, EntityId vehicle, AtTheWheel who) {
    world.table<Vehicle>()[&Vehicle::wheel][world.row_of<Vehicle>(vehicle)] = who;
}

void take_seat(World& world, EntityId person, const Rider& rider) {
    world.put(person, rider);
    if (rider.seat == Seat::driver) set_wheel(world, rider.vehicle, AtTheWheel::rider);
    const Columns<Body> bodies = world.table<Body>();
    bodies[&Body::indoors][person.slot] = true;
    set_motion(bodies, person.slot, motion_of(bodies, rider.vehicle.slot));
}

void lose_driver(World& world, EntityId vehicle) {
    DriverLost lost{vehicle};
    world.registry().consult(world, lost);
}

void leave_seat(World& world, EntityId person, const Place& place) {
    if (world.has<Commuter>(person)) {
        world.table<Commuter>().untyped().detach(person.slot);
        CommuterAlighted alighted{person};
        world.registry().consult(world, alighted);
    }
    if (const EntityId vehicle = vehicle_driven_by(world, person)) {
        set_wheel(world, vehicle, AtTheWheel::nobody);
        // Its controls lapse at once, or it would be given a motorist.
        world.table<Vehicle>()[&Vehicle::unattended][world.row_of<Vehicle>(vehicle)] = controls_hold;
    }
    world.table<Rider>().untyped().detach(person.slot);
    world.table<Body>()[&Body::indoors][person.slot] = false;
    put_at(world, person, place);
}

Status drag_out(World& world, EntityId person, EntityId rider) {
    const EntityId vehicle = vehicle_of(world, rider);
    const Point from = world.get<Body>(person).position;
    const std::optional<Place> place =
        place_beside(world, world.get<Body>(vehicle), world.get<Body>(rider).radius, from);
    if (!place) return Error{"there is no room to get out"};
    leave_seat(world, rider, *place);
    world.put(rider, Thrown{world.after(world.single<HarmTuning>().thrown)});
    world.emit(Act::of(PullOut{rider, vehicle}, person, from));
    return {};
}

uint8_t first_free_place(const World& world, EntityId vehicle) {
    std::bitset<UINT8_MAX + 1> taken;
    for_each_rider(world, vehicle, [&](EntityId, const Rider& rider) { taken.set(rider.seat_number()); });
    uint8_t place = 1;
    while (place < UINT8_MAX && taken[place]) ++place;
    return place;
}

struct PullOutOrder {
    EntityId entity;
    EntityId target;

    static constexpr std::string_view label = "pull_out";
    static constexpr auto fields() {
        return field_list(field("entity", &PullOutOrder::entity).required(),
                          field("target", &PullOutOrder::target).required());
    }
};

Status order_pull_out(World& world, const PullOutOrder& command) {
    return pull_out(world, command.entity, command.target);
}

// Before rules 5, passengers had no places of their own, and a car did not know that it had a driver.
void give_passengers_places(World& world, Upgrading& upgrading) {
    if (version_in(upgrading.old_rules, "borough") >= 5) return;
    const Columns<Rider> riders = world.table<Rider>();
    std::map<EntityId, uint8_t> taken;
    for (uint32_t row = 0; row < riders.size(); ++row) {
        if (const EntityId driven = vehicle_driven_by(world, world.id_of(riders.slot_of(row))))
            set_wheel(world, driven, AtTheWheel::rider);
        if (riders[&Rider::seat][row] == Seat::passenger)
            riders[&Rider::place][row] = ++taken[riders[&Rider::vehicle][row]];
    }
}

void hold_riders(World& world) {
    const Columns<Rider> riders = world.table<Rider>();
    Claims& claims = world.cache<Claims>();
    for (uint32_t row = 0; row < riders.size(); ++row) claims.take(riders.slot_of(row));
}

void carry_riders(World& world) {
    const Columns<Rider> riders = world.table<Rider>();
    const Columns<Body> bodies = world.table<Body>();
    // Backward, as removing a row moves the last one.
    for (uint32_t row = riders.size(); row-- > 0;) {
        const EntityId person = world.id_of(riders.slot_of(row));
        const EntityId vehicle = vehicle_of(world, person);
        if (vehicle) set_motion(bodies, person.slot, motion_of(bodies, vehicle.slot));
        if (vehicle && is_living(world, person)) continue;
        if (!vehicle && world.has<Commuter>(person)) {
            world.destroy(person);
            continue;
        }
        const EntityId driven = vehicle_driven_by(world, person);
        throw_out(world, person);
        if (driven) lose_driver(world, driven);
    }
}

}  // namespace

EntityId vehicle_of(const World& world, EntityId person) {
    const EntityId vehicle = world.has<Rider>(person) ? world.get<Rider>(person).vehicle : EntityId{};
    return world.has<Vehicle>(vehicle) ? vehicle : EntityId{};
}

EntityId vehicle_driven_by(const World& world, EntityId person) {
    const EntityId vehicle = vehicle_of(world, person);
    return vehicle && world.get<Rider>(person).seat == Seat::driver ? vehicle : EntityId{};
}

EntityId driver_in(const World& world, EntityId vehicle) {
    const Columns<const Rider> riders = world.table<Rider>();
    for (uint32_t row = 0; row < riders.size(); ++row) {
        if (riders[&Rider::vehicle][row] == vehicle && riders[&Rider::seat][row] == Seat::driver)
            return world.id_of(riders.slot_of(row));
    }
    return {};
}

uint32_t riders_in(const World& world, EntityId vehicle) {
    const Columns<const Rider> riders = world.table<Rider>();
    const EntityId* vehicles = riders[&Rider::vehicle];
    return static_cast<uint32_t>(std::count(vehicles, vehicles + riders.size(), vehicle));
}

bool carries_somebody(const World& world, EntityId vehicle) {
    if (world.table<Rider>().size() <= world.table<Commuter>().size()) return false;
    bool found = false;
    for_each_rider(world, vehicle, [&](EntityId rider, const Rider&) { found = found || !world.has<Commuter>(rider); });
    return found;
}

EntityId embody_motorist(World& world, EntityId vehicle) {
    if (!world.has<Vehicle>(vehicle)) return {};
    const Vehicle own = world.get<Vehicle>(vehicle);
    if (own.wheel != AtTheWheel::motorist) return driver_in(world, vehicle);
    MotoristWanted wanted{vehicle, own.motorist_seed};
    world.registry().consult(world, wanted);
    if (!wanted.made) return {};
    take_seat(world, wanted.made, {vehicle, Seat::driver});
    world.put(wanted.made, Commuter{.since = world.tick()});
    return wanted.made;
}

void for_each_rider(const World& world, EntityId vehicle, FunctionRef<void(EntityId, const Rider&)> visit) {
    const Columns<const Rider> riders = world.table<Rider>();
    for (uint32_t row = 0; row < riders.size(); ++row) {
        if (riders[&Rider::vehicle][row] == vehicle) visit(world.id_of(riders.slot_of(row)), riders.get(row));
    }
}

Point seat_position(const World& world, const Rider& rider, const Body& vehicle) {
    const Side side = world.map().facts.drive_on;
    return world_box.nearest(
        vehicle.position + seat_offset(rider.seat_number(), vehicle.facing, vehicle.half_length, vehicle.radius, side));
}

bool is_stopped(const World& world, EntityId vehicle) {
    return length_squared(world.get<Body>(vehicle).velocity) < squared(stopped_speed);
}

bool is_at_hand(const World& world, EntityId person, EntityId vehicle) {
    const Body body = world.get<Body>(person);
    const Body car = world.get<Body>(vehicle);
    if (body.indoors || !within(body.position, car.position, max_body_radius * 4)) return false;
    if (way_out(car, body.position, world.single<InteractionTuning>().reach) == Offset{}) return false;
    const bool is_level_with_it = Seams(world.map()).let_touch(world.table<Body>(), person.slot, vehicle.slot);
    return is_level_with_it && !Barriers(world).stand_between(body.position, car.position, body.level);
}

Status has_free_seat(const World& world, EntityId vehicle, Seat seat) {
    const EntityId driver = driver_in(world, vehicle);
    // A commuter is pulled out to make room.
    if (seat == Seat::driver)
        return driver && !world.has<Commuter>(driver) ? Error{"somebody is at the wheel"} : Status{};
    const uint32_t passengers = riders_in(world, vehicle) - (driver ? 1 : 0);
    return passengers < world.get<Vehicle>(vehicle).passengers ? Status{} : Error{"the car is full"};
}

Status get_in(World& world, EntityId person, EntityId vehicle, Seat seat) {
    if (Status able = can_act(world, person); !able) return able;
    if (!world.has<Vehicle>(vehicle) || vehicle == person) return Error{"the target is not a car"};
    if (!is_at_hand(world, person, vehicle)) return Error{"the car is out of reach"};
    if (!is_stopped(world, vehicle)) return Error{"the car is moving"};
    if (Status room = has_free_seat(world, vehicle, seat); !room) return room;
    if (const EntityId driver = seat == Seat::driver ? embody_motorist(world, vehicle) : EntityId{}) {
        if (Status ousted = drag_out(world, person, driver); !ousted) return ousted;
    }
    take_seat(world, person, {vehicle, seat, first_free_place(world, vehicle)});
    return {};
}

Status get_out(World& world, EntityId person, std::optional<Point> toward) {
    const EntityId vehicle = vehicle_of(world, person);
    if (!vehicle) return Error{"the entity is not in a car"};
    if (!is_stopped(world, vehicle)) return Error{"the car is moving"};
    const std::optional<Place> place =
        place_beside(world, world.get<Body>(vehicle), world.get<Body>(person).radius, toward);
    if (!place) return Error{"there is no room to get out"};
    leave_seat(world, person, *place);
    return {};
}

Status pull_out(World& world, EntityId person, EntityId target) {
    if (Status able = can_act(world, person); !able) return able;
    const EntityId vehicle = world.has<Vehicle>(target) ? target : vehicle_of(world, target);
    if (!vehicle) return Error{"the target is neither a car nor in one"};
    if (!is_at_hand(world, person, vehicle)) return Error{"the car is out of reach"};
    if (!is_stopped(world, vehicle)) return Error{"the car is moving"};
    const EntityId rider = vehicle == target ? embody_motorist(world, vehicle) : target;
    if (!rider) return Error{"nobody is at the wheel"};
    const bool was_driving = bool{vehicle_driven_by(world, rider)};
    if (Status dragged = drag_out(world, person, rider); !dragged) return dragged;
    if (was_driving) lose_driver(world, vehicle);
    return {};
}

void throw_out(World& world, EntityId person) {
    if (!world.has<Rider>(person)) return;
    const Body body = world.get<Body>(person);
    const Place here{body.position, body.level, body.facing};
    const EntityId vehicle = vehicle_of(world, person);
    leave_seat(world, person,
               vehicle ? place_beside(world, world.get<Body>(vehicle), body.radius).value_or(here) : here);
}

void register_seats(Registry& registry) {
    registry.component<Commuter, Character>();
    registry.act<PullOut>();
    registry.on<Upgrading>(give_passengers_places);
    registry.command<PullOutOrder>(order_pull_out);
    registry.system(Stage::decide, "riders", hold_riders);
    registry.system(Stage::move, "seats", carry_riders);
}

}  // namespace borough
