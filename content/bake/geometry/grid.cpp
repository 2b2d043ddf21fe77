#include "content/bake/geometry/grid.hpp"

namespace borough::bake {

void SpatialGrid::add(uint32_t item, const Bounds& bounds, Level level) {
    for_each_key(bounds, level, [&](uint64_t key) {
        std::vector<uint32_t>& items = cells_[key];
        if (items.empty() || items.back() != item) items.push_back(item);
    });
}

void SpatialGrid::add(uint32_t item, Vec from, Vec to, Level level) {
    const int pieces = 1 + static_cast<int>(distance(from, to) / size_);
    for (int i = 0; i < pieces; ++i)
        add(item, Bounds::of(mix(from, to, 1.0 * i / pieces), mix(from, to, (i + 1.0) / pieces)), level);
}

std::vector<uint32_t> SpatialGrid::near(const Bounds& bounds, Level level) const {
    std::vector<uint32_t> items;
    for_each(bounds, level, [&](uint32_t item) { items.push_back(item); });
    std::sort(items.begin(), items.end());
    items.erase(std::unique(items.begin(), items.end()), items.end());
    return items;
}

void Segments::add(Vec from, Vec to, Level level, uint32_t owner) {
    grid_.add(static_cast<uint32_t>(segments_.size()), from, to, level);
    segments_.push_back({from, to, owner});
}

void Segments::add(const Line& line, Level level, uint32_t owner) {
    for (size_t i = 1; i < line.size(); ++i) add(line[i - 1], line[i], level, owner);
}

std::vector<Segment> Segments::near(const Bounds& bounds, Level level) const {
    std::vector<Segment> found;
    for (const uint32_t i : grid_.near(bounds, level)) {
        if (bounds.overlaps(Bounds::of(segments_[i].from, segments_[i].to))) found.push_back(segments_[i]);
    }
    return found;
}

double Segments::clearance(Vec a, Vec b, Level level, double reach) const {
    const Bounds bounds = Bounds::of(a, b).grown(reach);
    grid_.for_each(bounds, level, [&](uint32_t i) {
        const Segment& segment = segments_[i];
        if (bounds.overlaps(Bounds::of(segment.from, segment.to)))
            reach = std::min(reach, segment_distance(a, b, segment.from, segment.to));
    });
    return reach;
}

double Segments::clearance(Vec p, Level level, double reach) const {
    const std::optional<SegmentHit> hit = nearest(p, level, reach);
    return hit ? hit->gap : reach;
}

std::optional<SegmentHit> Segments::nearest(Vec p, Level level, double reach) const {
    std::optional<SegmentHit> hit;
    double least = reach * reach;
    grid_.for_each(Bounds::around(p, reach), level, [&](uint32_t i) {
        const Vec at = nearest_on_segment(p, segments_[i].from, segments_[i].to);
        if (dot(at - p, at - p) >= least) return;
        least = dot(at - p, at - p);
        hit = {segments_[i], at, std::sqrt(least)};
    });
    return hit;
}

}  // namespace borough::bake
