#pragma once

#include "content/bake/ground/ground.hpp"

namespace borough::bake {

// Covers the ground and the decks within the map's edge, tile by tile, and links the tiles and the levels.
void build_mesh(const Ground& ground, Obstacles& obstacles, MapData& map);

}  // namespace borough::bake
