#pragma once

// From graded ways and terrain to triangles.

#include "content/bake/terrain/profiles.hpp"

namespace borough::bake {

// The sides of the area are multiples of this.
inline constexpr double coarsest_land_cell = 32;

// The ground of level 0 over the whole area, and the decks of other levels. What is paved has Surface::pavement.
Facets triangulate_land(const Profiles& profiles, const Terrain& terrain, const Ground& ground, const Bounds& area);

// All that is paved on level 0 in the box, with a narrow shoulder.
Shape paved_land(const Ground& ground, const Bounds& box);

}  // namespace borough::bake
