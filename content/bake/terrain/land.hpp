#pragma once

// The lie of the land under a map that has height.

#include "content/bake/ground/ground.hpp"
#include "content/bake/relief.hpp"
#include "sim/core/function_ref.hpp"

namespace borough::bake {

class Land {
public:
    // For all of `area`. With no terrain, level 0 is flat, at elevation 0.
    static Result<Land> shape(const Layout& layout, const RoadPlan& plan, const Ground& ground, const Bounds& area);

    double elevation(Vec at, Level level) const;
    // The ground of every level, as Face::ground. Level 0 has none in `holes`.
    Facets ground_facets(const Shape& holes) const;
    // Walls round ground that is too steep to walk on.
    void fence_cliffs(Obstacles& obstacles, MapData& map) const;

private:
    Bounds area_;
};

// The map's buildings and those of its walls that are of WallKind::wall, as solid facets that stand on the ground.
Facets raise_solids(const MapData& map, FunctionRef<double(Vec, Level)> elevation);

}  // namespace borough::bake
