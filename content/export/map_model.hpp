#pragma once

#include "content/export/model.hpp"
#include "sim/map/map.hpp"

namespace borough::gltf {

// A node for each level, with its ground by surface, buildings, walls, props, gates and doors.
Model model_of(const Map& map, double level_height);

}  // namespace borough::gltf
