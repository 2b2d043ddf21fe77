#pragma once

#include "sim/world/world.hpp"

namespace borough {

// A shove becomes a velocity of its own, which fades however the character moves meanwhile.
struct Knockback {
    Ratio retain = 0.9_x;  // each 1/60 s
    Velocity velocity;

    static constexpr std::string_view label = "knockback";
    static constexpr auto fields() {
        return field_list(field("retain", &Knockback::retain).range(0_x, 1_x),
                          field("velocity", &Knockback::velocity).working());
    }
};

// Adds to a body's velocity.
void shove(World& world, EntityId entity, Velocity velocity);

// The system that moves bodies runs between these two, so that an intent acts on the rest of the velocity alone.
void set_knockback_aside(World& world);
void put_knockback_back(World& world);

}  // namespace borough
