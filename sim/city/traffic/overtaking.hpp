#pragma once

// Getting past a vehicle that is slow, or a bus at its stop.

#include "sim/city/traffic/leaders.hpp"

namespace borough {

// Whether the leader holds the car up by being slow itself, and not because it is held up too.
bool is_worth_overtaking(const Car& car, const Leader& leader, const Streets& streets);

// For serial code: takes the lane beside, or else the oncoming one, if that is safe.
void overtake(Car& car, const Streets& streets, Occupancy& occupancy);

}  // namespace borough
