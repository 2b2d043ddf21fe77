#pragma once

// Moving over to the lane that a turn starts from.

#include "sim/city/traffic/hazards.hpp"

namespace borough {

// Plans change lane only where there is this much of it for each change.
inline constexpr Metres lane_change_run = 18_m;

// For serial code, when the car's lane does not lead to its route: moves over if there is a gap. At the last
// moment it takes a turn from the lane that it is in, since waiting for a gap could block the street.
void change_lane(Car& car, const Streets& streets, Occupancy& occupancy);

// For a long vehicle that fits no turn from its lane: how far it may go before it must wait to get into another.
std::optional<Metres> room_left_to_change(const Car& car, const Map& map);

// Whether change_lane() has anything to do.
bool wants_other_lane(const Car& car, const Map& map);

// For serial code. False if there is no gap.
bool move_to_lane(Car& car, Index<Lane> beside, const Streets& streets, Occupancy& occupancy);

}  // namespace borough
