#include "sim/map/carver.hpp"

#include <numeric>

#include "sim/core/angle.hpp"

namespace borough {
namespace {

// A corner that is this near a line is on it, so that rounding makes no slivers.
constexpr int64_t on_the_line = int64_t{(0.001_m).raw} * fixed_one;

// Enough that the outline is never more than 5 cm outside the hole.
int32_t sides_round(Metres rounding) { return rounding < 0.6_m ? 8 : rounding < 2.5_m ? 16 : 32; }

}  // namespace

Box bounds_of_cell(std::span<const NavEdge> edges) {
    Box bounds{edges[0].from, edges[0].from};
    for (const NavEdge& edge : edges) bounds = box_round_both(bounds, {edge.from, edge.from});
    return bounds;
}

bool CellCarver::carve(std::span<const NavEdge> cell, std::span<const RoundedBox> holes, uint32_t first_cut,
                       uint32_t most_steps) {
    holes_ = holes;
    first_cut_ = first_cut;
    cuts_ = 0;
    holes_sorted_ = static_cast<uint32_t>(holes.size());
    edges_.assign(cell.begin(), cell.end());
    hole_lists_.resize(holes.size());
    std::iota(hole_lists_.begin(), hole_lists_.end(), 0U);
    pieces_.clear();
    uncut_.assign(1, {{0, static_cast<uint32_t>(cell.size())}, {0, static_cast<uint32_t>(holes.size())}});
    while (!uncut_.empty() && steps() <= most_steps) {
        const Part part = uncut_.back();
        uncut_.pop_back();
        part.holes.count == 0 ? pieces_.push_back(part.edges) : cut_out_one_hole(part);
    }
    return uncut_.empty();
}

void CellCarver::cut_out_one_hole(Part part) {
    // The middle one, so that a row of holes is halved.
    const Slice<uint32_t> others{part.holes.first, part.holes.count - 1};
    uint32_t& chosen = hole_lists_[others.first + others.count];
    std::swap(chosen, hole_lists_[others.first + others.count / 2]);
    outline(holes_[chosen]);

    const auto inward = [](const Line& line) { return Line{-line.out, -line.offset}; };
    const auto keeps_it_out = [&](const Line& side) { return !reaches_past(part.edges, inward(side)); };
    holes_sorted_ += holes_sorted_in_a_step / 2;
    if (std::ranges::any_of(outline_, keeps_it_out)) return uncut_.push_back({part.edges, others});

    Slice<NavEdge> rest = part.edges;
    for (const Line& side : outline_) {
        if (!reaches_past(rest, side)) continue;
        const bool is_all_outside = !reaches_past(rest, inward(side));
        const Slice<NavEdge> outside = is_all_outside ? rest : part_beyond(rest, side);
        uncut_.push_back({outside, holes_reaching(outside, side, others)});
        if (is_all_outside) return;
        rest = part_beyond(rest, inward(side));
        ++cuts_;
    }
}

// The straight sides come first, so that the long cuts are along them and the corners leave only small pieces.
void CellCarver::outline(const RoundedBox& hole) {
    outline_.clear();
    const auto add_side = [&](Direction out) { outline_.push_back({out, hole.support(out)}); };
    const Direction left = left_of(hole.along);
    for (const Direction out : {left, -left, hole.along, -hole.along}) add_side(out);
    const int32_t sides = sides_round(hole.rounding);
    for (int32_t i = 0; i < sides; ++i) {
        if (i % (sides / 4) == 0) continue;
        const Direction turn = direction_of(Angle::from_steps(int64_t{i} * (steps_per_turn / sides)));
        add_side(hole.along * turn.x + left * turn.y);
    }
}

bool CellCarver::reaches_past(Slice<NavEdge> part, const Line& line) const {
    return std::ranges::any_of(edges_of(part),
                               [&](const NavEdge& edge) { return line.beyond(edge.from) > on_the_line; });
}

Slice<NavEdge> CellCarver::part_beyond(Slice<NavEdge> part, const Line& line) {
    const Index<NavCell> cut{first_cut_ + cuts_};
    const auto first = static_cast<uint32_t>(edges_.size());
    for (uint32_t i = 0; i < part.count; ++i) {
        const NavEdge edge = edges_[part.first + i];
        const NavEdge next = edges_[part.first + (i + 1) % part.count];
        const int64_t start = line.beyond(edge.from);
        const int64_t end = line.beyond(next.from);
        const bool starts_beyond = start > on_the_line;
        const bool ends_short = end < -on_the_line;
        if (start >= -on_the_line)
            edges_.push_back({edge.from, ends_short && !starts_beyond ? cut : edge.across, edge.at_kerb});
        const bool leaves = starts_beyond && ends_short;
        const bool enters = start < -on_the_line && end > on_the_line;
        if (!leaves && !enters) continue;
        const Point met = between(edge.from, next.from, std::abs(start), std::abs(start - end));
        edges_.push_back({met, leaves ? cut : edge.across, edge.at_kerb && next.at_kerb});
    }
    return {first, static_cast<uint32_t>(edges_.size()) - first};
}

Slice<uint32_t> CellCarver::holes_reaching(Slice<NavEdge> part, const Line& cut, Slice<uint32_t> candidates) {
    const Box bounds = bounds_of_cell(edges_of(part));
    const auto first = static_cast<uint32_t>(hole_lists_.size());
    for (uint32_t i = 0; i < candidates.count; ++i) {
        const uint32_t index = hole_lists_[candidates.first + i];
        const RoundedBox& hole = holes_[index];
        if (boxes_overlap(hole.bounds(), bounds) && hole.support(cut.out) > cut.offset + on_the_line)
            hole_lists_.push_back(index);
    }
    holes_sorted_ += candidates.count;
    return {first, static_cast<uint32_t>(hole_lists_.size()) - first};
}

}  // namespace borough
