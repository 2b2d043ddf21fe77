#pragma once

#include "sim/mechanics/health.hpp"
#include "sim/world/named_rows.hpp"

namespace borough {

inline constexpr Metres missile_radius = 0.15_m;

// `thrown` flies to where it was aimed, and bursts there or at whatever it meets. With height, it bounces first.
enum class WeaponDelivery : uint8_t { instant, projectile, thrown, melee };
constexpr auto choices(WeaponDelivery) { return names("instant", "projectile", "thrown", "melee"); }

struct Weapon {
    WeaponName name;
    WeaponDelivery delivery = WeaponDelivery::instant;
    Metres range = 30_m;
    Ratio damage;
    bool loud = false;
    Seconds sleep;
    Speed speed = 10_mps;      // in flight
    Metres blast;              // the radius of a burst, over which damage falls to nothing
    Speed strength;            // the shove that it gives
    Seconds interval = 0.5_s;  // between a player's shots
    bool carried = true;       // by players who have no arsenal
    Seconds fuse = 1.5_s;      // with height: from a thrown weapon's first touch to its burst
    uint16_t issue = 0;        // the rounds of it that every new arsenal starts with

    static constexpr std::string_view label = "weapon";
    static constexpr RowKey row_key{.field = "name", .is_keyword = true};
    static constexpr auto fields() {
        using T = Weapon;
        return field_list(field("name", &T::name).required(), field("delivery", &T::delivery),
                          field("range", &T::range).range(0.1_m, 500_m), field("damage", &T::damage).not_negative(),
                          field("loud", &T::loud), field("sleep", &T::sleep).not_negative(),
                          field("speed", &T::speed).range(1_mps, 100_mps), field("blast", &T::blast).range(0_m, 200_m),
                          field("strength", &T::strength).not_negative(),
                          field("interval", &T::interval).range(0_s, 3600_s), field("carried", &T::carried),
                          field("fuse", &T::fuse).range(0_s, 3600_s),
                          field("issue", &T::issue).highest_means("unlimited"));
    }
};

inline bool lands_at_once(const Weapon& weapon) {
    return weapon.delivery == WeaponDelivery::instant || weapon.delivery == WeaponDelivery::melee;
}

enum class AttackType : uint8_t { melee, ranged };
constexpr auto choices(AttackType) { return names("melee", "ranged"); }

struct Attack {
    AttackType type = AttackType::melee;
    EntityId target;

    static constexpr std::string_view label = "attack";
    static constexpr auto fields() {
        return field_list(field("type", &Attack::type).seen_by(Audience::everyone),
                          field("target", &Attack::target).seen_by(Audience::everyone));
    }
};

// An act for each body near the line of a shot that was judged by the past. It is at the place that the shooter saw.
struct Rewound {
    EntityId target;
    Point now;
    Seconds seconds;

    static constexpr std::string_view label = "rewound";
    static constexpr auto fields() {
        return field_list(field("target", &Rewound::target), field("now", &Rewound::now),
                          field("seconds", &Rewound::seconds));
    }
};

// For Registry::on(): a game's say in an attack that is about to be made.
struct Attacking {
    EntityId by;
    const Weapon& weapon;
    EntityId target;  // nobody if it is aimed
    Status verdict;

    static constexpr std::string_view label = "attacking";
};

// Where a player points a weapon.
struct Aim {
    Angle direction;
    Metres distance;  // of a throw
    Seconds rewind;
    std::optional<Angle> pitch;  // with none, a shot finds the height of whatever is in line
    bool has_distance = true;    // or else `distance` is the weapon's range
};

inline NamedRows<Weapon> weapons_of(const World& world) { return {world, NameKind::weapon}; }

// By keyword. Built-in code gives the full_name() of its own.
Result<Weapon> find_weapon(const World& world, std::string_view name);

// Why the entity cannot use the weapon now, if it cannot.
Status can_attack(const World& world, EntityId attacker, const Weapon& weapon);

// The attack input, for serial code before Stage::react. The `attacks` system carries it out once bodies have moved.
void order_attack(World& world, EntityId attacker, const Weapon& weapon, EntityId target);
void order_attack(World& world, EntityId attacker, const Weapon& weapon, const Aim& aim);

// The weapons, the systems that fire them, and `fire`, `hit`, `gunshot` and `blast`.
void register_weapons(Registry& registry);

}  // namespace borough
