#include "sim/mechanics/movement/ramps.hpp"

#include <cstdlib>

namespace borough {
namespace {

struct RampCrossing {
    std::pair<int64_t, uint32_t> order{-1, 0};  // the squared distance from the start, and the ramp
    Point at;
    Level beyond = 0;
};

std::optional<RampCrossing> next_crossing(const Map& map, Point from, Point to, const RampCrossing& last) {
    std::optional<RampCrossing> next;
    map.ramp_index().for_each(Box::spanning(from, to), [&](uint32_t index) {
        const Ramp& ramp = map.ramps[index];
        const bool was_left = is_left(ramp.from, ramp.to, from);
        if (last.beyond != (was_left ? ramp.left_level : ramp.right_level)) return;
        if (was_left == is_left(ramp.from, ramp.to, to) || !segments_cross(from, to, ramp.from, ramp.to)) return;
        const Point at = crossing_point(from, to, ramp.from, ramp.to);
        const RampCrossing crossing{
            {length_squared(at - from), index}, at, was_left ? ramp.right_level : ramp.left_level};
        if (crossing.order > last.order && (!next || crossing.order < next->order)) next = crossing;
    });
    return next;
}

}  // namespace

Point crossing_point(Point from, Point to, Point a, Point b) {
    const int64_t before = std::abs(cross_wide(b - a, from - a)) / 2;
    const int64_t beyond = std::abs(cross_wide(b - a, to - a)) / 2;
    return between(from, to, before, before + beyond);
}

Level follow_ramps(const Map& map, Point from, Point to, Level level, FunctionRef<void(Point, Point, Level)> visit) {
    RampCrossing last{.at = from, .beyond = level};
    while (const std::optional<RampCrossing> next = next_crossing(map, from, to, last)) {
        if (visit) visit(last.at, next->at, last.beyond);
        last = *next;
    }
    if (visit) visit(last.at, to, last.beyond);
    return last.beyond;
}

}  // namespace borough
