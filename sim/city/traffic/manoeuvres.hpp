#pragma once

// Backing up and turning round. All of it is for serial code, since one car may ask another to make way.

#include "sim/city/traffic/swept_path.hpp"

namespace borough {

// A driver gives a move up when `wedged` reaches this.
inline constexpr Seconds wedged_limit = 12_s;

// Time at a standstill counts for more against something that will never move.
void count_wedged(Car& car, bool is_hopeless, const Streets& streets);

// Drops any pass and any clearance that it has not begun to use.
void begin_manoeuvre(Driver& driver, Manoeuvre manoeuvre, const Map& map);

// Has the car that ends the run back up, if that would take it out of the way.
void ask_to_make_way(World& world, const Car& car, const FreeRun& run, const Streets& streets);

// One decision of a car that is `backing` or `backing_out`. `side` is from track_lane().
Controls back_up(World& world, Car& car, Metres side, const Streets& streets);

// The place in the oncoming lane where the car could turn round. With no lane if there is none, or no room.
// It scans every lane.
LaneSpot place_to_turn(const Car& car, const Streets& streets);

// From a standstill, to the oncoming lane or to one beside its own.
void begin_turning(Car& car, LaneSpot spot, const Streets& streets);

// One decision of a car that is `turning`, `turning_back` or `moving_over`.
Controls turn_into_lane(World& world, Car& car, Metres side, const Streets& streets);

}  // namespace borough
