#pragma once

#include "sim/mechanics/body.hpp"

namespace borough {

// Circles up to this size find their own contacts. Boxes and larger circles do the finding for both sides.
inline constexpr Metres small_radius = 0.35_m;

// A body as it was at the start of the tick.
struct Neighbour {
    Point position;
    Velocity velocity;
    Slot slot;
    Metres radius;
    Level level;
    BodyKind kind;
    Shape shape;
    bool is_character;
};

inline bool is_small(const Neighbour& body) { return body.shape == Shape::circle && body.radius <= small_radius; }

}  // namespace borough
