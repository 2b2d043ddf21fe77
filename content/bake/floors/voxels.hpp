#pragma once

// Finding the floors of one tile, with Recast.

#include "content/bake/floors/floor_polygon.hpp"

namespace borough::bake {

inline constexpr double floor_tile_size = 16;
// The triangles of a tile include those that come this near to it.
inline constexpr double floor_tile_margin = 2;

struct FloorTile {
    Bounds bounds;
    std::vector<uint32_t> triangles;  // of the map
};

// The map's triangles before `first_of_mesh` are its land, which is walkable however steep.
struct FloorSource {
    const MapData& map;
    uint32_t first_of_mesh = 0;

    Facet facet(uint32_t triangle) const;
};

// Whether the tile has only gentle slopes of one surface, so that large voxels may do.
bool is_plain(const FloorSource& source, const FloorTile& tile);

// Polygons refer to each other within the tile. `cell` is the width of a voxel where there is detail.
Result<FloorPolygons> find_floors(const FloorSource& source, const FloorTile& tile, double cell);

}  // namespace borough::bake
