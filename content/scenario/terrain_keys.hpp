#pragma once

#include "content/bake/terrain/source.hpp"
#include "content/scenario/table_reader.hpp"

namespace borough::scenario {

// [terrain]. The files are not opened yet.
std::optional<bake::TerrainSource> read_terrain_keys(TableReader& root, const std::string& scenario_path,
                                                     Diagnostics& mistakes);

}  // namespace borough::scenario
