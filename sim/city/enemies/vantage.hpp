#pragma once

// Where an enemy can see its target from, and shoot at it.

#include "sim/mechanics/figures.hpp"
#include "sim/mechanics/locomotion.hpp"

namespace borough {

// Whether no solid, closed gate or standing body is between. A target that is an object does not hide itself.
bool has_line_of_fire(const World& world, const Locomotion& locomotion, const Figure& enemy, const Figure& target);

// The enemy at a place near it with a line of fire, as near to `range` from the target as may be. Failing that, at the
// target's own place. On a map with height the place may be on any floor.
Figure find_vantage(const World& world, const Locomotion& locomotion, const Figure& enemy, const Figure& target,
                    Metres range);

}  // namespace borough
