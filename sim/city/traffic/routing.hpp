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
    explicit Router(const World& world)
        : lane_count_(static_cast<uint32_t>(world.map().lanes.size())), nodes_(lane_count_) {}

    // Rewrites the route beyond the lanes that the car has leave for, and starts a new trip when one ends.
    // Gives the number of lanes that it searched.
    uint32_t plan(Car& car, const Streets& streets);

private:
    // A lane is another place for a car that is midway through a turn restriction, as it has fewer ways on.
    struct Visit {
        Index<Lane> lane;
        Index<RestrictionStep> progress;

        friend bool operator==(Visit, Visit) = default;
    };
    struct Node {
        uint32_t cost_ms = unreached;
        uint32_t from = no_row;
        bool settled = false;
    };
    static constexpr uint32_t unreached = UINT32_MAX;

    // The goal, or the nearest to it that was found within the limit. The way there is left in `path_`.
    Index<Lane> search(Index<Lane> start, Metres room_to_change, Index<Lane> goal, const Streets& streets);
    // On the way that the latest search found.
    uint32_t queues_ms(const Streets& streets) const;
    // Begins to bring what reach() reads of it into the cache.
    void fetch(Index<Lane> lane, const Streets& streets) const;
    void reach(Index<Lane> lane, uint32_t from, uint32_t cost_ms, Point target, const Streets& streets);
    void leave(uint32_t node, Metres room_to_change, Point target, const Streets& streets);
    uint32_t node_of(Visit visit);
    Visit visit_at(uint32_t node) const;

    uint32_t lane_count_;
    std::vector<Node> nodes_;  // one for each lane, and then one for each of `midway_`
    std::vector<Visit> midway_;
    std::vector<uint32_t> reached_;
    std::vector<uint64_t> open_;     // a heap of estimate and node, so no two are equal
    std::vector<Index<Lane>> path_;  // backward, and without its start
    Index<RestrictionStep> first_progress_;
    std::optional<RoadAccess> access_;
    uint32_t searched_ = 0;
    bool heeds_closures_ = true;
    uint32_t circuit_ = no_circuit;  // that the search keeps to
};

}  // namespace borough
