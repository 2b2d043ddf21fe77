#pragma once

// Finding room on the lanes for one more car.

#include "sim/city/traffic/road_guide.hpp"
#include "sim/mechanics/body.hpp"

namespace borough {

enum class BerthNeed : uint8_t { any, on_circuit, unseen };

// A spot with no lane if none was found.
LaneSpot draw_free_berth(const World& world, const Body& car, EntityId self, Random& random, int attempts,
                         BerthNeed need);

// Every berth of the map that no body stands in.
std::vector<LaneSpot> free_berths(const World& world, const Body& car);

struct Arrival {
    LaneSpot spot;
    Speed speed;
};

// At the start of an entrance that no player sees and that has no queue. A spot with no lane if none was found.
Arrival draw_arrival(const World& world, const Body& car, EntityId self, Random& random);

}  // namespace borough
