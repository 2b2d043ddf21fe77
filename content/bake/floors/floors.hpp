#pragma once

// From meshes to levels that bodies walk on as they do on any other.

#include "content/bake/terrain/land.hpp"

namespace borough::bake {

// Gives the map the triangles of the land and the models, and the floors of the models with their walls and ramps.
// `land` is null if there is none.
Status lay_floors(const Layout& layout, const Land* land, Ground& ground, Obstacles& obstacles, MapData& map,
                  FunctionRef<void(std::string_view stage)> begin);

// The surfaces that a mesh marks are for paths alone, so they are paved once the walkways have been traced.
void pave_marked_floors(Ground& ground);

}  // namespace borough::bake
