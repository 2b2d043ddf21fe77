#pragma once

// Parking, bus lanes and bus stops. Each stage is declared here, in the order that they run.

#include "content/bake/ground/ground.hpp"

namespace borough::bake {

inline constexpr double across_depth = 6;  // of a place at right angles to its street

// A parking place, before there are lanes.
struct Bay {
    LinePose car;
    LinePose halt;  // where the car stands before it backs in
};

// Adds a street into each car park that has room for one.
void lay_aisles(Layout& layout);

class Roadside;
void plan_bus_lanes(RoadPlan& plan, Roadside& roadside, MapData& map);
// Both need the roads' turns, and give the roads laybys. It is an error if a place that was asked for has no room.
Result<std::vector<Bay>> plan_bays(const Layout& layout, RoadPlan& plan, Roadside& roadside);

// These need the map's lanes and crossings.
void lay_parking_places(const std::vector<Bay>& bays, MapData& map);
Status lay_bus_lines(const Layout& layout, const Ground& ground, const Obstacles& obstacles, MapData& map);

// The lanes of streets, each owned by its row.
Segments index_street_lanes(const MapData& map);
Polyline course_of(const MapData& map, const Lane& lane);

}  // namespace borough::bake
