#include "sim/mechanics/knockback.hpp"

#include "sim/mechanics/contacts.hpp"
#include "sim/mechanics/vehicles.hpp"

namespace borough {
namespace {

// base^exponent for a base from 0 to 1: the whole part by multiplying, and the fraction by square roots.
Ratio fading_power(Ratio base, Ratio exponent) {
    Ratio result = 1_x;
    for (; exponent >= 1_x; exponent -= 1_x) result = result * base;
    for (int32_t bit = fixed_one / 2; bit >= fixed_one / 256; bit /= 2) {
        base = sqrt(base);
        if ((exponent.raw & bit) != 0) result = result * base;
    }
    return result;
}

}  // namespace

void shove(World& world, EntityId entity, Velocity velocity) {
    const auto add_to = [velocity](Velocity& sum) { sum = clamp_length(sum + velocity, 99_mps); };
    if (velocity == Velocity{}) return;
    add_to(world.table<Body>()[&Body::velocity][entity.slot]);
    if (world.has<Vehicle>(entity)) world.table<Vehicle>()[&Vehicle::skidding][world.row_of<Vehicle>(entity)] = true;
    if (world.has<Knockback>(entity))
        add_to(world.table<Knockback>()[&Knockback::velocity][world.row_of<Knockback>(entity)]);
}

void set_knockback_aside(World& world) {
    const Columns<Knockback> knocks = world.table<Knockback>();
    std::vector<Offset>& shoves = world.cache<Shoves>().by_slot;
    for (uint32_t row = 0; row < knocks.size(); ++row) {
        const Knockback knock = knocks.get(row);
        if (knock.velocity == Velocity{}) continue;
        const Slot slot = knocks.slot_of(row);
        const Velocity faded =
            knock.velocity * fading_power(knock.retain, 60_x / static_cast<int32_t>(world.tick_rate()));
        Velocity& own = world.table<Body>()[&Body::velocity][slot];
        own = clamp_length(own - knock.velocity, 99_mps);
        shoves[slot] += (knock.velocity + faded) / 2 * world.dt();
        knocks[&Knockback::velocity][row] = length(faded) < velocity_snap ? Velocity{} : faded;
    }
}

void put_knockback_back(World& world) {
    const Columns<Knockback> knocks = world.table<Knockback>();
    for (uint32_t row = 0; row < knocks.size(); ++row) {
        Velocity& own = world.table<Body>()[&Body::velocity][knocks.slot_of(row)];
        own = clamp_length(own + knocks[&Knockback::velocity][row], 100_mps);
    }
}

}  // namespace borough
