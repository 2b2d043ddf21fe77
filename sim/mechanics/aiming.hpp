#pragma once

// Where an attack goes.

#include "sim/mechanics/figures.hpp"
#include "sim/mechanics/impacts.hpp"

namespace borough {

struct AttackOrder {
    EntityId attacker;
    Weapon weapon;
    EntityId target;  // nobody if it is aimed
    Aim aim;
};

struct Trajectory {
    Direction3 along;  // from the attacker's eye
    Point3 mark;       // what it is aimed at; for a throw, the ground where it should come to rest
};

Trajectory trajectory_of(const World& world, const AttackOrder& order, const Figure& attacker);

// Whether it is a throw that goes along the pitch as hard as it can, and has no place to land.
bool is_free_throw(const World& world, const AttackOrder& order);

// The first body that a swing along the line meets. On a map with height it finds its own way up or down.
Impact trace_swing(const World& world, const AttackOrder& order, const Figure& attacker, const Line& line);

}  // namespace borough
