#pragma once

// From a source and extra geometry to a map.

#include <functional>

#include "content/bake/layout.hpp"

namespace borough::bake {

inline constexpr int max_city_blocks = 128;  // each way

struct MapSource {
    enum class Kind : uint8_t { city, open, file };

    Kind kind = Kind::city;
    int blocks_x = 6;
    int blocks_y = 6;
    uint64_t seed = 1;
    std::string path;  // of OpenStreetMap or a baked map, which are told apart by their contents
};

// In degrees.
struct GeoBox {
    double west = 0;
    double south = 0;
    double east = 0;
    double north = 0;
};

struct BakeOptions {
    std::optional<GeoBox> bbox;    // for OpenStreetMap files
    std::optional<Side> drive_on;  // otherwise from where the map is, or the right
    std::string cache_folder;      // none if empty
    // Called on the caller's thread as each stage begins.
    std::function<void(std::string_view stage)> progress;
};

// $BOROUGH_CACHE, or else `borough` in the user's cache folder. Empty if there is neither.
std::string default_cache_folder();

// A baked map is loaded as it is, so it takes no extra geometry.
Result<std::shared_ptr<const Map>> load_map(const MapSource& source, const Layout& extra = {},
                                            const BakeOptions& options = {});

// The pipeline itself. The same layout gives the same bytes.
Result<std::shared_ptr<const Map>> bake_map(const Layout& layout, const BakeOptions& options = {});

}  // namespace borough::bake
