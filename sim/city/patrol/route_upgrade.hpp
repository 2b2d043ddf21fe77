#pragma once

#include "sim/world/upgrade.hpp"

namespace borough {

// Takes the routes that the new scenario describes otherwise than the old one did. The rest stay as play has left
// them, and so do generated ones, which neither describes.
void take_routes(World& world, ContentArriving& content);

}  // namespace borough
