#include "sim/mechanics/crashes.hpp"

#include "sim/mechanics/contacts.hpp"
#include "sim/mechanics/health.hpp"
#include "sim/mechanics/locomotion.hpp"
#include "sim/mechanics/movement/walls.hpp"
#include "sim/mechanics/seats.hpp"
#include "sim/mechanics/vehicles.hpp"

namespace borough {
namespace {

void run_over(World& world, const RunIn& run_in) {
    const EntityId victim = world.id_of(run_in.character);
    const EntityId car = world.id_of(run_in.vehicle);
    const HarmTuning tuning = world.single<HarmTuning>();
    if (run_in.speed < tuning.car_hurts || world.has<Thrown>(victim)) return;
    const Body hitter = world.get<Body>(car);
    if (world.has<Health>(victim)) {
        const Ratio points = world.get<Health>(victim).points;
        const Ratio speed = run_in.speed / 1_mps;
        const bool is_fatal = world.has<Animal>(victim) && run_in.speed > tuning.car_kills_animals;
        const Ratio damage = std::max(tuning.car_damage * speed * speed, is_fatal ? points : 0_x);
        const EntityId driver = driver_in(world, car);
        const Hit hit{victim, WeaponName::of(car_as_weapon), damage, hitter.position};
        if (!hurt(world, driver ? driver : car, hit) || !is_living(world, victim)) return;
    }
    // Ahead and to the nearer side, so that the car does not meet it again.
    const Columns<Body> bodies = world.table<Body>();
    const Direction travel = direction_of(hitter.velocity);
    const bool is_to_the_left = cross_wide(travel, bodies[&Body::position][victim.slot] - hitter.position) >= 0;
    const Direction aside = is_to_the_left ? left_of(travel) : -left_of(travel);
    bodies[&Body::velocity][victim.slot] =
        clamp_length(travel * (run_in.speed * 1.2_x) + aside * (run_in.speed * 0.3_x + 3_mps), 99_mps);
    bodies[&Body::climb][victim.slot] = std::min(run_in.speed / 2, 3_mps);
    world.put(victim, Thrown{world.after(tuning.thrown)});
}

// The shortest move that takes one box out of another, and zero if they do not overlap.
Offset way_out_of_box(const Body& self, const Body& other) {
    const auto extent = [](const Body& box, Direction axis) {
        const Direction ahead = direction_of(box.facing);
        return box.half_length * abs(dot(ahead, axis)) + box.radius * abs(cross(ahead, axis));
    };
    Offset shortest;
    Metres least = Metres::max();
    for (const Angle angle : {self.facing, self.facing + 90_deg, other.facing, other.facing + 90_deg}) {
        const Direction axis = direction_of(angle);
        const Metres apart = dot(self.position - other.position, axis);
        const Metres depth = extent(self, axis) + extent(other, axis) - abs(apart);
        if (depth <= 0_m) return {};
        if (depth >= least) continue;
        least = depth;
        shortest = axis * (apart < 0_m ? -depth : depth);
    }
    return shortest;
}

// The two share the speed at which they met, by mass. A kinematic body takes none of it.
void bump(World& world, Slot self, Slot other) {
    const Columns<Body> bodies = world.table<Body>();
    const Body car = bodies.get(self);
    const Body struck = bodies.get(other);
    if (!within(car.position, struck.position, max_body_radius * 3)) return;
    const bool is_fixed = struck.kind == BodyKind::kinematic;
    const bool is_round = is_fixed && struck.shape == Shape::circle;
    const Offset out = is_round ? -way_out(car, struck.position, struck.radius) : way_out_of_box(car, struck);
    if (out == Offset{}) return;
    const Direction away = direction_of(out);
    const Speed closing = std::max(dot(struck.velocity - car.velocity, away), 0_mps);
    const Ratio own_share = is_fixed ? 1_x : (struck.mass / 2) / (car.mass / 2 + struck.mass / 2);
    Motion motion = motion_of(bodies, self);
    motion.velocity += away * (closing * own_share);
    slide(motion, out, car.radius, world.map());
    set_motion(bodies, self, motion);
    bodies[&Body::velocity][other] = clamp_length(struck.velocity - away * (closing * (1_x - own_share)), 99_mps);
}

// Traffic keeps its own distance, so only the others are checked.
void bump_vehicles(World& world) {
    const Columns<const Vehicle> vehicles = world.table<Vehicle>();
    const Columns<const Body> bodies = world.table<Body>();
    const Metres reach = max_body_radius + 100_mps * world.dt();
    for (uint32_t row = 0; row < vehicles.size(); ++row) {
        if (vehicles[&Vehicle::in_traffic][row] || vehicles[&Vehicle::speed][row] == 0_mps) continue;
        const Slot slot = vehicles.slot_of(row);
        if (bodies[&Body::kind][slot] != BodyKind::driven) continue;
        const Box area = Box::around(bodies[&Body::position][slot], reach + bodies[&Body::half_length][slot]);
        const auto shares_ground_with = [&](Point at, Level level) {
            return Seams(world.map()).join(bodies[&Body::position][slot], bodies[&Body::level][slot], at, level);
        };
        neighbours_of(world).for_each_vehicle(area, [&](const Neighbour& other) {
            if (other.slot != slot && shares_ground_with(other.position, other.level)) bump(world, slot, other.slot);
        });
        world.cache<StandingBodies>().for_each(area, [&](const StandingBody& other) {
            const bool is_fixed = bodies.has(other.slot) && bodies[&Body::kind][other.slot] == BodyKind::kinematic;
            if (is_fixed && shares_ground_with(bodies[&Body::position][other.slot], other.level))
                bump(world, slot, other.slot);
        });
    }
}

void settle_crashes(World& world) {
    world.cache<RunIns>().for_each([&](const RunIn& run_in) { run_over(world, run_in); });
    bump_vehicles(world);
}

void fly_helplessly(World& world) {
    constexpr Ratio kept_share = 0.7_x;
    const Columns<Thrown> thrown = world.table<Thrown>();
    const Locomotion locomotion(world);
    // Backward, as removing a row moves the last one.
    for (uint32_t row = thrown.size(); row-- > 0;) {
        const Slot slot = thrown.slot_of(row);
        if (world.tick() >= thrown[&Thrown::until][row]) {
            thrown.untyped().detach(slot);
            locomotion.stand(slot);
        } else if (locomotion.claims.take(slot)) {
            locomotion.end_journey(slot);
            locomotion.characters[&Character::wish][slot] = locomotion.bodies[&Body::velocity][slot] * kept_share;
        }
    }
}

}  // namespace

void register_crashes(Registry& registry) {
    registry.component<Thrown, Character>();
    registry.system(Stage::decide, "thrown", fly_helplessly);
    registry.system(Stage::move, "crashes", settle_crashes);
}

}  // namespace borough
