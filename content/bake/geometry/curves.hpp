#pragma once

// Curves that a car can follow.

#include "content/bake/geometry/polyline.hpp"

namespace borough::bake {

// One smooth bend, or an S. It may be tighter than a car can turn.
Line bend_between(LinePose from, LinePose to);

// The shortest way that is nowhere tighter than `radius` (Dubins's path). It swings out to turn round.
Line swing_between(LinePose from, LinePose to, double radius);

// Rounds each corner to `radius`, as far as the sides allow.
Line rounded(Line line, double radius);

// Evens out a line of closely spaced points, keeping two at each end.
Line relaxed(Line line, int passes);

struct Bend {
    double radius = HUGE_VAL;
    double along = 0;
};

// The tightest stretch that is about as long as a car's wheelbase.
Bend tightest_bend(const Line& line);
inline double tightest_radius(const Line& line) { return tightest_bend(line).radius; }

}  // namespace borough::bake
