#pragma once

#include "content/bake/roads/road_plan.hpp"

namespace borough::bake {

// Lane 0 is at the kerb.
struct LaneRange {
    int first = 0;
    int last = 0;
};

// The lanes of an arm from which each way through its junction is taken. The ways are given by their angles, which are
// positive away from the kerb and in rising order. Every way gets a lane, and every lane a way.
std::vector<LaneRange> lanes_for_ways(const RoadPlan& plan, Arm from, const std::vector<double>& angles);

}  // namespace borough::bake
