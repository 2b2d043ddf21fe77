#pragma once

// Finding lanes by place, and the shortest way between two places on them. For serial code.

#include "sim/city/traffic/road_guide.hpp"

namespace borough {

inline constexpr Metres furthest_search = 500_m;

// The straight pieces of all lanes.
struct StretchIndex {
    explicit StretchIndex(const World& world);

    std::vector<std::pair<Index<Lane>, uint32_t>> stretches;  // each with its first lane point
    BoxIndex boxes;
};

// On a flat map a level counts as a storey.
Metres gap_in_space(const Map& map, const Place& from, Point at, Level level);

struct LaneFoot {
    Metres gap;
    LaneSpot spot;
    Place place;
};

enum class LaneKinds : uint8_t { streets, with_turns };

// The nearest first, and then those that are up to `slack` further. None beyond `furthest_search`.
std::vector<LaneFoot> nearest_feet(const World& world, const Place& from, Metres slack,
                                   LaneKinds kinds = LaneKinds::streets);
std::vector<LaneFoot> nearest_of_each_lane(const std::vector<LaneFoot>& feet);

struct WayEnd {
    LaneFoot foot;
    Metres penalty;  // for starting or ending there
};

struct RoadRules {
    bool is_lawful = true;  // it keeps to turn restrictions, and out of bus lanes
    uint32_t most_lanes = UINT32_MAX;
};

struct RoadWay {
    bool is_whole = false;        // or else it leads as near as the search came
    Metres length;                // with the penalties
    std::vector<LaneSpot> joins;  // where it joins each of its lanes
    Metres end_along;             // on the last
};

RoadWay find_road_way(const Map& map, const std::vector<WayEnd>& starts, std::vector<WayEnd> goals,
                      const RoadRules& rules);

}  // namespace borough
