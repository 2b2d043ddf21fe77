#pragma once

// Where an enemy can see its target from, and shoot at it.

#include "sim/mechanics/locomotion.hpp"

namespace borough {

// Whether no wall, closed gate or standing body is between. A target that is an object does not hide itself.
bool has_line_of_fire(const Locomotion& locomotion, Point from, Level level, const Body& target);

// A place near the enemy with a line of fire, as near to `range` from the target as may be. Failing that, the
// target's own place.
Point find_vantage(const Map& map, const Locomotion& locomotion, const Body& enemy, const Body& target, Metres range);

}  // namespace borough
