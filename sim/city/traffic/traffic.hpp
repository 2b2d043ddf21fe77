#pragma once

#include "sim/world/registry.hpp"

namespace borough {

// Cars and their drivers. It needs the mechanics and the population to be registered.
void register_traffic(Registry& registry);

}  // namespace borough
