#pragma once

#include "sim/world/registry.hpp"
#include "sim/world/world.hpp"

namespace borough {

// Cars and their drivers. It needs the mechanics and the population to be registered.
void register_traffic(Registry& registry);

// The `gridlock` system. It finds rings of cars that wait for each other and lets one of each bend the rules.
// A car of the crowd that still cannot move is removed at last, where no player sees it.
void break_gridlock(World& world);

}  // namespace borough
