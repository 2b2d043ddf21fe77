#include "content/bake/floors/floor_polygon.hpp"

namespace borough::bake {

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
