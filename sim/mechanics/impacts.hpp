#pragma once

// What a weapon does when it lands.

#include "sim/mechanics/weapons.hpp"

namespace borough {

struct Impact {
    Point at;
    bool stopped = false;  // short of the end of the line
    EntityId body;         // nobody for a wall
};

struct Line {
    Point from;
    Point to;
    Level level = 0;
    Metres thickness;
    Seconds rewind;  // it meets bodies where they were this long ago
};

// The first wall, closed gate or body on a line, leaving out two bodies, such as the shooter and the missile.
Impact trace_line(const World& world, const Line& line, EntityId skipped, EntityId also_skipped = {});

// Gives a `rewound` act for each body that the line passed closely, up to `end`.
void show_rewound(World& world, const Line& line, Point end, EntityId shooter);

void strike(World& world, EntityId by, const Weapon& weapon, EntityId target, Point from);

// Loud. It hurts those whom no wall shelters, the less the further they are.
void burst(World& world, EntityId by, const Weapon& weapon, Point at, Level level);

}  // namespace borough
