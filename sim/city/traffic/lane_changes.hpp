#pragma once

// Leaving one's lane: for the lane that a turn starts from, or to get round a blockage.

#include "sim/city/traffic/hazards.hpp"

namespace borough {

// Plans change lane only where there is this much of it for each change.
inline constexpr Metres lane_change_run = 18_m;

// For serial code, when the car's lane does not lead to its route: moves over if there is a gap. At the last
// moment it takes a turn from the lane that it is in, since waiting for a gap could block the street.
void change_lane(Car& car, const Streets& streets, Occupancy& occupancy);

// Starts round the hazard if it is a blockage and the way is clear.
void consider_passing(Car& car, const Course& course, const Hazard& hazard, const Streets& streets);

// Keeps a passing car out for as long as there is no room to pull in, as beside a row of parked cars.
void prolong_passing(Car& car, const Course& course, const Streets& streets);

}  // namespace borough
