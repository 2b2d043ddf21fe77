#include "sim/map/elevation.hpp"

#include <bitset>

namespace borough {
namespace {

constexpr Metres furthest_ground = 2_m;
// Rounding in baking leaves slivers between triangles.
constexpr Metres ground_sliver = 0.01_m;
// A floor lies this near to the mesh that it marks.
constexpr Metres floor_slack = 0.6_m;

Point on_relief_grid(Point at) {
    return {{static_cast<int32_t>(shift_rounded(at.x.raw, relief_shift))},
            {static_cast<int32_t>(shift_rounded(at.y.raw, relief_shift))}};
}

std::optional<Metres> elevation_within(const GroundTriangle& triangle, Point at) {
    const auto& [a, b, c] = triangle.corners;
    const Point origin = on_relief_grid(a.at);
    const Offset to_b = on_relief_grid(b.at) - origin;
    const Offset to_c = on_relief_grid(c.at) - origin;
    const Offset offset = on_relief_grid(at) - origin;
    const int64_t whole = cross_wide(to_b, to_c);
    const int64_t toward_b = cross_wide(offset, to_c);
    const int64_t toward_c = cross_wide(to_b, offset);
    if (whole <= 0 || toward_b < 0 || toward_c < 0 || toward_b + toward_c > whole) return std::nullopt;
    const int64_t rise = toward_b * (b.elevation - a.elevation).raw + toward_c * (c.elevation - a.elevation).raw;
    return a.elevation + Metres{saturate(divide_rounded(rise, whole))};
}

struct GroundPoint {
    Point3 point;
    const GroundTriangle* triangle;
};

std::optional<GroundPoint> ground_holding(const Map& map, Point at, Level level) {
    std::optional<GroundPoint> found;
    map.for_each_underfoot({at, at}, [&](const GroundTriangle& triangle) {
        if (found || triangle.level != level) return;
        if (const std::optional<Metres> elevation = elevation_within(triangle, at))
            found = {{at, *elevation}, &triangle};
    });
    return found;
}

std::optional<GroundPoint> ground_beside(const Map& map, Point at, Level level, Metres reach) {
    std::optional<GroundPoint> nearest;
    int64_t least = squared(reach) + 1;
    map.for_each_underfoot(Box::around(at, reach), [&](const GroundTriangle& triangle) {
        if (triangle.level != level) return;
        for (size_t side = 0; side < 3; ++side) {
            const Vertex& from = triangle.corners[side];
            const Vertex& to = triangle.corners[(side + 1) % 3];
            const Point3 point = between(Point3{from.at, from.elevation}, Point3{to.at, to.elevation},
                                         dot_wide(at - from.at, to.at - from.at), length_squared(to.at - from.at));
            if (length_squared(point.at - at) >= least) continue;
            least = length_squared(point.at - at);
            nearest = {point, &triangle};
        }
    });
    return nearest;
}

std::optional<GroundPoint> ground_within(const Map& map, Point at, Level level, Metres reach) {
    const std::optional<GroundPoint> holding = ground_holding(map, at, level);
    return holding ? holding : ground_beside(map, at, level, reach);
}

// Feet rest on the very triangles that an engine draws. Over a crack the floor itself carries them.
Metres exact_elevation(const Map& map, const GroundPoint& ground) {
    const auto [at, rough] = ground.point;
    if (ground.triangle->face == Face::ground) return rough;
    const std::optional<RayHit> hit = map.solids().cast({at, rough + floor_slack}, {at, rough - floor_slack});
    if (!hit) return rough;
    // To the grid of the vertices, so that a level floor has its own elevation to the last bit.
    return {static_cast<int32_t>(shift_rounded(hit->point.elevation.raw, relief_shift)) * (1 << relief_shift)};
}

Ratio grade_between_ends(const Map& map, Point at, Level level, Direction ahead, Metres reach) {
    const std::optional<GroundPoint> front = ground_within(map, at + ahead * reach, level, reach);
    const std::optional<GroundPoint> back = ground_within(map, at - ahead * reach, level, reach);
    if (!front || !back) return {};
    const Metres run = max(dot(front->point.at - back->point.at, ahead), reach / 2);
    return clamp((exact_elevation(map, *front) - exact_elevation(map, *back)) / run, -1_x, 1_x);
}

// None for a floor, which only roughly follows its mesh, or for a triangle that is too small to speak for a car.
std::optional<Ratio> grade_of_plane(const GroundTriangle& triangle, Direction ahead) {
    constexpr int64_t least_doubled_area = int64_t{4} << (2 * (fraction_bits - relief_shift));
    const auto& [a, b, c] = triangle.corners;
    const Offset to_b = on_relief_grid(b.at) - on_relief_grid(a.at);
    const Offset to_c = on_relief_grid(c.at) - on_relief_grid(a.at);
    const int64_t whole = cross_wide(to_b, to_c);
    if (triangle.face != Face::ground || whole < least_doubled_area) return std::nullopt;
    const Offset metre = on_relief_grid(Point{} + ahead * 1_m) - Point{};
    const int64_t rise = cross_wide(metre, to_c) * (b.elevation - a.elevation).raw +
                         cross_wide(to_b, metre) * (c.elevation - a.elevation).raw;
    return clamp(Ratio{saturate(divide_rounded(rise, whole))}, -1_x, 1_x);
}

bool is_right_there(const Footing& footing, Point at) { return within(at, footing.at, ground_sliver); }

}  // namespace

Metres elevation_at(const Map& map, Point at, Level level) {
    if (!map.has_height()) return {};
    const std::optional<GroundPoint> ground = ground_within(map, at, level, furthest_ground);
    return ground ? exact_elevation(map, *ground) : map.bottom();
}

bool has_ground(const Map& map, Point at, Level level) {
    return !map.has_height() || ground_within(map, at, level, ground_sliver).has_value();
}

void for_each_footing(const Map& map, Point at, Metres reach, FunctionRef<void(const Footing&)> visit) {
    std::bitset<256> is_near;
    map.for_each_underfoot(Box::around(at, reach), [&](const GroundTriangle& triangle) {
        is_near.set(static_cast<size_t>(triangle.level + 128));
    });
    for (int bit = 0; bit < 256; ++bit) {
        if (!is_near[static_cast<size_t>(bit)]) continue;
        const auto level = static_cast<Level>(bit - 128);
        // The same search as elevation_at(), so that the two agree to the last bit.
        const std::optional<GroundPoint> ground = ground_within(map, at, level, furthest_ground);
        if (ground && within(at, ground->point.at, reach))
            visit({level, exact_elevation(map, *ground), ground->point.at});
    }
}

std::optional<Footing> ground_nearest(const Map& map, const Point3& place) {
    // Ground that is beside the place counts as further off, so that a ledge does not win over the floor beneath.
    const auto miss = [&](const Footing& footing) {
        return int64_t{abs(footing.elevation - place.elevation).raw} + 4 * int64_t{distance(place.at, footing.at).raw};
    };
    std::optional<Footing> best;
    for_each_footing(map, place.at, 1_m, [&](const Footing& footing) {
        // Where a bridge's end lies on the ground, the ground wins.
        const int64_t margin = footing.level == 0 ? (0.05_m).raw : (best && best->level == 0 ? -(0.05_m).raw : 0);
        if (!best || miss(footing) < miss(*best) + margin) best = footing;
    });
    return best;
}

std::optional<Footing> ground_beneath(const Map& map, const Point3& feet, Level level, Metres reach) {
    // Less than the headroom between any two floors.
    constexpr Metres own_level_bonus = 1.5_m;
    const auto merit = [&](const Footing& footing) {
        const bool is_there = is_right_there(footing, feet.at);
        const Metres bonus = footing.level == level ? own_level_bonus : 0_m;
        return std::pair(is_there, is_there ? footing.elevation + bonus : -distance(feet.at, footing.at));
    };
    std::optional<Footing> best;
    for_each_footing(map, feet.at, reach, [&](const Footing& footing) {
        if (footing.elevation > feet.elevation + step_height) return;
        if (!best || merit(footing) > merit(*best)) best = footing;
    });
    return best;
}

Ratio grade_at(const Map& map, Point at, Level level, Direction ahead, Metres reach) {
    if (!map.has_height()) return {};
    // Every car asks at every tick, and this takes one search in place of two.
    const std::optional<GroundPoint> ground = ground_holding(map, at, level);
    const std::optional<Ratio> of_plane = ground ? grade_of_plane(*ground->triangle, ahead) : std::nullopt;
    return of_plane ? *of_plane : grade_between_ends(map, at, level, ahead, reach);
}

Tilt tilt_at(const Map& map, Point at, Level level, Angle facing, Offset half_size) {
    if (!map.has_height()) return {};
    // The axles are about this far out.
    const Metres half_wheelbase = half_size.x * 0.6_x;
    const Direction ahead = direction_of(facing);
    const Ratio along = grade_between_ends(map, at, level, ahead, half_wheelbase);
    const Ratio across = grade_between_ends(map, at, level, left_of(ahead), half_size.y);
    return {angle_of(fixed_one, along.raw), angle_of(fixed_one, across.raw)};
}

}  // namespace borough
