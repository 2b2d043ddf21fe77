// Snap rounding: edges that cross or nearly touch are made to share points, so that they can all be fixed.

#include "content/bake/mesh/tile.hpp"

namespace borough::bake {
namespace {

constexpr int32_t snap_reach = 3;  // lattice steps

class Snapper {
public:
    explicit Snapper(const Bounds& tile) : origin_(tile.low), far_(rounded_from(tile.high)) {}

    void add(const Line& line) {
        uint32_t from = point_at(rounded_from(line[0]));
        for (size_t i = 1; i < line.size(); ++i) {
            const uint32_t to = point_at(rounded_from(line[i]));
            if (to != from) segments_.push_back({std::min(from, to), std::max(from, to)});
            from = to;
        }
    }

    Triangulation finish() {
        std::sort(segments_.begin(), segments_.end());
        segments_.erase(std::unique(segments_.begin(), segments_.end()), segments_.end());
        add_meeting_points();
        Triangulation mesh(points_);
        for (const auto& [from, to] : segments_) {
            uint32_t last = from;
            for (const auto& [along, point] : points_near(from, to)) {
                mesh.fix_edge(last, point);
                last = point;
            }
            mesh.fix_edge(last, to);
        }
        mesh.improve();
        return mesh;
    }

private:
    LatticePoint rounded_from(Vec p) const {
        const auto steps = [](double metres) { return static_cast<int32_t>(std::lround(metres * lattice_per_metre)); };
        return {steps(p.x - origin_.x), steps(p.y - origin_.y)};
    }
    Vec place(uint32_t point) const {
        return {static_cast<double>(points_[point].x), static_cast<double>(points_[point].y)};
    }

    uint32_t point_at(LatticePoint p) {
        const auto to_border = [](int32_t value, int32_t far) {
            if (value <= snap_reach) return 0;
            return value >= far - snap_reach ? far : value;
        };
        p = {to_border(p.x, far_.x), to_border(p.y, far_.y)};
        for (auto near = by_place_.lower_bound({p.x - snap_reach, 0});
             near != by_place_.end() && near->first.x <= p.x + snap_reach; ++near) {
            if (std::abs(near->first.y - p.y) <= snap_reach) return near->second;
        }
        by_place_.emplace(p, count_of(points_));
        points_.push_back(p);
        return count_of(points_) - 1;
    }

    void add_meeting_points() {
        std::vector<std::pair<Bounds, std::array<uint32_t, 2>>> sorted;
        sorted.reserve(segments_.size());
        for (const auto& ends : segments_) sorted.emplace_back(Bounds::of(place(ends[0]), place(ends[1])), ends);
        std::stable_sort(sorted.begin(), sorted.end(), [](auto& a, auto& b) { return a.first.low.x < b.first.low.x; });
        for (auto one = sorted.begin(); one != sorted.end(); ++one) {
            const Vec a = place(one->second[0]);
            const Vec b = place(one->second[1]);
            for (auto other = one + 1; other != sorted.end() && other->first.low.x <= one->first.high.x; ++other) {
                if (!one->first.overlaps(other->first)) continue;
                const Vec c = place(other->second[0]);
                const Vec d = place(other->second[1]);
                const auto share = crossing_share(a, b, c, d);
                // An end that is near the other segment is a meeting point already.
                const auto near = [](Vec p, Vec from, Vec to) {
                    return distance(p, nearest_on_segment(p, from, to)) < snap_reach;
                };
                if (share && !near(a, c, d) && !near(b, c, d) && !near(c, a, b) && !near(d, a, b))
                    point_at(rounded_from(origin_ + mix(a, b, *share) * (1 / lattice_per_metre)));
            }
        }
    }

    std::vector<std::pair<double, uint32_t>> points_near(uint32_t from, uint32_t to) const {
        const Vec a = place(from);
        const Vec direction = unit(place(to) - a);
        const double span = distance(a, place(to));
        std::vector<std::pair<double, uint32_t>> found;
        const auto [left, right] = std::minmax(points_[from].x, points_[to].x);
        for (auto near = by_place_.lower_bound({left - snap_reach, 0});
             near != by_place_.end() && near->first.x <= right + snap_reach; ++near) {
            const Vec offset = place(near->second) - a;
            const double along = dot(offset, direction);
            if (std::abs(cross(direction, offset)) < snap_reach && along > 0.5 && along < span - 0.5)
                found.emplace_back(along, near->second);
        }
        std::sort(found.begin(), found.end());
        return found;
    }

    Vec origin_;
    LatticePoint far_;
    std::vector<LatticePoint> points_;
    std::map<LatticePoint, uint32_t> by_place_;
    std::vector<std::array<uint32_t, 2>> segments_;
};

}  // namespace

Triangulation triangulate(const Bounds& tile, const std::vector<Coat>& coats) {
    Snapper snapper(tile);
    snapper.add(closed(tile.ring()));
    for (const Coat& coat : coats) {
        for (const Line& ring : coat.shape) {
            for (const Line& part : clipped(closed(ring), tile)) snapper.add(part);
        }
    }
    return snapper.finish();
}

}  // namespace borough::bake
