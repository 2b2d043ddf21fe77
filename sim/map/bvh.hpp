#pragma once

// A bounding-volume hierarchy over a map's solid triangles, for sight, shots and ceilings.

#include <optional>
#include <span>
#include <vector>

#include "sim/map/relief.hpp"

namespace borough {

// A place in space.
struct Point3 {
    Point at;
    Metres elevation;

    friend bool operator==(const Point3&, const Point3&) = default;
};

// The point that is `part` / `whole` of the way from a to b.
Point3 between(const Point3& a, const Point3& b, int64_t part, int64_t whole);

// A unit vector.
struct Normal {
    Direction across;
    Ratio up;
};

struct RayHit {
    Point3 point;
    Normal normal;  // on the side that the ray came from
    Index<Triangle> triangle;
};

class Bvh {
public:
    Bvh() = default;
    // The tables must outlive it.
    Bvh(std::span<const Vertex> vertices, std::span<const Triangle> triangles);

    // The first solid triangle on the line, from either side. Nothing slips between two that share an edge. The result
    // does not depend on the shape of the tree.
    std::optional<RayHit> cast(const Point3& from, const Point3& to) const;

    using Cell = std::array<int32_t, 3>;  // of the grid of vertices

private:
    struct Node {
        Cell low;
        Cell high;
        uint32_t first = 0;  // in order_ for a leaf, or else the second child, as the first follows its parent
        uint32_t count = 0;  // 0 unless it is a leaf
    };
    struct Item;

    std::array<Cell, 3> corners_of(uint32_t triangle) const;
    void build(std::span<Item> items);
    std::optional<RayHit> cast_short(const Point3& from, const Point3& to) const;

    std::span<const Vertex> vertices_;
    std::span<const Triangle> triangles_;
    std::vector<Node> nodes_;
    std::vector<uint32_t> order_;
};

}  // namespace borough
