#include "sim/mechanics/falls.hpp"

#include "sim/mechanics/body.hpp"
#include "sim/mechanics/health.hpp"

namespace borough {

void hurt_the_fallen(World& world) {
    const FallTuning tuning = world.single<FallTuning>();
    world.cache<Landings>().for_each([&](const Landing& landing) {
        const Metres fallen = landing.speed * landing.speed / (gravity * 2);
        const Ratio damage = tuning.damage * ((fallen - tuning.harmless) / 1_m);
        if (damage <= 0_x) return;
        const EntityId victim = world.id_of(landing.slot);
        const Point at = world.table<Body>()[&Body::position][landing.slot];
        hurt(world, {}, {victim, WeaponName::of(fall_as_weapon), min(damage, 16000_x), at});
    });
}

}  // namespace borough
