#include "sim/core/geometry.hpp"

#include <bit>

namespace borough {
namespace {

int side_of(Point a, Point b, Point p) {
    const int64_t area = cross_wide(b - a, p - a);
    return (area > 0 ? 1 : 0) - (area < 0 ? 1 : 0);
}

}  // namespace

Point between(Point a, Point b, int64_t part, int64_t whole) {
    constexpr int share_bits = 26;
    if (part <= 0) return a;
    if (part >= whole) return b;
    const int excess = std::max(0, 64 - share_bits - std::countl_zero(static_cast<uint64_t>(whole)));
    const int64_t share = divide_truncated((part >> excess) << share_bits, whole >> excess);
    const auto scaled = [share](Metres d) { return Metres{saturate(shift_rounded(d.raw * share, share_bits))}; };
    return a + Offset{scaled(b.x - a.x), scaled(b.y - a.y)};
}

Point nearest_on_segment(Point p, Point a, Point b) {
    return between(a, b, dot_wide(p - a, b - a), length_squared(b - a));
}

bool segments_cross(Point a, Point b, Point c, Point d) {
    return side_of(a, b, c) != side_of(a, b, d) && side_of(c, d, a) != side_of(c, d, b);
}

}  // namespace borough
