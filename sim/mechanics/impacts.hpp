#pragma once

// What a weapon does when it lands.

#include "sim/mechanics/weapons.hpp"

namespace borough {

struct Impact {
    Point at;
    bool stopped = false;  // short of the end of the line
    EntityId body;         // nobody for a wall
};

// The first wall or body on a straight line, leaving out two bodies, such as the shooter and the missile.
Impact trace_line(const World& world, Point from, Point to, Level level, Metres thickness, EntityId skipped,
                  EntityId also_skipped = {});

void strike(World& world, EntityId by, const Weapon& weapon, EntityId target, Point from);

// Loud. It hurts those whom no wall shelters, the less the further they are.
void burst(World& world, EntityId by, const Weapon& weapon, Point at, Level level);

}  // namespace borough
