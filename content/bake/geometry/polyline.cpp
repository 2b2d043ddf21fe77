#include "content/bake/geometry/polyline.hpp"

namespace borough::bake {

Polyline::Polyline(const Line& points) : points_{points.front()}, along_{0} {
    for (const Vec p : points) {
        const double step = distance(points_.back(), p);
        if (step < 1e-3) continue;
        along_.push_back(along_.back() + step);
        points_.push_back(p);
    }
}

Vec Polyline::at(double along) const {
    if (points_.size() == 1) return points_[0];
    const auto i = static_cast<size_t>(std::upper_bound(along_.begin() + 1, along_.end() - 1, along) - along_.begin());
    return mix(points_[i - 1], points_[i], (along - along_[i - 1]) / (along_[i] - along_[i - 1]));
}

Line Polyline::part(double from, double to, double left) const {
    const double low = std::min(from, to);
    const double high = std::max(from, to);
    constexpr double shortest_step = 0.3;
    Line line{beside(low, left)};
    for (auto i = std::upper_bound(along_.begin(), along_.end(), low + shortest_step);
         i != along_.end() && *i < high - shortest_step; ++i) {
        line.push_back(beside(*i, left));
    }
    line.push_back(beside(high, left));
    if (from > to) std::reverse(line.begin(), line.end());
    return line;
}

Line Polyline::ribbon(double from, double to, double left, double right) const {
    Line ring = part(std::min(from, to), std::max(from, to), -right);
    const Line back = part(std::max(from, to), std::min(from, to), left);
    ring.insert(ring.end(), back.begin(), back.end());
    return ring;
}

Line Polyline::samples(double step) const {
    const int count = std::max(1, static_cast<int>(std::ceil(length() / step)));
    Line line;
    line.reserve(count + 1);
    for (int i = 0; i <= count; ++i) line.push_back(at(length() * i / count));
    return line;
}

Projection Polyline::project(Vec p) const {
    Projection best{0, dot(p - points_[0], p - points_[0])};
    size_t segment = 0;
    Vec foot = points_[0];
    for (size_t i = 1; i < points_.size(); ++i) {
        const Vec nearest = nearest_on_segment(p, points_[i - 1], points_[i]);
        if (const double squared = dot(p - nearest, p - nearest); squared < best.gap) {
            best.gap = squared;
            segment = i - 1;
            foot = nearest;
        }
    }
    return {along_[segment] + distance(points_[segment], foot), std::sqrt(best.gap)};
}

double length(const Line& line) {
    double sum = 0;
    for (size_t i = 1; i < line.size(); ++i) sum += distance(line[i - 1], line[i]);
    return sum;
}

double signed_area(const Line& ring) {
    double sum = 0;
    for (size_t i = 2; i < ring.size(); ++i) sum += cross(ring[i - 1] - ring[0], ring[i] - ring[0]);
    return sum / 2;
}

Line closed(Line ring) {
    if (!ring.empty()) ring.push_back(Vec(ring.front()));
    return ring;
}

Line simplified(const Line& line, double tolerance) {
    if (line.size() < 3) return line;
    Line kept{line.front()};
    std::vector<size_t> ends{line.size() - 1};
    for (size_t first = 0; !ends.empty();) {
        size_t furthest = first;
        double most = tolerance;
        for (size_t i = first + 1; i < ends.back(); ++i) {
            const double gap = distance(line[i], nearest_on_segment(line[i], line[first], line[ends.back()]));
            if (gap > most) std::tie(most, furthest) = std::pair(gap, i);
        }
        if (furthest != first) {
            ends.push_back(furthest);
            continue;
        }
        first = ends.back();
        ends.pop_back();
        kept.push_back(line[first]);
    }
    return kept;
}

std::vector<Line> clipped(const Line& line, const Bounds& box) {
    std::vector<Line> parts;
    for (size_t i = 1; i < line.size(); ++i) {
        const Vec a = line[i - 1];
        const Vec b = line[i];
        double enter = 0;
        double leave = 1;
        for (const auto axis : {&Vec::x, &Vec::y}) {
            const double step = b.*axis - a.*axis;
            if (step == 0) {
                if (a.*axis < box.low.*axis || a.*axis > box.high.*axis) leave = -1;
                continue;
            }
            const double low = (box.low.*axis - a.*axis) / step;
            const double high = (box.high.*axis - a.*axis) / step;
            enter = std::max(enter, std::min(low, high));
            leave = std::min(leave, std::max(low, high));
        }
        if (enter >= leave) continue;
        const Vec from = enter > 0 ? mix(a, b, enter) : a;
        if (parts.empty() || parts.back().back() != from) parts.push_back({from});
        parts.back().push_back(leave < 1 ? mix(a, b, leave) : b);
    }
    return parts;
}

}  // namespace borough::bake
