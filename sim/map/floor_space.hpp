#pragma once

#include "sim/core/random.hpp"
#include "sim/map/queries.hpp"

namespace borough {

// The largest region of the navigation mesh, on all of its levels, for drawing places evenly. It is empty unless the
// map has the floors of a mesh, and also where those are only a part of a town that has pavements.
class FloorSpace {
public:
    explicit FloorSpace(const Map& map);

    bool empty() const { return wedges_.empty(); }
    int64_t area_m2() const { return ends_.empty() ? 0 : ends_.back() >> fraction_bits; }

    MeshPoint draw(Random& random) const;

private:
    // A triangle of a cell.
    struct Wedge {
        std::array<Point, 3> corners;
        Index<NavCell> cell;
    };

    std::vector<Wedge> wedges_;
    std::vector<int64_t> ends_;  // the area up to the end of each, in Q16.16
};

}  // namespace borough
