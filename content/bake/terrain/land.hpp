#pragma once

// The lie of the land under a map that has height.

#include "content/bake/ground/ground.hpp"
#include "content/bake/relief.hpp"
#include "sim/core/function_ref.hpp"

namespace borough::bake {

class Land {
public:
    // A little more than all of the map. With no terrain, level 0 is flat but for the approaches of bridges and
    // tunnels.
    static Result<Land> shape(const Layout& layout, const RoadPlan& plan, const Ground& ground, MapData& map,
                              FunctionRef<void(std::string_view stage)> begin);

    // Of the level's ground there or nearby, as if it had no holes.
    double elevation(Vec at, Level level) const;
    // Whether the level is paved at that place, and within a step or two of that elevation.
    bool is_paved(Vec3 place, Level level) const;

    // The ground of every level, with its retaining walls. Level 0 has none in `holes`, and walls round its cliffs and
    // the mouths of its tunnels are added to the map.
    Facets lay(const Shape& holes, Obstacles& obstacles, MapData& map) const;

private:
    const Facet* facet_near(Vec at, Level level) const;
    void edge_trenches(Facets& facets, Obstacles& obstacles, MapData& map) const;
    void roof_tunnels(Facets& facets) const;

    Facets facets_;
    SpatialGrid grid_{16};
    std::set<Level> deck_levels_;
    Shape trenches_;  // where a deck is too near to the land to pass under or over it
};

}  // namespace borough::bake
