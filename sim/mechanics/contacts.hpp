#pragma once

#include "sim/mechanics/neighbours.hpp"

namespace borough {

// How far each slot's body is pushed this tick by the bodies that it overlaps. Padded past the last slot.
struct Shoves {
    std::vector<Offset> by_slot;
};

// The `contacts` system.
void find_shoves(World& world);

// The shortest move that takes a circle out of a body, and zero if they do not overlap.
Offset way_out(const Body& body, Point centre, Metres radius);

}  // namespace borough
