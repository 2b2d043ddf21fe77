#include "content/bake/floors/floor_polygon.hpp"

namespace borough::bake {

Vec3 nearest_in_plan(const Facet& facet, Vec at) {
    Vec3 nearest = facet.corners[0];
    bool is_inside = true;
    for (size_t side = 0; side < 3; ++side) {
        const Vec3 from = facet.corners[side];
        const Vec3 to = facet.corners[(side + 1) % 3];
        const Vec run = (to - from).plan();
        is_inside = is_inside && cross(run, at - from.plan()) >= 0;
        const double share = dot(run, run) > 0 ? dot(at - from.plan(), run) / dot(run, run) : 0;
        const Vec3 on_side = mix(from, to, std::clamp(share, 0.0, 1.0));
        if (distance(on_side.plan(), at) < distance(nearest.plan(), at)) nearest = on_side;
    }
    const Vec3 normal = facet.normal();
    if (!is_inside || normal.z < 1e-9) return nearest;
    return raised(at, facet.corners[0].z - dot(normal.plan(), at - facet.corners[0].plan()) / normal.z);
}

Line FloorPolygon::ring() const {
    Line corners;
    for (const FloorEdge& edge : edges) corners.push_back(edge.from);
    return corners;
}

double FloorPolygon::elevation(Vec at) const {
    std::pair<double, double> nearest{HUGE_VAL, 0};
    for (const Facet& facet : facets) {
        const Vec3 point = nearest_in_plan(facet, at);
        nearest = std::min(nearest, {distance(point.plan(), at), point.z});
    }
    return nearest.second;
}

std::vector<uint32_t> connected_floors(const FloorPolygons& polygons) {
    Groups groups(polygons.size());
    for (uint32_t i = 0; i < polygons.size(); ++i) {
        for (const FloorEdge& edge : polygons[i].edges) {
            if (edge.across != nothing) groups.join(i, edge.across);
        }
    }
    return groups.all();
}

}  // namespace borough::bake
