#pragma once

// The people at the wheels of traffic: who they are, and what they do in danger.

#include "sim/city/mix.hpp"
#include "sim/city/traffic/car.hpp"
#include "sim/world/registry.hpp"

namespace borough {

// A motorist's seed picks from it what the motorist is, or would be as an entity. Empty in a world with no pedestrians
// or no traffic.
Mix motorist_mix(const World& world);

// For serial code, once a frightened driver has stopped: turns round, if there is room.
void turn_tail(Car& car, const Streets& streets);

void register_motorists(Registry& registry);

}  // namespace borough
