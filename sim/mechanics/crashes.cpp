#include "sim/mechanics/crashes.hpp"

#include "sim/mechanics/contacts.hpp"
#include "sim/mechanics/health.hpp"
#include "sim/mechanics/locomotion.hpp"
#include "sim/mechanics/seats.hpp"
#include "sim/mechanics/vehicle_collisions.hpp"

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
        const Ratio damage = max(tuning.car_damage * speed * speed, is_fatal ? points : 0_x);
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
    bodies[&Body::climb][victim.slot] = min(run_in.speed / 2, 3_mps);
    world.put(victim, Thrown{world.after(tuning.thrown)});
}

void settle_crashes(World& world) {
    world.cache<RunIns>().for_each([&](const RunIn& run_in) { run_over(world, run_in); });
    collide_vehicles(world);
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
    registry.act<Crash>();
    registry.system(Stage::decide, "thrown", fly_helplessly);
    registry.system(Stage::move, "crashes", settle_crashes);
}

}  // namespace borough
