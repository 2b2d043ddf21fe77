#pragma once

// The parked cars of the population: who gets a place, and who is driven off.

#include "sim/city/traffic/car.hpp"
#include "sim/world/registry.hpp"

namespace borough {

// Whether each of the map's places is promised to a car, or holds one.
std::vector<bool> places_taken(const World& world);

// Cars of the crowd that stand in a place with no driver.
uint32_t count_parked_cars(const World& world);

Status can_mix_park(const World& world);

// The component, the first parked cars, and the `parking` system.
void register_parked_cars(Registry& registry);

}  // namespace borough
