#pragma once

#include "sim/mechanics/vehicles.hpp"

namespace borough {

// What a vehicle's indicators show. It is worked out for clients, and is no part of the state.
Indicator indicator_of(const World& world, Slot vehicle);

}  // namespace borough
