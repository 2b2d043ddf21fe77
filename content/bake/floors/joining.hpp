#pragma once

#include "content/bake/floors/floor_polygon.hpp"

namespace borough::bake {

// Links the open edges of neighbouring tiles, cutting each where it meets more than one polygon. Then it leaves out
// floors that are too narrow to stand on and lead nowhere, such as the top of a railing.
FloorPolygons join_floor_tiles(std::vector<FloorPolygons> tiles);

}  // namespace borough::bake
