#pragma once

// What the ground is covered with, seen from above.

#include "content/bake/geometry/shapes.hpp"
#include "content/export/model.hpp"
#include "sim/map/map.hpp"

namespace borough::gltf {

inline constexpr uint32_t building_colour = 0xd8c3a5;
inline constexpr uint32_t roof_colour = 0xa5705c;
inline constexpr uint32_t wall_colour = 0x8d8578;

struct FlatTriangle {
    bake::Line ring;  // anticlockwise
    size_t covering = 0;
};

// An empty mesh for each covering.
std::vector<Mesh> covering_meshes();

// They do not overlap. On level 0, and on a map with height, they cover the whole map.
std::vector<FlatTriangle> cover_ground(const Map& map, Level level);

// Anticlockwise triangles that cover the shape.
std::vector<bake::Line> triangles_over(const bake::Shape& shape);

}  // namespace borough::gltf
