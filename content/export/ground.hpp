#pragma once

#include "content/bake/geometry/shapes.hpp"
#include "content/export/model.hpp"
#include "sim/map/map.hpp"

namespace borough::gltf {

bake::Shape shape_of(const Map& map, const Outline& outline);

// Covers the shape with triangles that face up.
void fill(Mesh& mesh, const bake::Shape& shape, double height);

// A mesh for each surface of the level. They do not overlap, and on level 0 they cover the whole map.
std::vector<std::pair<std::string, Mesh>> ground_meshes(const Map& map, Level level);

}  // namespace borough::gltf
