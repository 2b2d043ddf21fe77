#pragma once

// Vehicles that meet each other, walls and fixed bodies.

#include "sim/world/world.hpp"

namespace borough {

// Its `by` is the car that came on faster.
struct Crash {
    EntityId target;  // nobody for a wall
    Speed speed;      // of closing

    static constexpr std::string_view label = "crash";
    static constexpr auto fields() {
        return field_list(field("target", &Crash::target).seen_by(Audience::everyone),
                          field("speed", &Crash::speed).seen_by(Audience::everyone));
    }
};

// After vehicles have moved.
void collide_vehicles(World& world);

}  // namespace borough
