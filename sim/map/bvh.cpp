#include "sim/map/bvh.hpp"

#include <cstdlib>

#include "sim/core/geometry.hpp"

namespace borough {
namespace {

using GridCell = Bvh::Cell;
using Wide3 = std::array<int64_t, 3>;

constexpr size_t leaf_triangles = 4;
constexpr Metres longest_exact_ray = 256_m;
constexpr int ray_share_bits = 26;
constexpr int64_t whole_ray = int64_t{1} << ray_share_bits;

GridCell grid_cell_of(Point at, Metres elevation) {
    const auto rounded = [](Metres value) { return static_cast<int32_t>(shift_rounded(value.raw, relief_shift)); };
    return {rounded(at.x), rounded(at.y), rounded(elevation)};
}

Wide3 difference(const GridCell& to, const GridCell& from) {
    return {int64_t{to[0]} - from[0], int64_t{to[1]} - from[1], int64_t{to[2]} - from[2]};
}

Wide3 cross3(const Wide3& a, const Wide3& b) {
    return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

int64_t dot3(const Wide3& a, const Wide3& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

struct GridBox {
    GridCell low{INT32_MAX, INT32_MAX, INT32_MAX};
    GridCell high{INT32_MIN, INT32_MIN, INT32_MIN};

    GridBox& add(const GridCell& cell) {
        for (size_t axis = 0; axis < 3; ++axis) {
            low[axis] = std::min(low[axis], cell[axis]);
            high[axis] = std::max(high[axis], cell[axis]);
        }
        return *this;
    }
    bool overlaps(const GridBox& other) const {
        return low[0] <= other.high[0] && other.low[0] <= high[0] && low[1] <= other.high[1] &&
               other.low[1] <= high[1] && low[2] <= other.high[2] && other.low[2] <= high[2];
    }
    size_t longest_axis() const {
        const Wide3 size = difference(high, low);
        return static_cast<size_t>(std::max_element(size.begin(), size.end()) - size.begin());
    }
};

GridBox box_round(const std::array<GridCell, 3>& corners) {
    return GridBox{}.add(corners[0]).add(corners[1]).add(corners[2]);
}

struct GridRay {
    GridCell from;
    Wide3 run;

    // By separating axes, for the endless line. Lengths are doubled, so that the box's centre is whole.
    bool passes_through(const GridBox& box) const {
        const Wide3 size = difference(box.high, box.low);
        Wide3 to_centre = difference(box.low, from);
        for (size_t axis = 0; axis < 3; ++axis) to_centre[axis] = 2 * to_centre[axis] + size[axis];
        const Wide3 miss = cross3(to_centre, run);
        const auto is_within = [&](size_t axis, size_t a, size_t b) {
            return std::abs(miss[axis]) <= size[a] * std::abs(run[b]) + size[b] * std::abs(run[a]);
        };
        return is_within(2, 0, 1) && is_within(0, 1, 2) && is_within(1, 0, 2);
    }

    // Möller and Trumbore's test. The result is a share of `whole_ray`.
    std::optional<int64_t> meets(const std::array<GridCell, 3>& corners) const {
        const Wide3 first = difference(corners[1], corners[0]);
        const Wide3 second = difference(corners[2], corners[0]);
        const Wide3 normal = cross3(first, second);
        const int64_t closing = -dot3(run, normal);
        if (closing == 0) return std::nullopt;
        const int64_t sign = closing > 0 ? 1 : -1;
        const int64_t whole = sign * closing;
        const Wide3 offset = difference(from, corners[0]);
        const int64_t part = sign * dot3(offset, normal);
        const Wide3 moment = cross3(offset, run);
        const int64_t u = sign * dot3(second, moment);
        const int64_t v = -sign * dot3(first, moment);
        if (part < 0 || part > whole || u < 0 || v < 0 || u + v > whole) return std::nullopt;
        const int excess = std::max(0, 64 - ray_share_bits - std::countl_zero(static_cast<uint64_t>(whole)));
        return divide_truncated((part >> excess) << ray_share_bits, whole >> excess);
    }

    // All of the ray up to that share, and a little more.
    GridBox reach(int64_t share) const {
        GridBox box = GridBox{}.add(from);
        for (const int32_t margin : {-1, 1}) {
            GridCell end = from;
            for (size_t axis = 0; axis < 3; ++axis)
                end[axis] += static_cast<int32_t>(shift_rounded(run[axis] * share, ray_share_bits)) + margin;
            box.add(end);
        }
        return box;
    }
};

Normal normal_facing(const std::array<GridCell, 3>& corners, const Wide3& run) {
    constexpr int kept_bits = 24;
    Wide3 normal = cross3(difference(corners[1], corners[0]), difference(corners[2], corners[0]));
    const int64_t sign = dot3(normal, run) < 0 ? 1 : -1;
    const int64_t largest = std::max({std::abs(normal[0]), std::abs(normal[1]), std::abs(normal[2])});
    for (int64_t& part : normal) part = divide_rounded(sign * part * (int64_t{1} << kept_bits), largest);
    const int64_t size = integer_sqrt(static_cast<uint64_t>(dot3(normal, normal)));
    const auto unit = [size](int64_t part) { return Ratio{saturate(divide_rounded(part * fixed_one, size))}; };
    return {{unit(normal[0]), unit(normal[1])}, unit(normal[2])};
}

}  // namespace

Point3 between(const Point3& a, const Point3& b, int64_t part, int64_t whole) {
    return {between(a.at, b.at, part, whole), between(Point{a.elevation}, Point{b.elevation}, part, whole).x};
}

struct Bvh::Item {
    Cell low;
    Cell high;
    uint32_t triangle;

    int32_t middle(size_t axis) const { return low[axis] + high[axis]; }
};

Bvh::Bvh(std::span<const Vertex> vertices, std::span<const Triangle> triangles)
    : vertices_(vertices), triangles_(triangles) {
    std::vector<Item> items;
    for (uint32_t i = 0; i < triangles.size(); ++i) {
        const GridBox box = box_round(corners_of(i));
        if (triangles[i].is_solid()) items.push_back({box.low, box.high, i});
    }
    order_.reserve(items.size());
    if (!items.empty()) build(items);
}

std::array<Bvh::Cell, 3> Bvh::corners_of(uint32_t triangle) const {
    const auto cell = [&](size_t corner) {
        const Vertex& vertex = vertices_[triangles_[triangle].corners[corner].value];
        return grid_cell_of(vertex.at, vertex.elevation);
    };
    return {cell(0), cell(1), cell(2)};
}

// Each side gets at least a quarter, which bounds the depth whatever the triangles are.
void Bvh::build(std::span<Item> items) {  // NOLINT(misc-no-recursion)
    GridBox bounds;
    GridBox middles;
    for (const Item& item : items) {
        bounds.add(item.low).add(item.high);
        middles.add({item.middle(0), item.middle(1), item.middle(2)});
    }
    const size_t node = nodes_.size();
    nodes_.push_back({bounds.low, bounds.high});
    if (items.size() <= leaf_triangles) {
        nodes_[node].first = static_cast<uint32_t>(order_.size());
        nodes_[node].count = static_cast<uint32_t>(items.size());
        for (const Item& item : items) order_.push_back(item.triangle);
        return;
    }
    const size_t axis = middles.longest_axis();
    const int64_t divide = (int64_t{middles.low[axis]} + middles.high[axis]) / 2;
    const auto upper =
        std::ranges::stable_partition(items, [&](const Item& item) { return item.middle(axis) <= divide; });
    size_t half = items.size() - upper.size();
    if (std::min(half, upper.size()) * 4 < items.size()) {
        std::ranges::sort(items, {}, [axis](const Item& item) { return std::pair(item.middle(axis), item.triangle); });
        half = items.size() / 2;
    }
    build(items.first(half));
    nodes_[node].first = static_cast<uint32_t>(nodes_.size());
    build(items.subspan(half));
}

std::optional<RayHit> Bvh::cast(const Point3& from, const Point3& to) const {
    if (nodes_.empty()) return std::nullopt;
    const Offset run = to.at - from.at;
    const Metres longest = std::max({abs(run.x), abs(run.y), abs(to.elevation - from.elevation)});
    const int32_t pieces = 1 + longest.raw / longest_exact_ray.raw;
    for (int32_t piece = 0; piece < pieces; ++piece) {
        const std::optional<RayHit> hit =
            cast_short(between(from, to, piece, pieces), between(from, to, piece + 1, pieces));
        if (hit) return hit;
    }
    return std::nullopt;
}

std::optional<RayHit> Bvh::cast_short(const Point3& from, const Point3& to) const {
    const GridCell start = grid_cell_of(from.at, from.elevation);
    const GridRay ray{start, difference(grid_cell_of(to.at, to.elevation), start)};
    GridBox reach = ray.reach(whole_ray);
    std::pair<int64_t, uint32_t> nearest{whole_ray, UINT32_MAX};
    // Three quarters, taken 78 times, leave less than one of any number of triangles.
    std::array<uint32_t, 80> waiting{0};
    for (size_t count = 1; count > 0;) {
        const uint32_t index = waiting[--count];
        const Node& node = nodes_[index];
        const GridBox box{node.low, node.high};
        if (!box.overlaps(reach) || !ray.passes_through(box)) continue;
        if (node.count == 0) {
            waiting[count++] = node.first;
            waiting[count++] = index + 1;
            continue;
        }
        for (const uint32_t triangle : std::span(order_).subspan(node.first, node.count)) {
            const std::array<GridCell, 3> corners = corners_of(triangle);
            const std::optional<int64_t> share = box_round(corners).overlaps(reach) ? ray.meets(corners) : std::nullopt;
            if (!share || std::pair(*share, triangle) >= nearest) continue;
            nearest = {*share, triangle};
            reach = ray.reach(*share);
        }
    }
    if (nearest.second == UINT32_MAX) return std::nullopt;
    return RayHit{between(from, to, nearest.first, whole_ray),
                  normal_facing(corners_of(nearest.second), ray.run),
                  {nearest.second}};
}

}  // namespace borough
