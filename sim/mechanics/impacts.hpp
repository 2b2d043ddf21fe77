#pragma once

// What a weapon does when it lands.

#include "sim/mechanics/space.hpp"
#include "sim/mechanics/weapons.hpp"

namespace borough {

struct Body;

struct Impact {
    Point at;
    bool stopped = false;  // short of the end of the line
    EntityId body;         // nobody for a wall
    Metres elevation;      // this and the normal are zero on a flat map
    Normal normal;

    Point3 place() const { return {at, elevation}; }
};

struct Line {
    Point3 from;
    Point3 to;
    Level level = 0;  // on a flat map it keeps to this, and elevations do not count
    Metres thickness;
    Seconds rewind;       // it meets bodies where they were this long ago
    EntityId fired_from;  // a vehicle, which is not in its way
};

// Calls visit(id, body) for those that could be on the line up to `end`, as they were.
void for_each_near(const World& world, const Line& line, Point end, FunctionRef<void(EntityId, const Body&)> visit);

// The first solid, closed gate or body on a line, leaving out two bodies, such as the shooter and the missile.
Impact trace_line(const World& world, const Line& line, EntityId skipped, EntityId also_skipped = {});

// The same, but where it meets a vehicle it goes on to any rider whose seat is in line.
Impact trace_shot(World& world, Line line, EntityId shooter, EntityId missile = {});

// A little clear of what a line from `from` met, and so on this side of it.
Point3 short_of(const World& world, const Impact& impact, const Point3& from, Metres gap = 0.05_m);

// Gives a `rewound` act for each body that the line passed closely, up to `end`.
void show_rewound(World& world, const Line& line, const Point3& end, EntityId shooter);

void strike(World& world, EntityId by, const Weapon& weapon, EntityId target, Point from);

// Where something that lies on the ground bursts, so that a kerb or a bump is no shelter from it.
Point3 just_above(const World& world, const Point3& place);

// Loud. It hurts bodies the less, the further and the better sheltered they are.
void burst(World& world, EntityId by, const Weapon& weapon, const Point3& centre, Level level);

}  // namespace borough
