#include "sim/core/random.hpp"
#include "sim/map/paths.hpp"
#include "tests/content/bake/audit.hpp"

namespace borough::test {
namespace {

using namespace borough::bake;

constexpr double rounding = 0.06;  // of surfaces

bool on_road(const Map& map, Vec at, Level level) {
    const Index<NavCell> cell = cell_at(map, to_point(at), level);
    return cell &&
           (map.nav_cells[cell].surface == Surface::carriageway || map.nav_cells[cell].surface == Surface::crossing);
}

bool road_within(const Map& map, Vec at, double reach, Level level) {
    bool found = on_road(map, at, level);
    for (int i = 0; i < 12; ++i) found = found || on_road(map, at + heading(i * pi / 6) * reach, level);
    return found;
}

void audit_strip(const Map& map, const Walkway& way, Faults& faults) {
    const Vec a = to_vec(map.walk_nodes[way.from].at);
    const Vec b = to_vec(map.walk_nodes[way.to].at);
    const double half = to_double(way.half_width);
    const Level last = map.walkways[way.back].level;
    faults.expect(half >= 0.3, "a walkway is too narrow for a person", a, way.level);
    faults.expect(wall_clearance(map, a, b, way.level, half, false) >= half, "a wall stands in a walkway", a,
                  way.level);
    for (const double side : {-half, 0.0, half}) {
        const Vec shift = left_of(unit(b - a)) * side;
        faults.expect(level_after(map, a + shift, b + shift, way.level) == last, "a walkway and the ramps disagree", a,
                      way.level);
    }
    if (way.crossing) {
        faults.expect(!road_within(map, a, 0.5, way.level), "people wait for a crossing on the road", a, way.level);
        for (const Vec at : Polyline({a, b}).samples(1))
            faults.expect(surface_at(map, to_point(at), way.level) != Surface::carriageway, "a crossing is not marked",
                          at, way.level);
        return;
    }
    faults.expect(!road_within(map, a, half - rounding, way.level), "a walkway's end reaches the road", a, way.level);
    const Polyline line({a, b});
    for (const Vec at : Polyline(line.part(0, line.length(), half - rounding)).samples(2)) {
        faults.expect(!on_road(map, at, way.level), "a walkway reaches the road", at, way.level);
    }
    faults.expect(surface_at(map, to_point(a), way.level) != Surface::indoors, "a walkway is indoors", a, way.level);
    faults.expect(nearest_on_mesh(map, to_point(a), way.level, 1_m).has_value(), "a walkway is off the mesh", a,
                  way.level);
}

void audit_path(const Map& map, PathFinder& finder, const MeshPoint& from, const MeshPoint& to, PathStyle style,
                Faults& faults) {
    const PathResult path = finder.find(map, from, to, UINT32_MAX, style);
    Vec at = to_vec(from.at);
    Level level = map.nav_cells[from.cell].level;
    faults.expect((path.outcome == PathOutcome::found) == connected(map, from, to), "a path is not found", at, level);
    if (path.outcome != PathOutcome::found) return;
    for (const PathCorner& corner : path.corners) {
        const Line steps = Polyline({at, to_vec(corner.at)}).samples(0.17);
        for (size_t i = 1; i < steps.size(); ++i) {
            level = level_after(map, steps[i - 1], steps[i], level);
            faults.expect(wall_clearance(map, steps[i], steps[i], level, 0.25, true) >= 0.25, "a path grazes a wall",
                          steps[i], level);
        }
        at = to_vec(corner.at);
    }
    faults.expect(at == to_vec(to.at) && level == map.nav_cells[to.cell].level, "a path ends in the wrong place", at,
                  level);
}

MeshPoint middle_of(const Map& map, uint32_t cell) {
    Vec sum;
    for (const NavEdge& edge : map.nav_edges[map.nav_cells[cell].edges]) sum = sum + to_vec(edge.from);
    return {to_point(sum * (1.0 / map.nav_cells[cell].edges.count)), {cell}};
}

}  // namespace

void audit_walkways(const Map& map, Faults& faults) {
    for (const Walkway& way : map.walkways) audit_strip(map, way, faults);
    for (const Door& door : map.doors) {
        const Walkway& way = map.walkways[door.walkway];
        const Vec at = to_vec(door.at);
        const Vec foot = nearest_on_segment(at, to_vec(map.walk_nodes[way.from].at), to_vec(map.walk_nodes[way.to].at));
        faults.expect(wall_clearance(map, at, foot, way.level, 0.25, true) >= 0.25, "a door is behind a wall", at,
                      way.level);
        for (const Vec step : Polyline({at, foot}).samples(1))
            faults.expect(!on_road(map, step, way.level), "a door is over the road", at, way.level);
    }
}

void audit_mesh(const Map& map, Faults& faults) {
    for (uint32_t i = 0; i < map.nav_cells.size(); ++i) {
        const NavCell& cell = map.nav_cells[i];
        const std::span<const NavEdge> edges = map.nav_edges[cell.edges];
        for (size_t k = 0; k < edges.size(); ++k) {
            const Vec a = to_vec(edges[k].from);
            const Vec b = to_vec(edges[(k + 1) % edges.size()].from);
            const Vec c = to_vec(edges[(k + 2) % edges.size()].from);
            faults.expect(cross(unit(c - a), b - a) < 1e-4, "a cell is not convex", b, cell.level);
            faults.expect(wall_clearance(map, a, b, cell.level, 0.25, true) >= 0.25, "a cell touches a wall", a,
                          cell.level);
            if (!edges[k].across) continue;
            const std::span<const NavEdge> others = map.nav_edges[map.nav_cells[edges[k].across].edges];
            const auto leads_back = [&](const NavEdge& edge) { return edge.across.value == i; };
            faults.expect(std::any_of(others.begin(), others.end(), leads_back), "a cell's link is one-way", a,
                          cell.level);
        }
    }
    PathFinder finder;
    Random random(1, 0, {}, "audit.paths");
    for (int i = 0; i < 40; ++i) {
        // Cells of one tile are near each other in the table.
        const uint32_t from = random.below(map.nav_cells.size());
        const auto to = static_cast<uint32_t>((from + random.below(3000)) % map.nav_cells.size());
        audit_path(map, finder, middle_of(map, from), middle_of(map, to),
                   i % 2 == 0 ? PathStyle::civil : PathStyle::direct, faults);
    }
    // Whoever can walk somewhere by the walkways can be led there by the mesh.
    for (const Walkway& way : map.walkways) {
        if (way.level == map.walkways[way.back].level) continue;
        const auto from = nearest_on_mesh(map, map.walk_nodes[way.from].at, way.level, 1_m);
        const auto to = nearest_on_mesh(map, map.walk_nodes[way.to].at, map.walkways[way.back].level, 1_m);
        faults.expect(from && to && connected(map, *from, *to), "the mesh does not lead through a ramp",
                      to_vec(map.walk_nodes[way.from].at), way.level);
        if (from && to) audit_path(map, finder, *from, *to, PathStyle::civil, faults);
    }
}

}  // namespace borough::test
