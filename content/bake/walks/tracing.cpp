// Lays points along the pavements and footpaths, each moved sideways to where there is most room.

#include "content/bake/geometry/parallel.hpp"
#include "content/bake/walks/walk_net.hpp"

namespace borough::bake {
namespace {

constexpr double trace_step = 1;
constexpr double contour_offset = 1.5;  // a gap between carriageways of less than twice this has no pavement
constexpr double trace_tile = 256;

using Trace = std::vector<std::optional<WalkPoint>>;

// The place within a strip, `across` from its middle, that has most room.
std::optional<WalkPoint> roomiest(const WalkNet& net, Vec middle, Vec across, double half_width, double leeway,
                                  Level level) {
    WalkPoint best{middle, net.clearance(middle, middle, level, half_width), level};
    if (!net.standable(middle, level)) best.half_width = 0;
    if (best.half_width >= half_width - 0.1) return best;
    constexpr double step = 0.2;
    for (int i = 1; i * step <= leeway; ++i) {
        for (const int side : {1, -1}) {
            // It keeps its whole width within the leeway.
            const double most = std::min(half_width, leeway + narrowest_half_width + 0.05 - i * step);
            if (most < best.half_width + 0.05) continue;
            const Vec at = middle + across * (side * i * step);
            const double room = net.clearance(at, at, level, most);
            if (room >= best.half_width + 0.05 && net.standable(at, level)) best = {at, room, level};
        }
    }
    return best.half_width >= narrowest_half_width ? std::optional(best) : std::nullopt;
}

std::optional<WalkPoint> pavement_point(const WalkNet& net, Vec on_contour, Level level) {
    const std::optional<SegmentHit> kerb = net.ground.kerbs.nearest(on_contour, level, 2 * contour_offset);
    if (!kerb) return std::nullopt;
    std::optional<SegmentHit> side = net.ground.sides.nearest(kerb->at, level, 2);
    if (!side) side = net.ground.sides.nearest(kerb->at, level, 30);
    if (!side || side->segment.owner == 0) return std::nullopt;
    const Vec outward = unit(on_contour - kerb->at);
    double width = std::min(side->segment.owner / 100.0, 39.0);
    // A wide pavement ends at the first wall or kerb, and two that share an island each keep to their own half.
    while (width > 3 && !net.passable(kerb->at + outward * 0.5, kerb->at + outward * (width - 0.5), level))
        width -= 0.5;
    return roomiest(net, kerb->at + outward * (width / 2), outward, width / 2, width / 2 - narrowest_half_width, level);
}

// Puts a gap wherever one point cannot be reached from the one before.
Trace broken_at_obstacles(const WalkNet& net, const Trace& trace) {
    Trace broken;
    for (const std::optional<WalkPoint>& point : trace) {
        if (point && !broken.empty() && broken.back()) {
            if (distance(broken.back()->at, point->at) < 0.3) continue;
            if (!net.passable(broken.back()->at, point->at, point->level)) broken.emplace_back();
        }
        broken.push_back(point);
    }
    return broken;
}

Trace trace_tile_pavements(const WalkNet& net, const Bounds& tile, Level level) {
    Trace trace;
    for (const Line& ring : grown(united(net.ground.driven.gather(tile.grown(8), level)), contour_offset)) {
        for (const Line& part : clipped(closed(ring), tile)) {
            const Line samples = Polyline(part).samples(trace_step);
            for (size_t i = 0; i + 1 < samples.size(); ++i) trace.push_back(pavement_point(net, samples[i], level));
            trace.emplace_back();
        }
    }
    return broken_at_obstacles(net, trace);
}

Trace trace_path(const WalkNet& net, const Footpath& path) {
    const Polyline course(path.points);
    const int count = std::max(1, static_cast<int>(std::ceil(course.length() / trace_step)));
    Trace trace;
    for (int i = 0; i <= count; ++i) {
        const double along = course.length() * i / count;
        const Vec at = course.at(along);
        const bool on_road = net.ground.driven.contains(at, path.level);
        trace.push_back(on_road ? std::nullopt
                                : roomiest(net, at, left_of(course.direction(along)), path.width / 2,
                                           path.width / 2 + 0.6, path.level));
    }
    return broken_at_obstacles(net, trace);
}

// Adds the stretches that run apart from the net, and links them to it where they meet it.
void merge_trace(WalkNet& net, const Trace& trace, uint32_t line, double least_reach) {
    uint32_t previous = nothing;
    bool merging = false;
    for (std::optional<WalkPoint> point : trace) {
        if (!point) {
            previous = nothing;
            continue;
        }
        const uint32_t recent = count_of(net.points) - std::min(count_of(net.points), 12U);
        const double slack = merging ? 0.7 : 0;
        const uint32_t twin = net.nearest(point->at, point->level, 2 * least_reach + 0.5, [&](uint32_t i) {
            const WalkPoint& other = net.points[i];
            return (other.line != line || i < recent) &&
                   distance(other.at, point->at) < std::max(least_reach, other.half_width + 0.6) + slack;
        });
        point->line = line;
        const uint32_t current = twin != nothing ? twin : net.add(*point);
        if (previous != nothing && previous != current) {
            if (twin == nothing && !merging) {
                net.link(previous, current);
            } else if (twin == nothing || !merging || net.points[previous].line != net.points[current].line) {
                net.link_if_useful(previous, current);
            }
        }
        previous = current;
        merging = twin != nothing;
    }
}

}  // namespace

void trace_pavements(WalkNet& net) {
    std::vector<std::pair<Bounds, Level>> tiles;
    for (const auto& [level, extent] : net.ground.driven.extents()) {
        for (const Bounds& tile : tiles_over(extent.grown(4), trace_tile)) tiles.emplace_back(tile, level);
    }
    uint32_t line = 0;
    for (Trace& trace : made_in_parallel(
             tiles.size(), [&](size_t i) { return trace_tile_pavements(net, tiles[i].first, tiles[i].second); })) {
        for (size_t i = 0; i < trace.size(); ++i) {
            if (!trace[i]) continue;
            const bool continues = i > 0 && trace[i - 1];
            trace[i]->line = continues ? line : ++line;
            const uint32_t added = net.add(*trace[i]);
            if (continues) net.link(added - 1, added);
        }
        trace = {};
    }
}

void trace_paths(WalkNet& net) {
    const std::vector<Footpath>& paths = net.ground.paths;
    const std::vector<Trace> traces =
        made_in_parallel(paths.size(), [&](size_t i) { return trace_path(net, paths[i]); });
    net.first_path_point = count_of(net.points);
    uint32_t line = net.points.empty() ? 0 : net.points.back().line;
    for (size_t i = 0; i < paths.size(); ++i) merge_trace(net, traces[i], ++line, paths[i].beside_street ? 3.5 : 2);
}

void stitch_ramps(WalkNet& net) {
    for (const RampPlan& ramp : net.ground.ramps) {
        for (const WalkTrack& track : ramp.tracks) {
            const Vec step = ramp.centre.direction * stitch_reach;
            const uint32_t from = net.attach(ramp.beside(track.left) - step, ramp.before, 5, narrowest_half_width);
            const uint32_t to = net.attach(ramp.beside(track.left) + step, ramp.after, 5, narrowest_half_width);
            if (from == nothing || to == nothing) continue;
            const Vec a = net.points[from].at;
            const Vec b = net.points[to].at;
            const Vec left = ramp.beside(ramp.left);
            const Vec right = ramp.beside(-ramp.right);
            double room =
                std::min({track.width / 2, segment_distance(a, b, left, left), segment_distance(a, b, right, right),
                          segment_distance(a, a, left, right), segment_distance(b, b, left, right)});
            for (const Level level : {ramp.before, ramp.after}) {
                room = net.obstacles.walls.clearance(a, b, level, net.ground.kerbs.clearance(a, b, level, room));
                for (const Segment& other : net.ground.ramp_lines.near(Bounds::of(a, b).grown(room), level)) {
                    if (&net.ground.ramps[other.owner] != &ramp)
                        room = std::min(room, segment_distance(a, b, other.from, other.to));
                }
            }
            if (room >= narrowest_half_width && crossing_share(a, b, left, right)) net.add_span({from, to, room});
        }
    }
}

}  // namespace borough::bake
