#pragma once

#include "sim/core/geometry.hpp"

namespace borough {

// All that is within `rounding` of a rectangle. It can be a box, a circle or a wall, and stays one as it is grown.
struct RoundedBox {
    Point from;  // the ends of the rectangle's centre line
    Point to;
    Direction along{1_x, 0_x};
    Metres half_width;
    Metres rounding;

    static RoundedBox round_segment(Point from, Point to, Metres rounding) {
        return {from, to, direction_of(to - from), 0_m, rounding};
    }

    RoundedBox grown(Metres by) const { return {from, to, along, half_width, rounding + by}; }
    Box bounds() const { return Box::spanning(from, to, half_width + rounding); }
    // How far it reaches in a direction, as dot_wide() of a place with that direction.
    int64_t support(Direction way) const;
    // Whether a circle that goes straight from a to b touches it.
    bool touches(Point a, Point b, Metres radius) const;

    friend bool operator==(const RoundedBox&, const RoundedBox&) = default;
};

inline bool boxes_overlap(const Box& a, const Box& b) {
    return a.low.x <= b.high.x && b.low.x <= a.high.x && a.low.y <= b.high.y && b.low.y <= a.high.y;
}

inline Box box_round_both(const Box& a, const Box& b) {
    return {Box::spanning(a.low, b.low).low, Box::spanning(a.high, b.high).high};
}

}  // namespace borough
