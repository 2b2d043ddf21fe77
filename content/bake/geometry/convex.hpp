#pragma once

// Cutting flat, convex polygons in space.

#include "content/bake/relief.hpp"

namespace borough::bake {

using Convex = std::vector<Vec3>;

Facet facet_in(const MapData& map, const Triangle& triangle);
inline Convex convex_of(const Facet& facet) { return {facet.corners.begin(), facet.corners.end()}; }
Line seen_from_above(const Convex& polygon);
// The mean of its corners.
Vec3 centre_of(const Convex& polygon);

Convex part_between(const Convex& polygon, double lowest, double highest);
// The part that lies over or under a convex, anticlockwise ring.
Convex part_over(Convex polygon, const Line& ring);

}  // namespace borough::bake
