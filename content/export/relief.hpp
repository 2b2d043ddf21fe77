#pragma once

// The triangles of a map with height, as they are.

#include "content/export/model.hpp"
#include "sim/map/map.hpp"

namespace borough::gltf {

// The level's ground by surface, and its buildings, walls and meshes.
std::vector<Mesh> relief_meshes(const Map& map, Level level);

}  // namespace borough::gltf
