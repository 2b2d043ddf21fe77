#include "client-sdk/src/grounding.hpp"

#include "client-sdk/src/units.hpp"
#include "sim/mechanics/movement/ramps.hpp"

namespace borough::sdk {
namespace {

Offset tilting_half_size(const Entity& entity) {
    if (!entity.footprint.is_box || entity.kind == "gate") return {};
    // A field may give any size, and a search takes time by its area.
    const auto half = [](float size) { return std::clamp(to_metres(size / 2), 0.05_m, 10_m); };
    return {half(entity.footprint.length), half(entity.footprint.width)};
}

// An extrapolated entity follows the ground from level to level. In the air or past an edge, it keeps its elevation.
Motion extrapolated_footing(Motion guess, const Motion& last_told, const Map& map) {
    if (last_told.height != 0_m || guess.position == last_told.position) return last_told;
    guess.level = level_after(map, last_told.position, guess.position, last_told.level);
    return has_ground(map, guess.position, guess.level) ? guess : last_told;
}

}  // namespace

Grounding::Ground Grounding::ground_under(const Motion& motion, Offset half_size, const Map& map) const {
    const bool tilts = half_size != Offset{};
    const Stance stance{motion.position, motion.level, tilts ? motion.facing : Angle{}, half_size};
    for (const Ground& known : ends_) {
        if (known.under == stance) return known;
    }
    return {stance, elevation_at(map, stance.at, stance.level),
            tilts ? tilt_at(map, stance.at, stance.level, stance.facing, half_size) : Tilt{}};
}

void Grounding::settle(Entity& entity, Stride stride, const Map& map) {
    if (stride.last_told) {
        stride.from = extrapolated_footing(stride.from, *stride.last_told, map);
        stride.to = extrapolated_footing(stride.to, *stride.last_told, map);
    }
    const Motion& from = stride.from;
    const Motion& to = stride.share > 0 ? stride.to : stride.from;
    const Offset half_size = tilting_half_size(entity);
    const Ground start = ground_under(from, half_size, map);
    const Ground end = ground_under(to, half_size, map);
    ends_ = {start, end};

    const bool is_airborne = from.height != 0_m || to.height != 0_m;
    const bool was_moved = !is_airborne && to_float(abs(end.elevation - start.elevation)) > longest_smooth_metres;
    const float share = was_moved ? 0 : static_cast<float>(stride.share);
    const auto blend = [share](float a, float b) { return std::lerp(a, b, share); };
    entity.pitch = blend(to_radians(start.tilt.pitch), to_radians(end.tilt.pitch));
    entity.roll = blend(to_radians(start.tilt.roll), to_radians(end.tilt.roll));
    entity.elevation = blend(to_float(start.elevation), to_float(end.elevation));
    entity.level = int32_t{share < 0.5F ? from.level : to.level};
    if (!is_airborne || abs(end.elevation - start.elevation) <= step_height) return;

    // Over an edge there is no ground half-way down, and only the lower is beneath the feet all the way.
    const float lower = to_float(std::min(start.elevation, end.elevation));
    entity.z += entity.elevation - lower;
    entity.elevation = lower;
    entity.level = int32_t{start.elevation < end.elevation ? from.level : to.level};
}

void lift(Entity& entity, float metres) {
    const float in_the_air = entity.z > 0 ? std::max(metres, -entity.z) : 0;
    entity.z += in_the_air;
    entity.elevation += metres - in_the_air;
}

}  // namespace borough::sdk
