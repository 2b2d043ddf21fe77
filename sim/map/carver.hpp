#pragma once

// Cutting holes out of one convex cell, by binary space partitioning, so that what is left is convex pieces.

#include <span>
#include <vector>

#include "sim/map/mesh.hpp"
#include "sim/map/rounded_box.hpp"

namespace borough {

// Scratch space, which allocates nothing once warm.
class CellCarver {
public:
    // A piece is listed as a cell is. A side that was the cell's keeps its `across`. Each cut takes a number of its
    // own for that, counting up from `first_cut`, so two pieces can only meet along sides with the same number.
    // False if it would take more than `most_steps`.
    bool carve(std::span<const NavEdge> cell, std::span<const RoundedBox> holes, uint32_t first_cut,
               uint32_t most_steps);

    // A step is about as much work as to search one cell.
    uint32_t steps() const { return cuts_ + holes_sorted_ / holes_sorted_in_a_step; }
    std::span<const Slice<NavEdge>> pieces() const { return pieces_; }
    std::span<const NavEdge> edges_of(Slice<NavEdge> piece) const { return {edges_.data() + piece.first, piece.count}; }

private:
    static constexpr uint32_t holes_sorted_in_a_step = 16;

    // The places whose dot_wide() with `out` is `offset`.
    struct Line {
        Direction out;
        int64_t offset;

        int64_t beyond(Point at) const { return dot_wide(at, out) - offset; }
    };
    // A convex part of the cell, and the holes that may reach into it.
    struct Part {
        Slice<NavEdge> edges;
        Slice<uint32_t> holes;  // in hole_lists_
    };

    void cut_out_one_hole(Part part);
    void outline(const RoundedBox& hole);
    bool reaches_past(Slice<NavEdge> part, const Line& line) const;
    Slice<NavEdge> part_beyond(Slice<NavEdge> part, const Line& line);
    Slice<uint32_t> holes_reaching(Slice<NavEdge> part, const Line& cut, Slice<uint32_t> candidates);

    std::span<const RoundedBox> holes_;
    uint32_t first_cut_ = 0;
    uint32_t cuts_ = 0;
    uint32_t holes_sorted_ = 0;
    std::vector<NavEdge> edges_;
    std::vector<uint32_t> hole_lists_;
    std::vector<Line> outline_;
    std::vector<Part> uncut_;
    std::vector<Slice<NavEdge>> pieces_;
};

Box bounds_of_cell(std::span<const NavEdge> edges);

}  // namespace borough
