#include "sim/mechanics/vehicle_collisions.hpp"

#include "sim/mechanics/contacts.hpp"
#include "sim/mechanics/health.hpp"
#include "sim/mechanics/missiles.hpp"
#include "sim/mechanics/seats.hpp"
#include "sim/mechanics/standing_bodies.hpp"
#include "sim/mechanics/vehicles.hpp"

namespace borough {
namespace {

constexpr std::string_view crash_as_weapon = "crash";
constexpr Seconds stunned_time = 3_s;

// For as long as they go on meeting, two have had their crash.
constexpr Seconds parting_time = 0.3_s;

struct CollisionPairs {
    std::vector<std::pair<Slot, Slot>> pairs;
};

// `blow` is the change in the car's speed, and `to_blame` the car that came on faster.
void suffer_crash(World& world, EntityId car, Speed blow, Point at, EntityId to_blame) {
    const Columns<Vehicle> vehicles = world.table<Vehicle>();
    const uint32_t row = vehicles.row_of(car.slot);
    const Vehicle vehicle = vehicles.get(row);
    const Ratio share = blow / vehicle.wrecked_at;
    if (vehicle.wrecked_at < 100_mps) vehicles[&Vehicle::damage][row] = min(vehicle.damage + share * share, 1_x);
    if (vehicle.in_traffic) vehicles[&Vehicle::stunned_until][row] = world.after(stunned_time);

    const HarmTuning tuning = world.single<HarmTuning>();
    const Ratio excess = (blow - tuning.crash_hurts) / 1_mps;
    const Ratio damage = min(tuning.crash_damage * excess * excess, 16000_x);
    if (excess <= 0_x || damage == 0_x) return;
    embody_motorist(world, car);
    const EntityId driver = driver_in(world, to_blame);
    for_each_rider(world, car, [&](EntityId rider, const Rider&) {
        hurt(world, driver ? driver : to_blame, {rider, WeaponName::of(crash_as_weapon), damage, at});
    });
}

void crash_into_wall(World& world, const WallCrash& crash) {
    const EntityId car = world.id_of(crash.vehicle);
    const Point at = world.get<Body>(car).position;
    const Speed speed = min(crash.speed, 100_mps);
    Tick& parted_at = world.table<Vehicle>()[&Vehicle::leaves_wall_at][world.row_of<Vehicle>(car)];
    if (world.tick() < std::exchange(parted_at, world.after(parting_time))) return;
    world.emit(Act::of(Crash{{}, speed}, car, at));
    suffer_crash(world, car, speed, at, car);
}

// True if it was the last that the car met, and only just now.
bool meets_again(World& world, EntityId car, EntityId other) {
    const uint32_t row = world.row_of<Vehicle>(car);
    if (row == no_row) return false;
    const Columns<Vehicle> vehicles = world.table<Vehicle>();
    const bool is_same = std::exchange(vehicles[&Vehicle::met][row], other) == other;
    return world.tick() < std::exchange(vehicles[&Vehicle::leaves_it_at][row], world.after(parting_time)) && is_same;
}

// Gives the change in its speed.
Speed store_collider(World& world, Slot slot, const Collider& collider) {
    if (collider.is_fixed) return {};
    const Columns<Vehicle> vehicles = world.table<Vehicle>();
    const uint32_t row = vehicles.row_of(slot);
    const Velocity before = world.table<Body>()[&Body::velocity][slot];
    set_motion(world.table<Body>(), slot, collider.motion);
    vehicles[&Vehicle::speed][row] = min(length(collider.motion.velocity), 100_mps);
    vehicles[&Vehicle::skidding][row] = collider.skid.active;
    vehicles[&Vehicle::spin][row] = collider.skid.spin;
    return length(collider.motion.velocity - before);
}

void collide_pair(World& world, Slot first_slot, Slot second_slot) {
    Collider first = collider_of(world, first_slot);
    Collider second = collider_of(world, second_slot);
    const std::optional<Collision> collision = collide(first, second, world.map(), world.dt());
    if (!collision) return;
    const Speed first_blow = store_collider(world, first_slot, first);
    const Speed second_blow = store_collider(world, second_slot, second);
    if (collision->closing < least_crash_speed) return;
    const EntityId one = world.id_of(first_slot);
    const EntityId other = world.id_of(second_slot);
    const bool one_meets_again = meets_again(world, one, other);
    if (meets_again(world, other, one) || one_meets_again) return;
    const EntityId by = collision->is_by_first || second.is_fixed ? one : other;
    world.emit(Act::of(Crash{by == one ? other : one, collision->closing}, by, collision->at));
    suffer_crash(world, one, first_blow, collision->at, by);
    if (!second.is_fixed) suffer_crash(world, other, second_blow, collision->at, by);
}

bool is_under_control_in_traffic(Columns<const Vehicle> vehicles, uint32_t row) {
    return row != no_row && vehicles[&Vehicle::in_traffic][row] && !vehicles[&Vehicle::skidding][row];
}

// Traffic is found by the cars that are not part of it. It stops for all else, unless it has to brake as hard as it
// can.
bool may_collide(Columns<const Vehicle> vehicles, uint32_t row) {
    if (!is_under_control_in_traffic(vehicles, row)) return !vehicles[&Vehicle::settled][row];
    return vehicles[&Vehicle::speed][row] > 0_mps && vehicles[&Vehicle::brake][row] == 1_x;
}

// Of two cars, the one in the lower slot comes first.
void find_pairs(const World& world, uint32_t row, std::vector<std::pair<Slot, Slot>>& pairs) {
    const Columns<const Vehicle> vehicles = world.table<Vehicle>();
    const Columns<const Body> bodies = world.table<Body>();
    const Slot slot = vehicles.slot_of(row);
    if (bodies[&Body::kind][slot] != BodyKind::driven) return;
    const Point at = bodies[&Body::position][slot];
    const Metres reach = bodies[&Body::half_length][slot] + max_body_radius + 100_mps * world.dt();
    const bool is_traffic = is_under_control_in_traffic(vehicles, row);
    // Two that were put down in each other stay so.
    const bool is_left = !vehicles[&Vehicle::skidding][row] &&
                         vehicles[&Vehicle::activity][row] != VehicleActivity::driving &&
                         is_at_rest(bodies[&Body::velocity][slot]);
    const auto consider = [&](Slot other) {
        if (other == slot || !bodies.has(other) || (is_left && is_at_rest(bodies[&Body::velocity][other]))) return;
        if (is_traffic && is_under_control_in_traffic(vehicles, vehicles.row_of(other))) return;
        if (!Seams(world.map()).let_touch(bodies, slot, other)) return;
        const bool comes_first = other < slot && bodies[&Body::kind][other] == BodyKind::driven && vehicles.has(other);
        pairs.push_back(comes_first ? std::pair(other, slot) : std::pair(slot, other));
    };
    const Box area = Box::around(at, reach);
    neighbours_of(world).for_each_vehicle(area, [&](const Neighbour& other) { consider(other.slot); });
    if (world.cache<StandingBodies>().is_ordinary_town()) return;
    neighbours_of(world).for_each(area, [&](const Neighbour& other) {
        if (other.kind != BodyKind::kinematic || other.is_character) return;
        if (!world.table<Platform>().has(other.slot) && !world.table<Missile>().has(other.slot)) consider(other.slot);
    });
}

}  // namespace

void collide_vehicles(World& world) {
    world.cache<WallCrashes>().for_each([&](const WallCrash& crash) { crash_into_wall(world, crash); });
    const Columns<const Vehicle> vehicles = world.table<Vehicle>();
    std::vector<std::pair<Slot, Slot>>& pairs = world.cache<CollisionPairs>().pairs;
    pairs.clear();
    for (uint32_t row = 0; row < vehicles.size(); ++row) {
        if (may_collide(vehicles, row)) find_pairs(world, row, pairs);
    }
    std::sort(pairs.begin(), pairs.end());
    pairs.erase(std::unique(pairs.begin(), pairs.end()), pairs.end());
    for (const auto& [first, second] : pairs) collide_pair(world, first, second);
}

}  // namespace borough
