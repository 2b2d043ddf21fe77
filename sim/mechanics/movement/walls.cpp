#include "sim/mechanics/movement/walls.hpp"

#include "sim/map/elevation.hpp"
#include "sim/mechanics/movement/airborne.hpp"

namespace borough {
namespace {

// Rounding may leave a body this far inside a wall, and that is no reason to push it again.
constexpr Metres wall_skin = 0.001_m;

// Whether the wall holds back a body that comes from `start`. One that is high enough is left to the map's solids.
bool holds_back(const Wall& wall, const Motion& start, const Map& map, AtDrop at_drop) {
    // The least that a building rises above its uphill side.
    constexpr Metres storey = 3_m;
    const bool is_over_it = start.height != 0_m && start.height + step_height >= min(wall.height, storey);
    if (wall.kind == WallKind::wall) return !map.has_height() || wall.height == 0_m || !is_over_it;
    if (!is_left(wall.from, wall.to, start.position)) return false;
    if (wall.kind == WallKind::drop) return at_drop == AtDrop::stops && start.height == 0_m;
    return !is_over_it;
}

struct WallsMet {
    bool pushed = false;
    bool passed = false;  // one that did not hold it back, so it may have left its floor
};

// Pushes a circle out of each wall that it overlaps.
WallsMet push_out(Motion& motion, const Motion& start, Metres radius, const Map& map, AtDrop at_drop) {
    WallsMet met;
    // One that stood just beyond a rim may have stepped clear of it.
    const Box area = Box::spanning(map.has_height() ? start.position : motion.position, motion.position, radius);
    map.wall_index().for_each(area, [&](uint32_t index) {
        const Wall& wall = map.walls[index];
        if (wall.level != motion.level) return;
        const Metres reach = radius + wall.radius;
        const Point nearest = nearest_on_segment(motion.position, wall.from, wall.to);
        const bool touches = length_squared(motion.position - nearest) < squared(reach - wall_skin);
        if (!holds_back(wall, start, map, at_drop)) {
            // No further than an open patch rules out, or the fast path would differ.
            const Point nearest_before = nearest_on_segment(start.position, wall.from, wall.to);
            met.passed = met.passed || touches || within(start.position, nearest_before, reach - wall_skin);
            return;
        }
        if (!touches) return;
        const Direction away = direction_of(motion.position - nearest);
        motion.position = nearest + away * reach;
        motion.velocity -= away * min(dot(motion.velocity, away), 0_mps);
        met.pushed = true;
    });
    return met;
}

template <class F>
bool crosses_wall(const Map& map, Point from, Point to, Level level, F counts) {
    bool found = false;
    map.wall_index().for_each(Box::spanning(from, to), [&](uint32_t index) {
        const Wall& wall = map.walls[index];
        // A body that stands exactly on a wall's line may step off it.
        const bool starts_on_it = cross_wide(wall.to - wall.from, from - wall.from) == 0;
        found = found ||
                (wall.level == level && !starts_on_it && segments_cross(from, to, wall.from, wall.to) && counts(wall));
    });
    return found;
}

bool is_clear_on_level(const Map& map, Point from, Point to, Level level, Metres radius) {
    bool clear = true;
    map.wall_index().for_each(Box::spanning(from, to, radius), [&](uint32_t index) {
        const Wall& wall = map.walls[index];
        if (!clear || wall.level != level) return;
        const auto near = [&](Point p, Point a, Point b) {
            return within(p, nearest_on_segment(p, a, b), radius + wall.radius);
        };
        clear = !segments_cross(from, to, wall.from, wall.to) && !near(to, wall.from, wall.to) &&
                !near(wall.from, from, to) && !near(wall.to, from, to);
    });
    return clear;
}

// Whether test(from, to, level) holds for each part of the line. A flat map's decks go on past their ramps, so there
// the first level will do.
template <class F>
bool holds_all_along(const Map& map, Point from, Point to, Level level, F test) {
    if (!map.has_height()) return test(from, to, level);
    bool holds = true;
    follow_ramps(map, from, to, level, [&](Point a, Point b, Level on) { holds = holds && test(a, b, on); });
    return holds;
}

void keep_inside(Motion& motion, Metres radius, const Map& map) {
    const Box room{map.facts.low + Offset{radius, radius}, map.facts.high - Offset{radius, radius}};
    const Point inside = world_box.nearest(room.nearest(motion.position));
    if (inside.x != motion.position.x) motion.velocity.x = {};
    if (inside.y != motion.position.y) motion.velocity.y = {};
    motion.position = inside;
}

void take_short_step(Motion& motion, Offset travel, Metres radius, const Map& map, AtDrop at_drop) {
    constexpr int corner_passes = 3;
    const Motion start = motion;
    motion.position += travel;
    WallsMet met;
    for (int pass = 0; pass < corner_passes; ++pass) {
        const WallsMet now = push_out(motion, start, radius, map, at_drop);
        met = {met.pushed || now.pushed, met.passed || now.passed};
        if (!now.pushed) break;
    }
    keep_inside(motion, radius, map);
    // In a wedge, one wall can push a body through the other.
    const auto holds_it_back = [&](const Wall& wall) { return holds_back(wall, start, map, at_drop); };
    if (met.pushed && crosses_wall(map, start.position, motion.position, motion.level, holds_it_back)) {
        motion.position = start.position;
        motion.velocity = {};
    }
    motion.level = level_reached(map, start.position, motion.position, motion.level);
    if (!map.has_height()) return;
    const bool may_have_left = met.passed || motion.level != start.level;
    const bool is_in_the_air =
        start.height != 0_m || (may_have_left && !has_ground(map, motion.position, motion.level));
    if (is_in_the_air) carry_through_air(motion, start, radius, map);
}

template <class F>
Metres clearance_but_for(const Map& map, Point at, Level level, Metres limit, F is_left_out) {
    Metres least = std::min(
        {limit, at.x - map.facts.low.x, at.y - map.facts.low.y, map.facts.high.x - at.x, map.facts.high.y - at.y});
    const auto approach = [&](Point from, Point to, Metres radius) {
        const Offset gap = at - nearest_on_segment(at, from, to);
        if (length_squared(gap) < squared(least + radius)) least = min(least, length(gap) - radius);
    };
    map.wall_index().for_each(Box::around(at, limit), [&](uint32_t index) {
        const Wall& wall = map.walls[index];
        if (wall.level == level && !is_left_out(wall)) approach(wall.from, wall.to, wall.radius);
    });
    map.ramp_index().for_each(Box::around(at, limit),
                              [&](uint32_t index) { approach(map.ramps[index].from, map.ramps[index].to, 0_m); });
    return least - wall_skin;
}

}  // namespace

void slide(Motion& motion, Offset travel, Metres radius, const Map& map, AtDrop at_drop) {
    // A step that is shorter than the radius cannot carry the centre over a wall.
    const Metres longest = max(radius, 0.05_m) * 0.7_x;
    const int32_t steps = 1 + (abs(travel.x) + abs(travel.y)).raw / longest.raw;
    for (int32_t left = steps; left > 0; --left) {
        const Offset part = left == 1 ? travel : travel / left;
        take_short_step(motion, part, max(radius, 0.05_m), map, at_drop);
        travel -= part;
    }
    const Speed top = 100_mps;
    motion.velocity = {clamp(motion.velocity.x, -top, top), clamp(motion.velocity.y, -top, top)};
}

Metres clearance(const Map& map, Point at, Level level, Metres limit) {
    return clearance_but_for(map, at, level, limit, [](const Wall&) { return false; });
}

OpenPatch survey_patch(const Map& map, Point from, Point centre, Level level, Metres limit) {
    // A rounded direction tilts the cut, and this lets a long wall stay behind it all the same.
    constexpr Metres slack = 0.02_m;
    constexpr int dropped_bits = fraction_bits - ShortDirection::bits;
    std::pair<int64_t, const Wall*> nearest{squared(2_m), nullptr};
    map.wall_index().for_each(Box::around(from, 2_m), [&](uint32_t index) {
        const Wall& wall = map.walls[index];
        if (wall.level != level || wall.from == wall.to) return;
        const int64_t gap = length_squared(from - nearest_on_segment(from, wall.from, wall.to));
        if (gap < nearest.first) nearest = {gap, &wall};
    });
    if (nearest.second == nullptr) return {centre, clearance(map, centre, level, limit)};

    const Wall& side = *nearest.second;
    const Direction left = left_of(direction_of(side.to - side.from));
    const Direction exact = is_left(side.from, side.to, from) ? left : -left;
    const ShortDirection away{static_cast<int16_t>(exact.x.raw / (1 << dropped_bits)),
                              static_cast<int16_t>(exact.y.raw / (1 << dropped_bits))};
    const Direction rounded{{away.x * (1 << dropped_bits)}, {away.y * (1 << dropped_bits)}};
    const Metres cut = dot(nearest_on_segment(from, side.from, side.to) - centre, rounded) + side.radius + slack;
    const auto is_cut_off = [&](const Wall& wall) {
        return max(dot(wall.from - centre, rounded), dot(wall.to - centre, rounded)) <= cut - wall.radius;
    };
    return {centre, clearance_but_for(map, centre, level, limit, is_cut_off), away, cut};
}

bool wall_between(const Map& map, Point from, Point to, Level level) {
    return !holds_all_along(map, from, to, level, [&](Point a, Point b, Level on) {
        return !crosses_wall(map, a, b, on, [](const Wall&) { return true; });
    });
}

Point ray_end(const Map& map, Point from, Point to, Level level) {
    Point end = to;
    map.wall_index().for_each(Box::spanning(from, to), [&](uint32_t index) {
        const Wall& wall = map.walls[index];
        if (wall.level != level || wall.height == 0_m || !segments_cross(from, to, wall.from, wall.to)) return;
        const Point met = crossing_point(from, to, wall.from, wall.to);
        if (length_squared(met - from) < length_squared(end - from)) end = met;
    });
    return end;
}

bool way_is_clear(const Map& map, Point from, Point to, Level level, Metres radius) {
    return holds_all_along(map, from, to, level,
                           [&](Point a, Point b, Level on) { return is_clear_on_level(map, a, b, on, radius); });
}

Level level_reached(const Map& map, Point from, Point to, Level level) {
    // More than baking's rounding, and less than any body's radius.
    constexpr Metres margin = 0.04_m;
    const Level beyond = level_after(map, from, to, level);
    if (beyond == level) return level;
    const bool is_clear =
        is_clear_on_level(map, from, to, beyond, margin) && is_clear_on_level(map, to, from, beyond, margin);
    return is_clear ? beyond : level;
}

}  // namespace borough
