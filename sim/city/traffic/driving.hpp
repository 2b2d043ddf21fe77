#pragma once

#include "sim/world/world.hpp"

namespace borough {

// The `drivers` system. Each driver decides ten times a second, on ticks that are spread by slot. What two drivers
// could both claim (a junction, a gap, the router's time) is settled afterwards, in order.
void drive_cars(World& world);

}  // namespace borough
