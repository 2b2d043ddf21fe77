#pragma once

// The ways in which an enemy attacks its target.

#include "sim/mechanics/weapons.hpp"

namespace borough {

struct Melee {
    Metres range = 1.5_m;
    Seconds interval = 1_s;
    Ratio damage = 10_x;
    Speed strength = 2_mps;
    Tick ready_at = 0;

    static constexpr std::string_view label = "melee";
    static constexpr auto fields() {
        using T = Melee;
        return field_list(field("range", &T::range).range(0_m, 50_m), field("interval", &T::interval).not_negative(),
                          field("damage", &T::damage).not_negative(), field("strength", &T::strength).not_negative(),
                          field("ready_at", &T::ready_at).working());
    }
};

struct Ranged {
    WeaponName weapon = WeaponName::of("fireball");
    Metres range = 11_m;
    Seconds interval = 1.5_s;
    Tick ready_at = 0;

    static constexpr std::string_view label = "ranged";
    static constexpr auto fields() {
        using T = Ranged;
        return field_list(field("weapon", &T::weapon), field("range", &T::range).range(0_m, 500_m),
                          field("interval", &T::interval).not_negative(), field("ready_at", &T::ready_at).working());
    }
};

struct AttackSwitch {
    Seconds min = 3_s;
    Seconds max = 10_s;
    AttackType mode = AttackType::melee;
    Tick flips_at = 0;  // 0 until its timer has started

    static constexpr std::string_view label = "attack_switch";
    static constexpr auto fields() {
        using T = AttackSwitch;
        return field_list(field("min", &T::min).not_negative(), field("max", &T::max).not_negative(),
                          field("mode", &T::mode).working().traced_as("attack_mode"),
                          field("flips_at", &T::flips_at).working());
    }
};

// These parts, and the prefabs `guard`, `fire_elemental` and `mage`.
void register_enemy_attacks(Registry& registry);

}  // namespace borough
