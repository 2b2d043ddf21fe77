#pragma once

#include "content/bake/import/mesh_file.hpp"
#include "content/bake/model.hpp"

namespace borough::bake {

// The doors, gates and props among parts that are in the world's axes. A part whose name only happens to begin like a
// mark loses the mark, and is counted.
Result<std::vector<Fixture>> find_fixtures(std::vector<MeshPart>& parts, std::map<std::string, uint32_t>& skipped);

}  // namespace borough::bake
