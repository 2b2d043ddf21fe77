#pragma once

// Sharing out a mesh's floors among levels, so that no level lies over itself.

#include "content/bake/floors/floor_polygon.hpp"
#include "content/bake/layout.hpp"

namespace borough::bake {

// Level 0 spreads from the floors under the layout's streets and footpaths, then from the land, or else from the main
// floor. The rest get the levels from `first_free` up.
Status assign_levels(FloorPolygons& polygons, const Ranking& ranking, const Layout& layout, Level first_free);

}  // namespace borough::bake
