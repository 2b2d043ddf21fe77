#pragma once

// Where meshes meet the land.

#include <set>

#include "content/bake/terrain/land.hpp"

namespace borough::bake {

// A square of the lattice on which floors are found, by its column and row.
using TileKey = std::pair<int, int>;
using TileKeys = std::set<TileKey>;

Bounds bounds_of(TileKey tile);
void for_each_tile(const Bounds& area, FunctionRef<void(TileKey)> visit);

// What is added to the model's elevations. Here and below, `land` is null if there is none.
double lift_of(const Model& model, const Land* land);

// The facets of all the models, at their elevations.
Facets placed_facets(const Layout& layout, const Land* land);

// Those that the facets are in or near.
Result<TileKeys> tiles_under(const Facets& facets);

TileKeys with_neighbours(const TileKeys& tiles);

// Within the tiles the floors are walked on, so there the land of level 0 becomes only solid.
Facets hand_over_to_floors(const Facets& land, const TileKeys& tiles);

}  // namespace borough::bake
