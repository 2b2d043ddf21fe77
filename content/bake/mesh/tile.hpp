#pragma once

// One tile of the navigation mesh, on one level.

#include "content/bake/geometry/shapes.hpp"
#include "content/bake/mesh/triangulation.hpp"
#include "sim/map/map.hpp"

namespace borough::bake {

inline constexpr double lattice_per_metre = 256;
inline constexpr double mesh_tile_size = max_lattice / lattice_per_metre;

// Each takes what the ones before it leave. With no surface, it is left out of the mesh.
struct Coat {
    Shape shape;
    std::optional<Surface> surface;
};

// Cells and edges refer to each other within the tile.
struct MeshTile {
    std::vector<NavCell> cells;
    std::vector<NavEdge> edges;
};

// The tile's outline and the coats' edges within it, as fixed edges. Near points are merged and near edges meet.
Triangulation triangulate(const Bounds& tile, const std::vector<Coat>& coats);

// The tile's corners are on the lattice. What no coat covers is bare ground.
MeshTile mesh_tile(const Bounds& tile, Level level, const std::vector<Coat>& coats);

}  // namespace borough::bake
