#pragma once

// Finding room on the lanes for one more car.

#include "sim/city/traffic/road_fit.hpp"
#include "sim/mechanics/body.hpp"

namespace borough {

// A lane is cut into berths, each of which holds one standing car.
Metres berth_length(const World& world, const Body& body);

enum class BerthNeed : uint8_t { any, on_circuit, unseen };

// A spot with no lane if none was found.
LaneSpot draw_free_berth(const World& world, const Body& car, const RoadAccess& access, EntityId self, Random& random,
                         BerthNeed need);

// Whether no body but `self` is where the car would be, or is too close behind to stop.
bool is_free_berth(const World& world, LaneSpot spot, const Body& car, EntityId self);

// Every berth of the map that no body stands in.
std::vector<LaneSpot> free_berths(const World& world, const Body& car, const RoadAccess& access);

struct Arrival {
    LaneSpot spot;
    Speed speed;
};

// At the start of an entrance that no player sees and that has no queue. A spot with no lane if none was found.
Arrival draw_arrival(const World& world, const Body& car, const RoadAccess& access, EntityId self, Random& random);

}  // namespace borough
