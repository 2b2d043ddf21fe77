#pragma once

#include "sim/mechanics/neighbours.hpp"

namespace borough {

// How far each slot's body is pushed this tick by the bodies that it overlaps. Padded past the last slot.
struct Shoves {
    std::vector<Offset> by_slot;
};

// Characters step onto its body and ride along with it.
struct Platform {
    static constexpr std::string_view label = "platform";
    static constexpr auto fields() { return field_list(); }
};

// A character that a vehicle meets in this tick, and the vehicle's speed toward it.
struct RunIn {
    Slot vehicle;
    Slot character;
    Speed speed;
};
struct RunIns : Effects<RunIn> {};

// The `contacts` system, which finds both.
void find_shoves(World& world);

// The shortest move that takes a circle out of a body, and zero if they do not overlap.
Offset way_out(const Body& body, Point centre, Metres radius);

}  // namespace borough
