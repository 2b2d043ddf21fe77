#pragma once

// Where the land would poke through a floor or take its headroom, the floor takes its place.

#include "content/bake/terrain/land.hpp"

namespace borough::bake {

struct Cutting {
    Shape plan;
    Facets sides;  // from the land's edge to the floors
};

Cutting cut_for_floors(const Facets& facets, const Land& land);

}  // namespace borough::bake
