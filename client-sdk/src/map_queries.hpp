#pragma once

// A game's questions about the map's shape. Any floats are safe to pass.

#include <optional>

#include "borough/scenery.hpp"
#include "sim/map/map.hpp"

namespace borough::sdk {

std::optional<float> ground_elevation_on(const Map& map, Position3 place);
std::optional<SolidHit> cast_ray_on(const Map& map, Position3 from, Position3 to);

}  // namespace borough::sdk
