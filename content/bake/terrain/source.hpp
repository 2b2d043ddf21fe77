#pragma once

#include <string>

#include "content/bake/plane.hpp"

namespace borough::bake {

inline constexpr size_t max_terrain_files = 64;

// An engine's heightmap says nothing of its size or its place.
struct HeightmapPlace {
    Vec size;  // from the first sample to the last
    double lowest = 0;
    double highest = 0;
    Vec middle;
    bool starts_south = false;  // otherwise its first row is the northern one

    Bounds bounds() const { return {middle - size * 0.5, middle + size * 0.5}; }
};

// What `[terrain]` says.
struct TerrainSource {
    std::vector<std::string> files;
    std::optional<HeightmapPlace> heightmap;
};

// By its ending: .png, .raw or .r16.
bool is_heightmap_file(std::string_view path);

}  // namespace borough::bake
