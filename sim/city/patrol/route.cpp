#include "sim/city/patrol/route.hpp"

#include "sim/map/elevation.hpp"
#include "sim/mechanics/body.hpp"
#include "sim/world/suggestions.hpp"

namespace borough {
namespace {

Random draws_of(uint32_t seed, uint32_t index = 0) { return {seed, index, {}, "route.order"}; }

uint32_t any_other_point(uint32_t count, uint32_t point, Random& random) {
    return (point + 1 + random.below(count - 1)) % count;
}

// A shuffled lap visits the points in order of their keys.
uint64_t shuffled_key(const RouteCursor& cursor, uint32_t point) {
    return point == cursor.lap_first ? 0 : (uint64_t{draws_of(cursor.seed, point + 1).next()} << 32) + point + 1;
}

std::optional<RouteCursor> next_shuffled(const Route& route, RouteCursor cursor) {
    const uint64_t current = shuffled_key(cursor, cursor.point);
    uint64_t least = UINT64_MAX;
    RouteCursor next = cursor;
    for (uint32_t point = 0; point < route.points.count; ++point) {
        if (const uint64_t key = shuffled_key(cursor, point); key > current && key < least) {
            least = key;
            next.point = point;
        }
    }
    if (next.point != cursor.point) return next;
    if (!route.loop) return std::nullopt;
    Random random = draws_of(cursor.seed);
    next.point = next.lap_first = any_other_point(route.points.count, cursor.point, random);
    next.seed = random.next();
    return next;
}

}  // namespace

RouteCursor start_of(const Route& route, uint32_t seed) {
    const uint32_t count = std::max(route.points.count, 1U);
    const bool is_drawn = route.shuffle || route.mode == RouteMode::random;
    const uint32_t first = is_drawn                           ? draws_of(seed, UINT32_MAX).below(count)
                           : route.mode == RouteMode::reverse ? count - 1
                                                              : 0;
    return {first, false, first, seed};
}

std::optional<RouteCursor> next_after(const Route& route, RouteCursor cursor) {
    const uint32_t count = route.points.count;
    if (count == 0) return cursor;
    if (route.mode == RouteMode::random) {
        Random random = draws_of(cursor.seed);
        cursor.point = any_other_point(count, cursor.point, random);
        cursor.seed = random.next();
        return cursor;
    }
    if (route.shuffle) return next_shuffled(route, cursor);
    const bool at_first = cursor.point == 0;
    const bool at_last = cursor.point + 1 >= count;
    bool goes_back = route.mode == RouteMode::reverse;
    bool lap_is_over = goes_back ? at_first : at_last;
    if (route.mode == RouteMode::ping_pong) {
        lap_is_over = at_first && (cursor.backward || at_last);
        goes_back = cursor.backward = at_last || (cursor.backward && !at_first);
    }
    if (lap_is_over && !route.loop) return std::nullopt;
    cursor.point = (cursor.point + (goes_back ? count - 1 : 1)) % count;
    return cursor;
}

Result<Index<Route>> find_route(const World& world, std::string_view name) {
    const uint32_t row = world.table<Route>().find_row(name);
    if (row == no_row) return unknown_in_table(Route::label, "route", name);
    return Index<Route>{row};
}

Slice<RoutePoint> points_of(const World& world, Index<Route> route) {
    if (route.value >= world.table<Route>().size()) return {};
    const Slice<RoutePoint> points = world.table<Route>()[&Route::points][route.value];
    return uint64_t{points.first} + points.count <= world.table<RoutePoint>().size() ? points : Slice<RoutePoint>{};
}

Route route_at(const World& world, Index<Route> route) {
    if (route.value >= world.table<Route>().size()) return {};
    Route found = world.table<Route>().get(route.value);
    found.points = points_of(world, route);
    return found;
}

RoutePoint point_of(const World& world, const Route& route, uint32_t index) {
    RoutePoint point = world.table<RoutePoint>().get(route.points[index].value);
    if (world.has<Body>(point.anchor)) {
        const Body anchor = world.get<Body>(point.anchor);
        point.at = anchor.position;
        point.level = anchor.level;
        // The anchor itself stands on the point.
        point.radius += anchor.radius + 0.25_m;
    }
    return point;
}

Point on_route_curve(Point from, Offset leaving, Point to, Offset arriving, Ratio t) {
    const Ratio rest = 1_x - t;
    const Point along = between(from, to, (t * t * (3_x - t * 2)).raw, fixed_one);
    return world_box.nearest(along + (leaving * rest - arriving * t) * (t * rest));
}

RouteStop nearest_route_point(const World& world, Point at, Level level) {
    constexpr int32_t run_per_rise = 4;
    const Metres elevation = elevation_at(world.map(), at, level);
    RouteStop nearest;
    int64_t least = INT64_MAX;
    for (uint32_t row = 0; row < world.table<Route>().size(); ++row) {
        const Route route = route_at(world, {row});
        for (uint32_t index = 0; index < route.points.count; ++index) {
            const RoutePoint point = point_of(world, route, index);
            const int64_t in_plan = length_squared(point.at - at);
            if (in_plan >= least) continue;
            const Metres rise = min(abs(elevation_at(world.map(), point.at, point.level) - elevation), 1000_m);
            if (const int64_t gap = in_plan + squared(rise * run_per_rise); gap < least) {
                least = gap;
                nearest = {{row}, index};
            }
        }
    }
    return nearest;
}

}  // namespace borough
