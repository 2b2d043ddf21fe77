#pragma once

#include "sim/world/world.hpp"

namespace borough::bake {

// The map as SVG, with everybody who is out of doors. All of it unless there is a crop.
std::string draw_crowd(const World& world, std::optional<Box> crop);

}  // namespace borough::bake
