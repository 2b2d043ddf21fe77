#pragma once

// A studio's mesh, or the inside of a building, placed in the world's axes and metres.

#include <string>

#include "content/bake/relief.hpp"

namespace borough::bake {

// A door, a gate, a prop or the start that a mesh marks.
struct Fixture {
    enum class Kind : uint8_t { door, gate, prop, start };

    Kind kind = Kind::door;
    std::string name;  // of a gate, or of a prop's kind
    Vec3 foot;         // the middle of its base
    Vec reach;         // from there to a gate's end, or to a door's step. Zero if it is only a place
};

struct Model {
    std::string name;  // for messages
    Facets facets;     // each of Face::mesh
    // If set, the model's elevations are measured from the ground at this place.
    std::optional<Vec> stands_at;
    std::vector<Fixture> fixtures;
    // Within these rings it takes the place of the land.
    std::vector<Line> plot;

    Bounds plan() const {
        Bounds all;
        for (const Facet& facet : facets) all.add(facet.bounds().low).add(facet.bounds().high);
        return all;
    }
};

}  // namespace borough::bake
