#pragma once

// Which lanes hang together, and where cars leave and enter the map.

#include "content/bake/roads/road_plan.hpp"

namespace borough::bake {

// A road in one direction is named by the arm that it starts at.
inline uint32_t lane_key(Arm start, int lane) { return start.id() * max_lanes + lane; }
inline Arm start_of(uint32_t key) { return {key / max_lanes / 2, key / max_lanes % 2}; }
inline uint32_t key_before(const TurnPlan& turn) { return lane_key(turn.from.other_end(), turn.from_lane); }
inline uint32_t key_after(const TurnPlan& turn) { return lane_key(turn.to, turn.to_lane); }

struct LaneRole {
    uint32_t network = nothing;  // none if the lane is left out
    uint32_t circuit = no_circuit;
    bool entrance = false;
    bool exit = false;
};

// By key. All entrances and exits are in one network.
std::vector<LaneRole> lane_roles(const RoadPlan& plan);

}  // namespace borough::bake
