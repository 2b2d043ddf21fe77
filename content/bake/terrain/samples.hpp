#pragma once

// The files that elevations come in. Errors are reasons, to follow the file's name.

#include "content/bake/terrain/source.hpp"
#include "sim/core/result.hpp"

namespace borough::bake {

// That are read from one file.
inline constexpr int max_terrain_side = 16'384;
inline constexpr size_t max_terrain_samples = size_t{1} << 27;

// Row by row. A void is not a number.
struct SampleGrid {
    int columns = 0;
    int rows = 0;
    std::vector<float> values;

    // Here and below, a place is a column and a row, and samples lie at whole numbers.
    bool covers(Vec place) const;
    // Bilinear. Beyond the edge it is that of the edge.
    double at(Vec place) const;
};

// Each reads a file, and turns `places` into its columns and rows.
// They come as longitude and latitude to the first two, and as metres to the last.
Result<SampleGrid> read_srtm(const std::string& path, Line& places);
Result<SampleGrid> read_geotiff(const std::string& path, Line& places);
Result<SampleGrid> read_heightmap(const std::string& path, const HeightmapPlace& heightmap, Line& places);

// As in "N43E007", for a longitude and a latitude.
std::string srtm_tile_name(Vec place);

}  // namespace borough::bake
