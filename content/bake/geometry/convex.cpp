#include "content/bake/geometry/convex.hpp"

namespace borough::bake {
namespace {

// The part where side(corner) is not negative.
template <class F>
Convex part_on_side(const Convex& polygon, F side) {
    Convex kept;
    for (size_t i = 0; i < polygon.size(); ++i) {
        const Vec3 next = polygon[(i + 1) % polygon.size()];
        const double here = side(polygon[i]);
        const double there = side(next);
        if (here >= 0) kept.push_back(polygon[i]);
        if (here * there < 0) kept.push_back(mix(polygon[i], next, here / (here - there)));
    }
    return kept.size() >= 3 ? kept : Convex{};
}

}  // namespace

Facet facet_in(const MapData& map, const Triangle& triangle) {
    Facet facet{{}, triangle.face, triangle.level, triangle.surface};
    for (size_t i = 0; i < 3; ++i) {
        const Vertex& vertex = map.vertices[triangle.corners[i]];
        facet.corners[i] = raised(to_vec(vertex.at), to_double(vertex.elevation));
    }
    return facet;
}

Line seen_from_above(const Convex& polygon) {
    Line ring;
    for (const Vec3 corner : polygon) ring.push_back(corner.plan());
    return ring;
}

Vec3 centre_of(const Convex& polygon) {
    Vec3 sum;
    for (const Vec3 corner : polygon) sum = sum + corner;
    return sum * (1.0 / static_cast<double>(polygon.size()));
}

Convex part_between(const Convex& polygon, double lowest, double highest) {
    const Convex above = part_on_side(polygon, [&](Vec3 p) { return p.z - lowest; });
    return part_on_side(above, [&](Vec3 p) { return highest - p.z; });
}

Convex part_over(Convex polygon, const Line& ring) {
    for (size_t i = 0; i < ring.size() && !polygon.empty(); ++i) {
        const Vec side = ring[(i + 1) % ring.size()] - ring[i];
        polygon = part_on_side(polygon, [&](Vec3 p) { return cross(side, p.plan() - ring[i]); });
    }
    return polygon;
}

}  // namespace borough::bake
