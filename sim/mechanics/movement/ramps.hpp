#pragma once

// Going from level to level in a straight line.

#include "sim/core/function_ref.hpp"
#include "sim/map/map.hpp"

namespace borough {

inline bool is_left(Point from, Point to, Point p) { return cross_wide(to - from, p - from) > 0; }

// Where the line from `from` to `to` meets that from a to b, given that they cross.
Point crossing_point(Point from, Point to, Point a, Point b);

// Calls visit(from, to, level) for each part of the line between ramps, in order, and gives the level at its end.
Level follow_ramps(const Map& map, Point from, Point to, Level level, FunctionRef<void(Point, Point, Level)> visit);

// The level after going straight from one place to another.
inline Level level_after(const Map& map, Point from, Point to, Level level) {
    return follow_ramps(map, from, to, level, {});
}

}  // namespace borough
