#pragma once

#include "sim/world/world.hpp"

namespace borough {

// The `bodies` system: moves every outdoor body that is not driven.
void move_bodies(World& world);

}  // namespace borough
