#pragma once

// The buildings and walls of a map with height, as triangles for sight and shots.

#include "content/bake/terrain/land.hpp"

namespace borough::bake {

// They stand on `floors`, which has the map's triangles so far, or else on `land`. One of the two may be null.
Facets raise_solids(const MapData& map, const Land* land, const Map* floors);

}  // namespace borough::bake
