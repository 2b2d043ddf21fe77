#pragma once

// Driving toward the map's edge. Cars of the crowd leave there, and all others keep away from it.

#include "sim/city/traffic/car.hpp"

namespace borough {

// Whether somebody would miss it: it is not of the crowd, or has a task, or carries somebody.
bool must_stay(const World& world, EntityId car);

// Whether the car is bound to lanes from which it can come back to this one.
bool keeps_to_circuit(const Car& car, Index<Lane> lane, const Streets& streets);

// Whether going from one lane to the other would take it off the circuit that it keeps to.
bool would_stray(const Car& car, Index<Lane> from, Index<Lane> to, const Streets& streets);

// Sends a car that has come to an exit off the map, or round the loop, or stops it at the end. Needs a full route.
void mind_the_edge(Car& car, const Streets& streets);

}  // namespace borough
