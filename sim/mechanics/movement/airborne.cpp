#include "sim/mechanics/movement/airborne.hpp"

#include "sim/map/elevation.hpp"
#include "sim/mechanics/movement/ramps.hpp"

namespace borough {
namespace {

// The upward part of the normal of a slope of 45 degrees, less a little for rounding.
constexpr Ratio steepest_footing = 0.7_x;
constexpr Speed slope_slide = 3_mps;

// The way out of the first thing that the body would meet.
std::optional<Direction> obstacle_ahead(const Map& map, const Point3& feet, Offset travel, Metres radius) {
    if (travel == Offset{}) return std::nullopt;
    const Point front = feet.at + travel + direction_of(travel) * radius;
    for (const Metres height : probe_heights) {
        const Metres elevation = feet.elevation + height;
        const std::optional<RayHit> hit = map.solids().cast({feet.at, elevation}, {front, elevation});
        if (hit) return direction_of(hit->normal.across);
    }
    // The edge of a slab may fit between those.
    for (const Point at : {feet.at + travel, front}) {
        if (map.solids().cast({at, feet.elevation + probe_heights.front()},
                              {at, feet.elevation + probe_heights.back()}))
            return -direction_of(travel);
    }
    return std::nullopt;
}

void stop_at_ceiling(Motion& motion, Metres before, Metres ground, const Map& map) {
    const Point3 knees{motion.position, ground + before + probe_heights[0]};
    const Point3 head{motion.position, ground + motion.height + standing_height};
    const std::optional<RayHit> hit = map.solids().cast(knees, head);
    if (!hit) return;
    motion.height = clamp(hit->point.elevation - standing_height - ground, before, motion.height);
    motion.climb = {};
}

void land_on_solid(Motion& motion, Metres before, Metres ground, const Map& map) {
    // What is nearer to the ground than this is the ground.
    constexpr Metres rounding = 0.02_m;
    const Point3 knees{motion.position, ground + before + probe_heights[0]};
    const std::optional<RayHit> hit = map.solids().cast(knees, {motion.position, ground + motion.height});
    if (!hit || hit->point.elevation < ground + rounding) return;
    motion.height = hit->point.elevation - ground;
    motion.climb = {};
    if (hit->normal.up >= steepest_footing) return;
    // A steep slope never lifts a body, or one could creep up it.
    motion.height = min(motion.height, before);
    const Direction downhill = direction_of(hit->normal.across);
    motion.velocity += downhill * max(slope_slide - dot(motion.velocity, downhill), 0_mps);
}

// What a body that is above its ground, and neither rises nor falls, is resting on.
std::optional<RayHit> perch_of(const Motion& motion, const Map& map) {
    if (motion.height == 0_m || motion.climb != 0_mps) return std::nullopt;
    const Metres feet = elevation_at(map, motion.position, motion.level) + motion.height;
    return map.solids().cast({motion.position, feet + probe_heights[0]}, {motion.position, feet - 0.02_m});
}

}  // namespace

bool is_perched(const Motion& motion, const Map& map) {
    const std::optional<RayHit> perch = perch_of(motion, map);
    return perch && perch->normal.up >= steepest_footing;
}

bool is_wedged(const Motion& motion, const Map& map) {
    constexpr Metres stride = 0.5_m;
    const std::optional<RayHit> perch = perch_of(motion, map);
    if (!perch || perch->normal.up >= steepest_footing) return false;
    const Point3 downhill{motion.position + direction_of(perch->normal.across) * stride,
                          perch->point.elevation + step_height};
    if (map.solids().cast({motion.position, downhill.elevation}, downhill)) return true;
    const std::optional<RayHit> below = map.solids().cast(downhill, {downhill.at, map.bottom()});
    return !below || (below->normal.up < steepest_footing && dot(below->normal.across, perch->normal.across) < 0_x);
}

bool find_footing(Motion& motion, Metres feet, const Map& map, Metres radius) {
    // One that stands beside its floor must still touch the floor's rim, which is how its next step knows.
    const Metres reach = min(radius * 0.8_x, widest_floor_gap);
    const std::optional<Footing> footing = ground_beneath(map, {motion.position, feet}, motion.level, reach);
    if (!footing && !map.solids().cast({motion.position, feet + step_height}, {motion.position, map.bottom()}))
        return false;
    motion.level = footing ? footing->level : no_floor;
    motion.height = clamp(feet - (footing ? footing->elevation : map.bottom()), 0_m, world_limit);
    return true;
}

void carry_through_air(Motion& motion, const Motion& start, Metres radius, const Map& map) {
    const Point3 feet{start.position, elevation_at(map, start.position, start.level) + start.height};
    Offset travel = motion.position - start.position;
    if (const std::optional<Direction> away = obstacle_ahead(map, feet, travel, radius)) {
        motion.velocity -= *away * min(dot(motion.velocity, *away), 0_mps);
        travel -= *away * min(dot(travel, *away), 0_m);
        if (obstacle_ahead(map, feet, travel, radius)) travel = {};
        motion.position = map.bounds().nearest(start.position + travel);
        motion.level = level_after(map, start.position, motion.position, start.level);
    }
    if (find_footing(motion, feet.elevation, map, radius)) return;
    motion = start;
    motion.velocity = {};
}

void stop_at_solids(Motion& motion, Metres before, const Map& map) {
    const Metres ground = elevation_at(map, motion.position, motion.level);
    if (motion.height > before) return stop_at_ceiling(motion, before, ground, map);
    land_on_solid(motion, before, ground, map);
}

}  // namespace borough
