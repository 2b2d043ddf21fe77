#include "content/bake/osm/import.hpp"

namespace borough::bake {
namespace {

// Joining costs the square of the number of ends. An outline in more pieces than this is beyond repair.
constexpr size_t most_open_pieces = 500;

// Out of the box by the shortest way, and anticlockwise round it to its lowest corner.
Line way_round(Vec from, const Bounds& box) {
    const Line corners = box.grown(1).ring();
    const auto foot = [&](size_t side) { return nearest_on_segment(from, corners[side], corners[(side + 1) % 4]); };
    size_t nearest = 0;
    for (size_t side = 1; side < 4; ++side) {
        if (distance(from, foot(side)) < distance(from, foot(nearest))) nearest = side;
    }
    Line way{foot(nearest)};
    for (size_t corner = nearest + 1; corner <= 4; ++corner) way.push_back(corners[corner % 4]);
    return way;
}

// For each end, the one that it is joined to, or itself. Piece i has the ends 2i and 2i + 1.
std::vector<size_t> pair_ends(const std::vector<Line>& open, const std::optional<Bounds>& box) {
    Line ends;
    for (const Line& piece : open) ends.insert(ends.end(), {piece.front(), piece.back()});
    std::vector<double> to_edge;
    for (const Vec end : ends) to_edge.push_back(box ? distance(end, way_round(end, *box)[0]) : HUGE_VAL);
    std::vector<std::tuple<double, size_t, size_t>> pairs;
    std::vector<size_t> partner;
    for (size_t i = 0; i < ends.size(); ++i) {
        partner.push_back(i);
        for (size_t k = 0; k < i; ++k) {
            if (const double gap = distance(ends[i], ends[k]); gap < to_edge[i] + to_edge[k])
                pairs.emplace_back(gap, i, k);
        }
    }
    std::sort(pairs.begin(), pairs.end());
    for (const auto& [gap, i, k] : pairs) {
        if (partner[i] == i && partner[k] == k) std::swap(partner[i], partner[k]);
    }
    return partner;
}

Shape closed_outline(const std::vector<Line>& pieces, const std::optional<Bounds>& box) {
    std::vector<Line> rings;
    std::vector<Line> open;
    for (const Line& piece : pieces) (piece.front() == piece.back() ? rings : open).push_back(piece);
    if (open.size() > most_open_pieces) return {};
    const std::vector<size_t> partner = pair_ends(open, box);
    std::vector<bool> used(open.size());
    // Those that reach the edge are followed from there, and what is left after them are loops.
    for (const bool from_edge : {true, false}) {
        for (size_t first = 0; first < partner.size(); ++first) {
            if (used[first / 2] || (from_edge && partner[first] != first)) continue;
            Line& ring = rings.emplace_back();
            for (size_t end = first; !used[end / 2]; end = partner[end ^ 1U]) {
                used[end / 2] = true;
                Line piece = open[end / 2];
                if (end % 2 == 1) std::reverse(piece.begin(), piece.end());
                ring.insert(ring.end(), piece.begin(), piece.end());
            }
            if (!from_edge || !box) continue;
            const Line out = way_round(ring.back(), *box);
            const Line back = way_round(ring.front(), *box);
            ring.insert(ring.end(), out.begin(), out.end());
            ring.insert(ring.end(), back.rbegin(), back.rend());
        }
    }
    return within_odd_rings(rings);
}

}  // namespace

Shape closed_directly(const std::vector<Line>& pieces) { return closed_outline(pieces, std::nullopt); }

Shape closed_at_edge(const std::vector<Line>& pieces, const Bounds& box) {
    return overlap(closed_outline(pieces, box), {box.ring()});
}

}  // namespace borough::bake
