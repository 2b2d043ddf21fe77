#include "content/bake/walks/walk_net.hpp"

namespace borough::bake {

double WalkNet::clearance(Vec a, Vec b, Level level, double reach) const {
    for (const Segments* segments : {&obstacles.walls, &ground.kerbs, &ground.ramp_lines})
        reach = segments->clearance(a, b, level, reach);
    return reach;
}

bool WalkNet::passable(Vec a, Vec b, Level level) const {
    return clearance(a, b, level, narrowest_half_width) >= narrowest_half_width;
}

bool WalkNet::standable(Vec at, Level level) const {
    return !ground.driven.contains(at, level) && !obstacles.blocked.contains(at, level) &&
           (level == 0 || ground.decks.contains(at, level));
}

uint32_t WalkNet::add(WalkPoint point) {
    grid_.add(count_of(points), {point.at, point.at}, point.level);
    points.push_back(std::move(point));
    return count_of(points) - 1;
}

void WalkNet::link(uint32_t a, uint32_t b) {
    points[a].links.push_back(b);
    points[b].links.push_back(a);
}

std::vector<uint32_t> WalkNet::neighbourhood(uint32_t point, int hops) const {
    std::vector<uint32_t> found{point};
    size_t next = 0;
    for (int hop = 0; hop < hops; ++hop) {
        for (const size_t end = found.size(); next < end; ++next) {
            for (const uint32_t other : points[found[next]].links) {
                if (std::find(found.begin(), found.end(), other) == found.end()) found.push_back(other);
            }
        }
    }
    return found;
}

void WalkNet::link_if_useful(uint32_t a, uint32_t b) {
    const std::vector<uint32_t> near = neighbourhood(a);
    if (std::find(near.begin(), near.end(), b) == near.end() && passable(points[a].at, points[b].at, points[a].level))
        link(a, b);
}

uint32_t WalkNet::nearest(Vec at, Level level, double reach, FunctionRef<bool(uint32_t)> accept) const {
    std::vector<std::pair<double, uint32_t>> options;
    grid_.for_each(Bounds::around(at, reach), level, [&](uint32_t i) {
        if (distance(at, points[i].at) <= reach && accept(i)) options.emplace_back(distance(at, points[i].at), i);
    });
    std::sort(options.begin(), options.end());
    options.resize(std::min<size_t>(options.size(), 8));
    for (const auto& [gap, i] : options) {
        if (passable(at, points[i].at, level)) return i;
    }
    return nothing;
}

void WalkNet::add_span(const WalkSpan& span) {
    points[span.from].pinned = points[span.to].pinned = true;
    spans.push_back(span);
}

uint32_t WalkNet::attach(Vec at, Level level, double reach, double least_clearance) {
    const auto roomy = [&](Vec p) { return clearance(p, p, level, least_clearance) >= least_clearance; };
    if (!standable(at, level)) return nothing;
    const uint32_t near = nearest(at, level, reach, [](uint32_t) { return true; });
    if (near == nothing) return nothing;
    if (distance(points[near].at, at) < 0.75 && roomy(points[near].at)) {
        // It slides along its line until it is abreast of the place, which keeps crossings square to their streets.
        WalkPoint& point = points[near];
        if (point.links.size() != 2 || point.pinned) return near;
        const Vec slid = nearest_on_segment(at, mix(points[point.links[0]].at, point.at, 0.3),
                                            mix(points[point.links[1]].at, point.at, 0.3));
        const auto in_sight = [&](uint32_t other) { return passable(slid, points[other].at, level); };
        if (roomy(slid) && in_sight(point.links[0]) && in_sight(point.links[1])) point.at = slid;
        return near;
    }
    if (!roomy(at)) return nothing;
    const uint32_t added = add({at, clearance(at, at, level, 1.5), level, false, points[near].line});
    link(near, added);
    return added;
}

}  // namespace borough::bake
