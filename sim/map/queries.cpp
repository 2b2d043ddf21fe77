#include "sim/map/queries.hpp"

namespace borough {
namespace {

// The first side that the place is beyond, or null if the cell holds it. With a `margin` of 1 it must be off the sides.
const NavEdge* side_passed(std::span<const NavEdge> edges, Point at, int64_t margin = 0) {
    const NavEdge* side = &edges.back();
    for (const NavEdge& next : edges) {
        if (cross_wide(next.from - side->from, at - side->from) < margin) return side;
        side = &next;
    }
    return nullptr;
}

}  // namespace

Index<NavCell> cell_at(const Map& map, Point at, Level level) {
    Index<NavCell> found;
    map.cell_index().for_each({at, at}, [&](uint32_t i) {
        const NavCell& cell = map.nav_cells[i];
        if (!found && cell.level == level && side_passed(map.nav_edges[cell.edges], at) == nullptr) found = {i};
    });
    return found;
}

std::optional<MeshPoint> nearest_on_mesh(const Map& map, Point at, Level level, Metres reach) {
    if (const Index<NavCell> cell = cell_at(map, at, level)) return MeshPoint{at, cell};
    std::optional<MeshPoint> nearest;
    int64_t least = squared(reach) + 1;
    map.cell_index().for_each(Box::around(at, reach), [&](uint32_t i) {
        const NavCell& cell = map.nav_cells[i];
        if (cell.level != level) return;
        const std::span<const NavEdge> edges = map.nav_edges[cell.edges];
        Point from = edges.back().from;
        for (const NavEdge& edge : edges) {
            const Point candidate = nearest_on_segment(at, from, edge.from);
            if (length_squared(candidate - at) < least) {
                least = length_squared(candidate - at);
                nearest = MeshPoint{candidate, {i}};
            }
            from = edge.from;
        }
    });
    return nearest;
}

bool contains(const Map& map, const Outline& outline, Point at) {
    bool inside = false;
    for (const Ring& ring : map.rings[outline.rings]) {
        const std::span<const RingPoint> points = map.ring_points[ring.points];
        Point from = points.back().at;
        for (const auto& [to] : points) {
            if ((from.y > at.y) != (to.y > at.y) && (cross_wide(to - from, at - from) > 0) == (to.y > from.y))
                inside = !inside;
            from = to;
        }
    }
    return inside;
}

Surface surface_near(const Map& map, Point at, Level level, Index<NavCell>& hint) {
    constexpr int longest_walk = 4;
    Index<NavCell> cell = hint;
    for (int step = 0; step < longest_walk && map.nav_cells.has(cell) && map.nav_cells[cell].level == level; ++step) {
        const NavEdge* side = side_passed(map.nav_edges[map.nav_cells[cell].edges], at, 1);
        if (side == nullptr) return map.nav_cells[hint = cell].surface;
        cell = side->across;
    }
    cell = cell_at(map, at, level);
    return cell ? map.nav_cells[hint = cell].surface : surface_at(map, at, level);
}

Surface surface_at(const Map& map, Point at, Level level) {
    if (const Index<NavCell> cell = cell_at(map, at, level)) return map.nav_cells[cell].surface;
    bool indoors = false;
    map.outline_index().for_each({at, at}, [&](uint32_t i) {
        const Outline& outline = map.outlines[i];
        indoors = indoors || (outline.cover == Cover::building && outline.level == level && contains(map, outline, at));
    });
    if (indoors) return Surface::indoors;
    // The margin that the mesh leaves round walls and props is of the surface beside it.
    const std::optional<MeshPoint> beside = nearest_on_mesh(map, at, level, 1_m);
    return beside ? map.nav_cells[beside->cell].surface : Surface::ground;
}

}  // namespace borough
