#include "content/bake/review.hpp"

#include "sim/map/elevation.hpp"
#include "sim/mechanics/movement/ramps.hpp"

namespace borough::bake {
namespace {

void review_lanes(const Map& map, std::vector<std::string>& warnings) {
    std::optional<Point> blocked;
    const auto look_along = [&](Point from, Point to, Level level) {
        map.wall_index().for_each(Box::spanning(from, to), [&](uint32_t index) {
            const Wall& wall = map.walls[index];
            if (!blocked && wall.level == level && wall.kind != WallKind::wall &&
                segments_cross(from, to, wall.from, wall.to))
                blocked = crossing_point(from, to, wall.from, wall.to);
        });
    };
    for (const Lane& lane : map.lanes) {
        const std::span<const LanePoint> points = map.lane_points[lane.points];
        for (size_t i = 1; i < points.size(); ++i)
            follow_ramps(map, points[i - 1].at, points[i].at, points[i - 1].level, look_along);
    }
    if (blocked)
        warnings.push_back("a mesh or a cliff blocks a street at " + place_text(to_vec(*blocked)) +
                           ", so cars will queue there");
}

// A model with a floor of its own should have some of the main floor on it.
bool is_cut_off(const Map& map, const Model& model) {
    constexpr double smallest_room = 30;  // square metres
    const Bounds plan = model.plan();
    double level_area = 0;
    for (const Facet& facet : model.facets) level_area += std::max(facet.normal().z, 0.0) / 2;
    bool is_reached = false;
    map.cell_index().for_each({to_point(plan.low), to_point(plan.high)}, [&](uint32_t index) {
        const NavCell& cell = map.nav_cells[index];
        if (is_reached || cell.region != 0) return;
        const std::span<const NavEdge> edges = map.nav_edges[cell.edges];
        const Point at = between(between(edges[0].from, edges[1].from, 1, 2), edges[2].from, 1, 3);
        is_reached = is_on_a_mesh(map, at, cell.level, step_height);
    });
    return level_area >= smallest_room && !is_reached;
}

}  // namespace

bool is_on_a_mesh(const Map& map, Point at, Level level, Metres tolerance) {
    const Metres ground = elevation_at(map, at, level);
    const std::optional<RayHit> hit = map.solids().cast({at, ground + tolerance}, {at, ground - tolerance});
    return hit && map.triangles[hit->triangle].face == Face::mesh;
}

std::vector<std::string> review_meshes(const Map& map, const Layout& layout) {
    std::vector<std::string> warnings;
    if (layout.models.empty() && layout.open_buildings.empty()) return warnings;
    review_lanes(map, warnings);
    for (const std::shared_ptr<const Model>& model : layout.models) {
        if (!is_cut_off(map, *model)) continue;
        warnings.push_back("nobody can walk onto the mesh " + in_quotes(model->name) + " at " +
                           place_text(model->facets[0].centre().plan()) +
                           ". If somebody should, look at its doorways, and at whether it is buried or in the air");
        break;
    }
    return warnings;
}

}  // namespace borough::bake
