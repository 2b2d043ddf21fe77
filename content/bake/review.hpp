#pragma once

// What is probably a mistake in the way that meshes are placed.

#include "content/bake/layout.hpp"

namespace borough::bake {

// Whether the ground there is a mesh's, and not the land.
bool is_on_a_mesh(const Map& map, Point at, Level level, Metres tolerance);

// `map` was baked from a layout with these models.
std::vector<std::string> review_meshes(const Map& map, const Layout& layout);

}  // namespace borough::bake
