#pragma once

#include "content/bake/layout.hpp"

namespace borough::bake {

// A grid of blocks about 100 m wide, centred on the origin.
Layout generate_city(int blocks_x, int blocks_y, uint64_t seed);

}  // namespace borough::bake
