#pragma once

#include "sim/world/review.hpp"
#include "sim/world/world.hpp"

namespace borough {

// Warns of each point of the scenario's routes that cannot be reached.
void review_routes(World& world, SetUpReview& review);

}  // namespace borough
