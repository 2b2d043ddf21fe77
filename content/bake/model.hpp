#pragma once

// A studio's mesh, or the inside of a building, placed in the world's axes and metres.

#include <string>

#include "content/bake/relief.hpp"

namespace borough::bake {

struct Model {
    std::string name;  // for messages
    Facets facets;     // each of Face::mesh
    // If set, the model's elevations are measured from the ground at this place.
    std::optional<Vec> stands_at;
};

}  // namespace borough::bake
