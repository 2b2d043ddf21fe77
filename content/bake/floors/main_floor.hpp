#pragma once

// Telling the floors where a level is played from its roofs and from the insides of its solids.

#include "content/bake/floors/floor_polygon.hpp"

namespace borough::bake {

// Whether the place is between the feet and the head of somebody who stands on it.
bool carries(const FloorPolygon& polygon, Vec3 place);

// Ranks the groups of floors that are joined up. One that `start` is on comes first.
Ranking rank_floors(const FloorPolygons& polygons, const MapData& map, const Bvh& solids, std::optional<Vec3> start);

}  // namespace borough::bake
