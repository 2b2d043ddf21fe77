#pragma once

// Choosing where to go and how. Plans weigh the queues that stand now, so traffic spreads round them.

#include "sim/city/traffic/car.hpp"

namespace borough {

inline bool needs_plan(const Driver& driver, Tick now) {
    return driver.cleared < route_window / 2 && (driver.planned <= driver.cleared || now >= driver.replan_at);
}

// A* over the lanes. It holds only scratch space.
class Router {
public:
    explicit Router(const World& world) : nodes_(world.map().lanes.size()) {}

    // Rewrites the route beyond the lanes that the car has leave for, and starts a new trip when one ends.
    // Gives the number of lanes that it searched.
    uint32_t plan(Car& car, const Streets& streets);

private:
    struct Node {
        uint32_t cost_ms = unreached;
        Index<Lane> from;
        bool settled = false;
    };
    static constexpr uint32_t unreached = UINT32_MAX;

    // The goal, or the nearest to it that was found within the limit.
    Index<Lane> search(Index<Lane> start, Metres room_to_change, Index<Lane> goal, const Streets& streets);
    // On the way that the latest search found.
    uint32_t queues_ms(Index<Lane> start, Index<Lane> last, const Streets& streets) const;
    void reach(Index<Lane> lane, Index<Lane> from, uint32_t cost_ms, Point target, const Streets& streets);
    void leave(Index<Lane> lane, Metres room_to_change, Point target, const Streets& streets);

    std::vector<Node> nodes_;
    std::vector<Index<Lane>> reached_;
    std::vector<uint64_t> open_;  // a heap of estimate and lane, so no two are equal
    std::vector<Index<Lane>> path_;
    uint32_t searched_ = 0;
};

}  // namespace borough
