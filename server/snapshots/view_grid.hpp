#pragma once

#include "sim/world/world.hpp"

namespace borough {

// The bodies that are outdoors, on any level, in cells that suit the size of a view.
class ViewGrid {
public:
    struct Nearby {
        Slot slot;
        int64_t distance_squared;
    };

    void rebuild(const World& world);
    // Gives a part of `scratch`. Any thread may ask.
    std::span<Nearby> find_near(Point centre, Metres radius, std::vector<Nearby>& scratch) const;

private:
    struct Placed {
        Point position;
        Slot slot;
    };
    // Each range of slots is sorted apart, so that threads share the work.
    struct Shard {
        std::vector<uint32_t> cell_starts;
        std::vector<Placed> placed;

        void sort(const World& world, Chunk slots);
        std::span<const Placed> between(uint32_t first_cell, uint32_t last_cell) const {
            return std::span(placed).first(cell_starts[last_cell + 1]).subspan(cell_starts[first_cell]);
        }
    };

    std::vector<Shard> shards_;
};

}  // namespace borough
