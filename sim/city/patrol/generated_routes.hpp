#pragma once

#include "sim/core/result.hpp"

namespace borough {

class World;

// Adds `population.patrollers` guards, each with a beat of its own along the pavements, or round a square of open
// ground on a map that has none.
Status add_generated_patrols(World& world);

}  // namespace borough
