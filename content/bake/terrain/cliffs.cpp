#include "content/bake/terrain/cliffs.hpp"

#include "content/bake/geometry/convex.hpp"
#include "sim/map/elevation.hpp"

namespace borough::bake {
namespace {

using CliffSide = std::pair<Spot, Spot>;

CliffSide side_of(const Facet& facet, size_t side) {
    return {spot_of(facet.corners[side].plan()), spot_of(facet.corners[(side + 1) % 3].plan())};
}

bool is_steep_and_open(const Facet& facet) {
    const Vec3 normal = facet.normal();
    return facet.level == 0 && facet.surface == Surface::ground && length(normal.plan()) > normal.z;
}

// A sliver may be as steep as it likes, if one step crosses it.
double rise_across(const Facet& facet) {
    const auto [lowest, highest] = std::ranges::minmax(facet.corners, {}, &Vec3::z);
    double longest = 0;
    for (size_t i = 0; i < 3; ++i) longest = std::max(longest, length(facet.corners[i] - facet.corners[(i + 1) % 3]));
    return std::min(highest.z - lowest.z, length(facet.normal()) / longest);
}

}  // namespace

void add_land_edge(Vec from, Vec to, double rise, Obstacles& obstacles, MapData& map) {
    obstacles.walls.add(from, to, 0);
    const WallKind kind = rise < -to_double(step_height) ? WallKind::drop : WallKind::rim;
    map.walls.push_back({to_point(from), to_point(to), {}, to_fixed(std::clamp(rise, 0.0, 1.0)), 0, kind});
}

void fence_cliffs(Facets& land, Obstacles& obstacles, MapData& map) {
    std::vector<Facet*> steep;
    std::map<CliffSide, uint32_t> owners;
    for (Facet& facet : land) {
        if (!is_steep_and_open(facet)) continue;
        for (size_t side = 0; side < 3; ++side) owners[side_of(facet, side)] = count_of(steep);
        steep.push_back(&facet);
    }
    Groups cliffs(steep.size());
    for (const auto& [side, owner] : owners) {
        if (const auto twin = owners.find({side.second, side.first}); twin != owners.end())
            cliffs.join(owner, twin->second);
    }
    std::vector<double> rises(steep.size());
    for (uint32_t i = 0; i < steep.size(); ++i)
        rises[cliffs.of(i)] = std::max(rises[cliffs.of(i)], rise_across(*steep[i]));

    for (uint32_t i = 0; i < steep.size(); ++i) {
        if (rises[cliffs.of(i)] < 2 * to_double(step_height)) continue;
        Facet& facet = *steep[i];
        facet.face = Face::earth;
        const Shape plan{seen_from_above(convex_of(facet))};
        obstacles.blocked.add(grown(plan, to_double(mesh_clearance), Corners::sharp), 0);
        for (size_t side = 0; side < 3; ++side) {
            const auto [first, second] = side_of(facet, side);
            if (first == second || owners.contains({second, first})) continue;
            const Vec from = facet.corners[(side + 1) % 3].plan();
            const Vec to = facet.corners[side].plan();
            const bool faces_the_land = dot(facet.normal().plan(), left_of(to - from)) > 0;
            add_land_edge(from, to, faces_the_land ? 1 : -1, obstacles, map);
        }
    }
}

}  // namespace borough::bake
