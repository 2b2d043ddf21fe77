#pragma once

// The inside of a `[[building]]`, as a mesh.

#include "content/bake/terrain/land.hpp"

namespace borough::bake {

// Walls with doorways, floors, a stair that joins them, and a roof. `land` is null if there is none.
Result<Model> build_inside(const OpenBuilding& building, const Layout& layout, const Land* land);

// Whether the door is one of the building's.
bool opens_into(const DoorPlace& door, const OpenBuilding& building);

}  // namespace borough::bake
