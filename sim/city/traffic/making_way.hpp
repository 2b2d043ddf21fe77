#pragma once

// What traffic does when an urgent car comes.

#include "sim/city/traffic/car.hpp"
#include "sim/city/traffic/following.hpp"

namespace borough {

// Steers aside if one is coming along the street, and gives the most that the car may accelerate meanwhile.
// `side` is from track_lane(). Nothing if there is none to make way for.
std::optional<Acceleration> make_way(Car& car, Metres side, const Streets& streets);

// Whether one is about to cross the junction of that turn.
bool is_barred_by_siren(const Car& car, Index<Lane> turn, const Streets& streets);

}  // namespace borough
