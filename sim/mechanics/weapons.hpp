#pragma once

#include "sim/mechanics/health.hpp"

namespace borough {

// `thrown` flies to where it was aimed, and bursts there or at whatever it meets.
enum class Delivery : uint8_t { instant, projectile, thrown, melee };
constexpr auto choices(Delivery) { return names("instant", "projectile", "thrown", "melee"); }

struct Weapon {
    WeaponName name;
    Delivery delivery = Delivery::instant;
    Metres range = 30_m;
    Ratio damage;
    bool loud = false;
    Seconds sleep;
    Speed speed = 10_mps;  // in flight
    Metres blast;          // the radius of a burst, over which damage falls to nothing
    Speed strength;        // the shove that it gives

    static constexpr std::string_view label = "weapon";
    static constexpr auto fields() {
        using T = Weapon;
        return field_list(field("name", &T::name).required(), field("delivery", &T::delivery),
                          field("range", &T::range).range(0.1_m, 500_m), field("damage", &T::damage).not_negative(),
                          field("loud", &T::loud), field("sleep", &T::sleep).not_negative(),
                          field("speed", &T::speed).range(1_mps, 100_mps), field("blast", &T::blast).range(0_m, 200_m),
                          field("strength", &T::strength).not_negative());
    }
};

enum class AttackType : uint8_t { melee, ranged };
constexpr auto choices(AttackType) { return names("melee", "ranged"); }

struct Attack {
    AttackType type = AttackType::melee;
    EntityId target;

    static constexpr std::string_view label = "attack";
    static constexpr auto fields() {
        return field_list(field("type", &Attack::type), field("target", &Attack::target));
    }
};

// By keyword.
Result<Weapon> find_weapon(const World& world, std::string_view name);

// The attack input, for serial code before Stage::react. The `attacks` system carries it out once bodies have moved.
void order_attack(World& world, EntityId attacker, const Weapon& weapon, EntityId target);

// The weapons, the systems that fire them, and `fire`, `hit`, `gunshot` and `blast`.
void register_weapons(Registry& registry);

}  // namespace borough
