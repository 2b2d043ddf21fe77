#pragma once

#include "content/bake/ground/ground.hpp"
#include "content/bake/relief.hpp"

namespace borough::bake {

// Open land that is too steep to walk on becomes only solid, and gets an edge all round.
void fence_cliffs(Facets& land, Obstacles& obstacles, MapData& map);

// Level 0 lies to its left, and to its right the ground is higher by `rise`, or lower.
void add_land_edge(Vec from, Vec to, double rise, Obstacles& obstacles, MapData& map);

}  // namespace borough::bake
