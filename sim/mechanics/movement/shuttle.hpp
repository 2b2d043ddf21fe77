#pragma once

#include "sim/core/angle.hpp"

namespace borough {

// A line that a body goes up and down.
struct Shuttle {
    Point centre;
    Angle angle;
    Metres distance;  // each way
    Speed speed;
    bool backward = false;

    Direction heading() const { return backward ? -direction_of(angle) : direction_of(angle); }
    bool has_reached_end(Point at) const { return dot(at - centre, heading()) >= distance; }

    // It keeps whatever speed the body has across the line.
    Velocity velocity_from(Velocity velocity) const {
        // Less than this is rounding. Dropping it makes the way back mirror the way out, so nothing drifts.
        constexpr Speed rounding_error{8};
        const Direction way = heading();
        if (abs(cross(way, velocity)) <= rounding_error + speed * 0.0001_x) return way * speed;
        return clamp_length(velocity + way * (speed - dot(velocity, way)), 100_mps);
    }

    friend bool operator==(const Shuttle&, const Shuttle&) = default;
};

}  // namespace borough
