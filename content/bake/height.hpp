#pragma once

// The stages of baking that only a map with height has.

#include "content/bake/ground/ground.hpp"
#include "sim/core/function_ref.hpp"

namespace borough::bake {

// Removes the buildings that a mesh or an open building stands on.
void clear_plots(Layout& layout);

// Takes out the walls, gates, props and doors that name an elevation, as their levels are not yet known.
Layout take_raised_things(Layout& layout);

// Lays the land and the floors, and stands everything on them. `raised` and the meshes' fixtures get their levels:
// walls and gates go into the map, and props and doors back into the layout.
Status give_height(Layout& layout, Layout raised, const RoadPlan& plan, Ground& ground, Obstacles& obstacles,
                   MapData& map, FunctionRef<void(std::string_view stage)> begin);

}  // namespace borough::bake
