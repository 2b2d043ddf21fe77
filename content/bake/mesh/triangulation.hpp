#pragma once

// A constrained Delaunay triangulation in exact integers, of one tile.

#include <array>
#include <compare>

#include "content/bake/geometry/graphs.hpp"

namespace borough::bake {

// Coordinates are from 0 to this, so that the circle test fits in 64 bits.
inline constexpr int32_t max_lattice = 1 << 14;

struct LatticePoint {
    int32_t x = 0;
    int32_t y = 0;
    friend auto operator<=>(LatticePoint, LatticePoint) = default;
};

// Twice the area, and positive if c is left of a-b.
inline int64_t orientation(LatticePoint a, LatticePoint b, LatticePoint c) {
    return int64_t{b.x - a.x} * (c.y - a.y) - int64_t{b.y - a.y} * (c.x - a.x);
}
// Of a-b and b-c.
inline int64_t onward(LatticePoint a, LatticePoint b, LatticePoint c) {
    return int64_t{b.x - a.x} * (c.x - b.x) + int64_t{b.y - a.y} * (c.y - b.y);
}

class Triangulation {
public:
    // Triangle t has edges 3t to 3t + 2, anticlockwise.
    struct Edge {
        uint32_t from = 0;
        uint32_t twin = nothing;
        bool fixed = false;
    };

    // The points are distinct. Four more are added round them.
    explicit Triangulation(std::vector<LatticePoint> points);

    // Where a fixed edge is in the way, it goes round by that edge's nearer end.
    void fix_edge(uint32_t a, uint32_t b, int detours = 8);
    // Restores the Delaunay property among the edges that are not fixed.
    void improve();

    static uint32_t next(uint32_t edge) { return edge % 3 == 2 ? edge - 2 : edge + 1; }
    static uint32_t previous(uint32_t edge) { return next(next(edge)); }
    const std::vector<Edge>& edges() const { return edges_; }
    LatticePoint start(uint32_t edge) const { return points_[edges_[edge].from]; }

private:
    void set_triangle(uint32_t first, std::array<Edge, 3> sides);
    void insert(uint32_t point);
    void flip(uint32_t edge);
    void legalise(std::vector<uint32_t>& suspects);
    uint32_t find_edge(uint32_t from, uint32_t to) const;
    uint32_t list_crossed(uint32_t a, uint32_t b, std::vector<std::array<uint32_t, 2>>& crossed) const;

    std::vector<LatticePoint> points_;
    std::vector<uint32_t> leaving_;  // an edge from each point
    std::vector<Edge> edges_;
};

}  // namespace borough::bake
