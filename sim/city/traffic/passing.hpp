#pragma once

// Getting round a blockage, and going back when that fails.

#include "sim/city/traffic/hazards.hpp"

namespace borough {

inline constexpr Speed passing_speed = 6_mps;

// Starts round the hazard if it is a blockage and the way is clear. True if it is time to give the lane up instead.
bool consider_passing(Car& car, const Course& course, const Hazard& hazard, const Streets& streets);

// Keeps a passing car out for as long as there is no room to pull in, as beside a row of parked cars.
void prolong_passing(Car& car, const Course& course, const Streets& streets);

// Has a wedged car back up to its lane, with room to steer for another try. With no obstacle it backs a little.
void back_away_from(EntityId obstacle, Car& car, const Streets& streets);

}  // namespace borough
