#include "client-sdk/src/map_queries.hpp"

#include "client-sdk/src/units.hpp"
#include "sim/map/elevation.hpp"

namespace borough::sdk {
namespace {

// The shares of a line between which it is inside the world.
struct LineClip {
    double enters = 0;
    double leaves = 1;

    void to_world(double from, double to) {
        const double limit = to_float(world_limit);
        if (!std::isfinite(from) || !std::isfinite(to) || (from == to && std::abs(from) > limit)) {
            leaves = -1;
        } else if (from != to) {
            const double at_low = (-limit - from) / (to - from);
            const double at_high = (limit - from) / (to - from);
            enters = std::max(enters, std::min(at_low, at_high));
            leaves = std::min(leaves, std::max(at_low, at_high));
        }
    }
};

Point3 point_along(Position3 from, Position3 to, double share) {
    const auto blend = [share](double a, double b) { return to_metres(static_cast<float>(std::lerp(a, b, share))); };
    return {{blend(from.x, to.x), blend(from.y, to.y)}, blend(from.elevation, to.elevation)};
}

}  // namespace

std::optional<float> ground_elevation_on(const Map& map, Position3 place) {
    if (!map.has_height()) return 0.0F;
    if (std::isnan(place.x) || std::isnan(place.y)) return std::nullopt;
    const std::optional<Footing> ground =
        ground_nearest(map, {{to_metres(place.x), to_metres(place.y)}, to_metres(place.elevation)});
    return ground ? std::optional(to_float(ground->elevation)) : std::nullopt;
}

std::optional<SolidHit> cast_ray_on(const Map& map, Position3 from, Position3 to) {
    // Clamping a far end would bend the ray.
    LineClip clip;
    clip.to_world(from.x, to.x);
    clip.to_world(from.y, to.y);
    clip.to_world(from.elevation, to.elevation);
    if (clip.enters > clip.leaves) return std::nullopt;
    const std::optional<RayHit> hit =
        map.solids().cast(point_along(from, to, clip.enters), point_along(from, to, clip.leaves));
    if (!hit) return std::nullopt;
    return SolidHit{{to_float(hit->point.at.x), to_float(hit->point.at.y), to_float(hit->point.elevation)},
                    to_float(hit->normal.across.x),
                    to_float(hit->normal.across.y),
                    to_float(hit->normal.up)};
}

}  // namespace borough::sdk
