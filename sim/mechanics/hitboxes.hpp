#pragma once

// Where a line meets a body.

#include "sim/mechanics/figures.hpp"

namespace borough {

// The distances along a line at which it goes into something and comes out again.
struct RaySpan {
    Metres enters = -Metres::max();
    Metres leaves = Metres::max();
};

// On a flat map: how far along the line it first touches the body.
std::optional<Metres> meeting_distance(const Body& body, Point from, Direction along, Metres reach, Metres thickness);

struct ThickRay {
    Point3 from;
    Direction3 along;
    Metres reach;
    Metres thickness;
};

// Through the body's outline as seen from above, at any elevation. None for a body that the ray starts in and leaves
// behind.
std::optional<RaySpan> span_over(const Body& body, const ThickRay& ray);

// On a map with height: how far along the ray it first touches the slot's body, which is an upright cylinder or box.
std::optional<Metres> meeting_distance(const World& world, Slot slot, const Body& body, const ThickRay& ray);

}  // namespace borough
