#pragma once

#include "sim/city/traffic/hazards.hpp"

namespace borough {

// In a bend, a long vehicle's nose swings out and its side cuts in. This is for whatever either would touch.
Hazard mind_swing(const Car& car, const Course& course, Ratio steering, const Streets& streets);

}  // namespace borough
