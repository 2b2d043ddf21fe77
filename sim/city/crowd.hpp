#pragma once

#include "sim/city/population.hpp"
#include "sim/world/registry.hpp"

namespace borough {

Result<void, Problem> has_room_for_crowd(const World& world, const Population& wanted);

// Somebody who has come out of a car or a bus counts among the pedestrians from now on.
void join_crowd(World& world, EntityId person);

// Puts the population's people and dogs on the streets, and keeps them at their numbers.
void register_crowd(Registry& registry);

}  // namespace borough
