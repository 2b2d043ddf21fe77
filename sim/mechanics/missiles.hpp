#pragma once

// Projectiles and thrown weapons.

#include "sim/mechanics/aiming.hpp"

namespace borough {

// A body in flight.
struct Missile {
    WeaponName weapon;
    EntityId by;
    Point last_position;
    Metres range_left;
    // The rest is for a map with height, where the body's level and height follow from this and not the other way.
    Metres elevation;
    bool is_thrown = false;
    Tick bursts_at = 0;  // 0 until a touch has lit its fuse

    static constexpr std::string_view label = "missile";
    static constexpr auto fields() {
        using T = Missile;
        return field_list(field("weapon", &T::weapon).working().traced_as("weapon"), field("by", &T::by).working(),
                          field("last_position", &T::last_position).working(),
                          field("range_left", &T::range_left).working(), field("elevation", &T::elevation).working(),
                          field("is_thrown", &T::is_thrown).working(), field("bursts_at", &T::bursts_at).working());
    }
};

void launch(World& world, const AttackOrder& order, const Figure& attacker, const Trajectory& trajectory);

// Once bodies have moved.
void fly_missiles(World& world);

}  // namespace borough
