#pragma once

// From the plan of the roads to the map's lanes, junctions, conflicts and signals.

#include "content/bake/roads/road_plan.hpp"

namespace borough::bake {

// A turn of the map, with what it was made from.
struct LaidTurn {
    Index<Lane> lane;
    const TurnPlan* plan = nullptr;
    Polyline course;  // from stop line to stop line
};

struct LaidJunction {
    const JunctionPlan* plan = nullptr;
    std::vector<LaidTurn> turns;
};

// Lays the lanes and turns, and lists what has none.
std::vector<LaidJunction> lay_lanes(const Layout& layout, const RoadPlan& plan, MapData& map);
// `has_lanes` is by road.
void list_omissions(const Layout& layout, const RoadPlan& plan, const std::vector<LaidJunction>& junctions,
                    std::vector<bool> has_lanes, MapData& map);
void find_conflicts(const RoadPlan& plan, const std::vector<LaidJunction>& junctions, MapData& map);
void lay_restrictions(const RoadPlan& plan, const std::vector<LaidJunction>& junctions, MapData& map);
// Needs the map's conflicts and crossings.
void plan_signals(const RoadPlan& plan, const std::vector<LaidJunction>& junctions, MapData& map);

// For each lane, in no unit.
std::vector<double> guess_flows(const std::vector<LaidJunction>& junctions, const MapData& map);
// For each junction, the seconds by which to delay its lights so that they suit those of its neighbours.
std::vector<int> green_wave_shifts(const MapData& map);

}  // namespace borough::bake
