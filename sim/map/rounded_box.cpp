#include "sim/map/rounded_box.hpp"

#include <array>

namespace borough {

int64_t RoundedBox::support(Direction way) const {
    const Metres beyond_the_line = half_width * abs(cross(along, way)) + rounding;
    return std::max(dot_wide(from, way), dot_wide(to, way)) + int64_t{beyond_the_line.raw} * fixed_one;
}

bool RoundedBox::touches(Point a, Point b, Metres radius) const {
    if (!boxes_overlap(bounds(), Box::spanning(a, b, radius))) return false;
    const auto in_frame = [this](Point at) { return Point{dot(at - from, along), cross(along, at - from)}; };
    const Point start = in_frame(a);
    const Point end = in_frame(b);
    const Box core{{0_m, -half_width}, {in_frame(to).x, half_width}};
    const Metres reach = rounding + radius;
    if (within(start, core.nearest(start), reach) || within(end, core.nearest(end), reach)) return true;

    const std::array<Point, 4> corners{core.low, {core.high.x, core.low.y}, core.high, {core.low.x, core.high.y}};
    const auto is_grazed = [&](Point corner) { return within(corner, nearest_on_segment(corner, start, end), reach); };
    return segments_cross(start, end, corners[0], corners[2]) || segments_cross(start, end, corners[1], corners[3]) ||
           std::ranges::any_of(corners, is_grazed);
}

}  // namespace borough
