#pragma once

#include <array>

#include "content/bake/geometry/shapes.hpp"

namespace borough::bake {

// Anticlockwise triangles that cover a shape. Their corners are its own points, numbered through all of its rings.
std::vector<std::array<uint32_t, 3>> cover_with_triangles(const Shape& shape);

}  // namespace borough::bake
