#include "content/bake/geometry/cover.hpp"

#include "content/bake/mesh/triangulation.hpp"

namespace borough::bake {
namespace {

using CoverTriangles = std::vector<std::array<uint32_t, 3>>;

// Empty if one of them would be turned over.
CoverTriangles fan_over(const Line& ring) {
    CoverTriangles fan;
    for (uint32_t i = 2; i < ring.size(); ++i) {
        if (ring.size() > 3 && cross(ring[i - 1] - ring[0], ring[i] - ring[0]) < 0) return {};
        fan.push_back({0, i - 1, i});
    }
    return fan;
}

}  // namespace

CoverTriangles cover_with_triangles(const Shape& shape) {
    if (shape.empty()) return {};
    if (CoverTriangles fan = shape.size() == 1 ? fan_over(shape[0]) : CoverTriangles{}; !fan.empty()) return fan;

    const Bounds box = bounds_of(shape);
    const Vec size = box.high - box.low;
    if (!std::isnormal(size.x) || !std::isnormal(size.y)) return {};
    // The lattice only decides which points are joined. Points that fall together on it become one.
    std::map<LatticePoint, uint32_t> numbers;
    std::vector<LatticePoint> points;
    std::vector<uint32_t> originals;  // of each of `points`
    std::vector<uint32_t> merged;     // for each original
    Shape snapped;
    for (const Line& ring : shape) {
        Line& snapped_ring = snapped.emplace_back();
        for (const Vec p : ring) {
            const Vec at{std::round((p.x - box.low.x) / size.x * max_lattice),
                         std::round((p.y - box.low.y) / size.y * max_lattice)};
            const LatticePoint point{static_cast<int32_t>(at.x), static_cast<int32_t>(at.y)};
            const auto [found, is_new] = numbers.try_emplace(point, count_of(points));
            if (is_new) points.push_back(point);
            if (is_new) originals.push_back(count_of(merged));
            merged.push_back(found->second);
            snapped_ring.push_back(at);
        }
    }

    Triangulation mesh(points);
    size_t first = 0;
    for (const Line& ring : shape) {
        for (size_t i = 0; i < ring.size(); ++i) {
            const uint32_t from = merged[first + i];
            const uint32_t to = merged[first + (i + 1) % ring.size()];
            if (from != to) mesh.fix_edge(from, to);
        }
        first += ring.size();
    }

    CoverTriangles triangles;
    for (uint32_t edge = 0; edge < mesh.edges().size(); edge += 3) {
        const std::array corners{mesh.edges()[edge].from, mesh.edges()[edge + 1].from, mesh.edges()[edge + 2].from};
        if (std::ranges::max(corners) >= points.size()) continue;
        Vec middle;
        for (const uint32_t corner : corners) middle = middle + Vec{points[corner].x / 3.0, points[corner].y / 3.0};
        if (contains(snapped, middle))
            triangles.push_back({originals[corners[0]], originals[corners[1]], originals[corners[2]]});
    }
    return triangles;
}

}  // namespace borough::bake
