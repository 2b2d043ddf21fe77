#pragma once

// The line that a pursuer means to drive: by road as far as that leads, and then over open ground.

#include "sim/city/traffic/pursuit.hpp"

namespace borough {

// Each leaves fewer than two points if there is no way.
void plan_way_to(Pursuer& pursuer, const Car& car, const Place& target, EntityId target_id, const Streets& streets);
void plan_way_to_road(Pursuer& pursuer, const Car& car, const Streets& streets);

}  // namespace borough
