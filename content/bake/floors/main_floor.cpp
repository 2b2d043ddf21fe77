#include "content/bake/floors/main_floor.hpp"

#include "content/bake/geometry/convex.hpp"
#include "content/bake/geometry/parallel.hpp"
#include "content/bake/geometry/polyline.hpp"

namespace borough::bake {
namespace {

// A room has a ceiling and walls that face it. A roof has few, and from within a solid only their backs are seen.
double enclosure_of(const FloorPolygon& polygon, const MapData& map, const Bvh& solids) {
    constexpr int rays = 8;
    constexpr double reach = 60;
    constexpr double open_ground = 0.2;
    const Vec3 eye = polygon.facets.front().centre() + Vec3{0, 0, 1.5};
    const Point3 from{to_point(eye.plan()), to_fixed(eye.z)};
    const auto normal_of = [&](const RayHit& hit) { return facet_in(map, map.triangles[hit.triangle]).normal(); };
    const std::optional<RayHit> ceiling = solids.cast(from, {from.at, from.elevation + to_fixed(reach)});
    double score = open_ground + (ceiling && normal_of(*ceiling).z < 0 ? 1 : 0);
    for (int i = 0; i < rays; ++i) {
        const Vec way = heading((i + 0.3) * 2 * pi / rays);
        const Point end = world_box.nearest(to_point(eye.plan() + way * reach));
        const std::optional<RayHit> hit = solids.cast(from, {end, from.elevation});
        if (!hit) continue;
        const bool faces_it = dot(normal_of(*hit).plan(), way) < 0;
        score += (faces_it ? 1.0 : -0.9 * open_ground) / rays;
    }
    return score;
}

}  // namespace

bool carries(const FloorPolygon& polygon, Vec3 place) {
    return std::ranges::any_of(polygon.facets, [&](const Facet& facet) {
        const Vec3 offset = place - nearest_in_plan(facet, place.plan());
        return length(offset.plan()) < 0.3 && offset.z > -0.4 && offset.z < 1.8;
    });
}

Ranking rank_floors(const FloorPolygons& polygons, const MapData& map, const Bvh& solids, std::optional<Vec3> start) {
    // More square metres than any map has.
    constexpr double decisive = 1e10;
    const auto weigh = [&](size_t i) {
        const FloorPolygon& polygon = polygons[i];
        if (start && carries(polygon, *start)) return decisive;
        return polygon.facets.empty() ? 0 : signed_area(polygon.ring()) * enclosure_of(polygon, map, solids);
    };
    return rank_groups(connected_floors(polygons), made_in_parallel(polygons.size(), weigh));
}

}  // namespace borough::bake
