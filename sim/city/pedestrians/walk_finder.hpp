#pragma once

#include "sim/city/pedestrians/walker.hpp"

namespace borough {

// A* over the walkways. A result depends on the arguments alone, so a finder is no part of the state.
class WalkFinder {
public:
    struct Outcome {
        bool found = false;
        uint32_t steps = 0;
    };

    // Gives the walker the start of a route to either direction of `goal`, turning it round if that is shorter.
    Outcome route(const Map& map, Walker& walker, Metres along, Index<Walkway> goal, uint32_t most_steps);

private:
    struct Visit {
        uint32_t search = 0;
        int32_t cost = 0;  // in 1/16 m
        Index<Walkway> by;
        bool is_start = false;
    };

    void reach(const Map& map, Index<Walkway> by, int32_t cost, bool is_start, Point goal);
    void write_route(const Map& map, Walker& walker, Index<Walkway> last);

    std::vector<Visit> visits_;  // by node; one counts only if it is of this search
    uint32_t search_ = 0;
    std::vector<uint64_t> open_;  // estimate above node, so that no two tie
    std::vector<Index<Walkway>> ways_;
};

}  // namespace borough
