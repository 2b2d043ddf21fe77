#pragma once

#include "sim/core/vector.hpp"

namespace borough {

struct Box {
    Point low;
    Point high;

    static constexpr Box around(Point centre, Metres reach) {
        return {centre - Offset{reach, reach}, centre + Offset{reach, reach}};
    }
    static constexpr Box spanning(Point a, Point b, Metres margin = {}) {
        return {lowest(a, b) - Offset{margin, margin}, highest(a, b) + Offset{margin, margin}};
    }
    constexpr bool contains(Point p) const { return p.x >= low.x && p.x <= high.x && p.y >= low.y && p.y <= high.y; }
    constexpr Point nearest(Point p) const { return lowest(highest(p, low), high); }

private:
    // On each axis. Through std::min, GCC would branch.
    static constexpr Point lowest(Point a, Point b) {
        return {{b.x.raw < a.x.raw ? b.x.raw : a.x.raw}, {b.y.raw < a.y.raw ? b.y.raw : a.y.raw}};
    }
    static constexpr Point highest(Point a, Point b) {
        return {{a.x.raw < b.x.raw ? b.x.raw : a.x.raw}, {a.y.raw < b.y.raw ? b.y.raw : a.y.raw}};
    }
};

inline constexpr Box world_box = Box::around({}, world_limit);

// The point that is `part` / `whole` of the way from a to b, for 0 <= part <= whole. Good to 1 part in 2^24.
Point between(Point a, Point b, int64_t part, int64_t whole);

Point nearest_on_segment(Point p, Point a, Point b);

// Exact. Touching counts, and segments that lie on one line never cross.
bool segments_cross(Point a, Point b, Point c, Point d);

}  // namespace borough
