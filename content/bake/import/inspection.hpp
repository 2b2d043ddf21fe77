#pragma once

#include "content/bake/import/placement.hpp"

namespace borough::bake {

// Refuses a placed mesh that is past a limit, or seems to be in other units or on its side.
Status inspect_mesh(const std::vector<MeshPart>& parts, const MeshPlace& place, bool has_land);

}  // namespace borough::bake
