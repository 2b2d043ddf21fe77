#pragma once

#include "sim/map/map.hpp"

namespace borough::bake {

struct MapSummary {
    double lane_km = 0;      // with one way through each junction for every lane that enters it
    double pavement_km = 0;  // walkways, other than crossings
    uint32_t buildings = 0;
    uint32_t signalled_junctions = 0;
    std::vector<int> levels;
};

MapSummary summarise(const Map& map);

}  // namespace borough::bake
