#pragma once

#include "content/bake/import/placement.hpp"
#include "content/scenario/table_reader.hpp"

namespace borough::scenario {

struct WrittenMesh {
    bake::MeshPlace place;
    SourceLocation source;
};

// A path in a scenario is relative to the scenario, and one from the command line to the current folder.
std::string path_beside(const std::string& scenario_path, const Node& name);

// [[mesh]]. The files are not opened yet.
std::vector<WrittenMesh> read_mesh_keys(TableReader& root, const std::string& scenario_path, Diagnostics& mistakes);

// Stops at the first that cannot be used.
void import_meshes(const std::vector<WrittenMesh>& meshes, bake::Layout& layout, Diagnostics& mistakes);

}  // namespace borough::scenario
