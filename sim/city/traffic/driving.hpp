#pragma once

#include "sim/world/world.hpp"

namespace borough {

// The `drivers` system. Each driver decides ten times a second, on ticks that are spread by slot.
void drive_cars(World& world);

}  // namespace borough
