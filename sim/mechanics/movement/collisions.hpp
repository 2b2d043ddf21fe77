#pragma once

// Overlaps of circles and boxes, and the impulse with which a car meets another body.

#include <optional>

#include "sim/mechanics/movement/vehicle_motion.hpp"

namespace borough {

// An overlap between bodies that can both give way is undone no faster, so that a squeeze never looks like a jump.
inline constexpr Speed fastest_parting = 3_mps;

// The shortest move that takes a circle out of another, and zero if they do not overlap. `reach` is both their radii.
inline Offset way_out_of_circle(Offset apart, Metres reach) {
    if (length_squared(apart) >= squared(reach)) return {};
    if (apart == Offset{}) return {reach, 0_m};
    const Metres gap = length(apart);
    return direction_of(apart, gap) * (reach - gap);
}

// The same out of a box. `apart` is from the box's centre, and `half` is along and across its facing.
Offset way_out_of_box(Offset apart, Angle facing, Offset half, Metres radius);

struct Collider {
    Motion motion;
    Skid skid;
    bool is_box = true;
    Metres radius;  // half the width of a box
    Metres half_length;
    Ratio mass;
    bool is_fixed = false;  // no blow moves it

    friend bool operator==(const Collider&, const Collider&) = default;
};

// The shortest move that takes a car out of the other, and zero if they do not overlap.
Offset way_out_of_collider(const Collider& car, const Collider& other);

struct Collision {
    Point at;
    Speed closing;
    bool is_by_first = true;  // it came on faster than the second did
};

// After both have moved: parts them, and shares the blow by mass and point of impact. `car` is a box and is not fixed.
// Nothing if they did not meet in this tick.
std::optional<Collision> collide(Collider& car, Collider& other, const Map& map, Seconds dt);

}  // namespace borough
