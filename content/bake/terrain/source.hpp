#pragma once

#include <string>
#include <vector>

namespace borough::bake {

// What `[terrain]` says.
struct TerrainSource {
    std::vector<std::string> files;
};

}  // namespace borough::bake
