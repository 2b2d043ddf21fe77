#include "sim/map/floor_space.hpp"

namespace borough {
namespace {

bool is_lived_in_by_floors(const Map& map) {
    const auto has_face = [&](Face face) {
        return std::ranges::any_of(map.triangles, [face](const Triangle& triangle) { return triangle.face == face; });
    };
    const bool is_town = !map.walkways.empty() && (!map.lanes.empty() || has_face(Face::ground));
    return !is_town && has_face(Face::floor);
}

}  // namespace

FloorSpace::FloorSpace(const Map& map) {
    if (!is_lived_in_by_floors(map)) return;
    int64_t area = 0;
    for (uint32_t cell = 0; cell < map.nav_cells.size(); ++cell) {
        if (map.nav_cells[cell].region != 0) continue;
        const std::span<const NavEdge> edges = map.nav_edges[map.nav_cells[cell].edges];
        for (size_t i = 2; i < edges.size(); ++i) {
            const std::array<Point, 3> corners{edges[0].from, edges[i - 1].from, edges[i].from};
            const int64_t added = (cross_wide(corners[1] - corners[0], corners[2] - corners[0]) / 2) >> fraction_bits;
            if (added <= 0) continue;
            area += added;
            wedges_.push_back({corners, {cell}});
            ends_.push_back(area);
        }
    }
}

MeshPoint FloorSpace::draw(Random& random) const {
    const uint64_t high = random.next();
    const auto drawn = static_cast<int64_t>(((high << 32) | random.next()) % static_cast<uint64_t>(ends_.back()));
    const Wedge& wedge = wedges_[static_cast<size_t>(std::ranges::upper_bound(ends_, drawn) - ends_.begin())];
    const auto [apex, left, right] = wedge.corners;
    const Point on_base = between(left, right, random.below(fixed_one), fixed_one);
    // The root spreads them evenly, as the wedge widens toward its base.
    return {between(apex, on_base, sqrt(random.between(0_x, 1_x)).raw, fixed_one), wedge.cell};
}

}  // namespace borough
