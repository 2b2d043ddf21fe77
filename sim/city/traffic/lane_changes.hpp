#pragma once

// Moving over to the lane that a turn starts from.

#include "sim/city/traffic/hazards.hpp"

namespace borough {

// Plans change lane only where there is this much of it for each change.
inline constexpr Metres lane_change_run = 18_m;

// For serial code, when the car's lane does not lead to its route: moves over if there is a gap. At the last
// moment it takes a turn from the lane that it is in, since waiting for a gap could block the street.
void change_lane(Car& car, const Streets& streets, Occupancy& occupancy);

}  // namespace borough
