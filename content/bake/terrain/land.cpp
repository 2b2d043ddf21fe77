#include "content/bake/terrain/land.hpp"

namespace borough::bake {

Result<Land> Land::shape(const Layout&, const RoadPlan&, const Ground&, const Bounds& area) {
    Land land;
    land.area_ = area;
    return land;
}

double Land::elevation(Vec, Level) const { return area_.low.x * 0; }

Facets Land::ground_facets(const Shape&) const {
    const Line ring = area_.ring();
    return {{{raised(ring[0], 0), raised(ring[1], 0), raised(ring[2], 0)}, Face::ground},
            {{raised(ring[0], 0), raised(ring[2], 0), raised(ring[3], 0)}, Face::ground}};
}

void Land::fence_cliffs(Obstacles&, MapData&) const {}

Facets raise_solids(const MapData&, FunctionRef<double(Vec, Level)>) { return {}; }

}  // namespace borough::bake
