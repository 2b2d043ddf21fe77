#pragma once

#include "sim/world/upgrade.hpp"

namespace borough {

// Clients choose a weapon by its row, so each keeps the one that it has. That of a weapon which has gone stays empty
// until a later upgrade.
void take_weapons(World& world, ContentArriving& content);

}  // namespace borough
