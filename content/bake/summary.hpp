#pragma once

#include <map>

#include "sim/map/map.hpp"

namespace borough::bake {

// The stretches that were left out for one reason.
struct OmissionTotal {
    double metres = 0;
    std::vector<const Omission*> stretches;  // the longest first
};

struct ReliefSummary {
    size_t triangles = 0;  // those that are solid
    double lowest = 0;     // of the ground and the floors
    double highest = 0;
    double walkable_area = 0;   // that of the navigation mesh, in square metres
    double reachable_area = 0;  // of its largest region
};

struct MapSummary {
    double lane_km = 0;      // with one way through each junction for every lane that enters it
    double bus_lane_km = 0;  // which are not part of that
    double pavement_km = 0;  // walkways, other than crossings
    uint32_t buildings = 0;
    uint32_t signalled_junctions = 0;
    uint32_t entrances = 0;  // lanes by which cars come onto the map
    uint32_t exits = 0;
    std::vector<int> levels;
    std::map<std::string_view, OmissionTotal> omissions;  // by reason, pointing into the map
    std::optional<ReliefSummary> relief;                  // of a map with height
};

MapSummary summarise(const Map& map);

}  // namespace borough::bake
