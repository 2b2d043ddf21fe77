#include "client-sdk/src/contact_drawing.hpp"

#include "client-sdk/src/units.hpp"
#include "sim/map/elevation.hpp"

namespace borough::sdk {
namespace {

constexpr float meeting_seconds = 0.1F;
constexpr float easing_seconds = 0.5F;

const NearSolid* find_solid(std::span<const NearSolid> solids, Id id) {
    const auto found = std::ranges::find(solids, to_entity_id(id), [](const NearSolid& near) { return near.solid.id; });
    return found != solids.end() ? &*found : nullptr;
}

Collider drawn_collider(const Entity& car) {
    const Motion motion{{to_metres(car.x), to_metres(car.y)}, {}, to_metres(car.z), {}, to_angle(car.facing),
                        static_cast<Level>(car.level)};
    return {motion, {}, true, half_of(car.footprint.width), half_of(car.footprint.length)};
}

void move_over_ground(Entity& entity, float x, float y, const Map& map) {
    const auto ground = [&] {
        return to_float(
            elevation_at(map, {to_metres(entity.x), to_metres(entity.y)}, static_cast<Level>(entity.level)));
    };
    const float before = ground();
    entity.x += x;
    entity.y += y;
    // More than a slope would give means that its level has no ground there.
    if (const float rise = ground() - before; std::abs(rise) <= std::hypot(x, y)) entity.elevation += rise;
}

}  // namespace

void ContactDrawing::advance(std::span<const NearSolid> solids, float seconds) {
    for (const NearSolid& near : solids) {
        const bool moves = near.solid.body.motion != near.before;
        if (!near.was_met && !(near.is_exact && moves)) continue;
        Involvement& involvement = involved_[near.solid.id];
        involvement.held_for = easing_seconds + seconds;
        if (near.was_met) involvement.weight += seconds / meeting_seconds;
    }
    for (auto& [id, involvement] : involved_) {
        involvement.held_for -= seconds;
        const float change = seconds / easing_seconds;
        involvement.weight = std::min(involvement.weight + (involvement.held_for > 0 ? change : -change), 1.0F);
    }
    std::erase_if(involved_, [](const auto& entry) { return entry.second.weight < 0; });
}

void ContactDrawing::shift(Entity& entity, std::span<const NearSolid> solids, double progress, const Map& map) const {
    const auto found = involved_.find(to_entity_id(entity.id));
    if (found == involved_.end()) return;
    const Involvement& involvement = found->second;
    if (const NearSolid* near = find_solid(solids, entity.id)) {
        Entity ahead;
        place_along(ahead, {near->before, near->solid.body.motion, progress});
        involvement.x = ahead.x - entity.x;
        involvement.y = ahead.y - entity.y;
        involvement.facing = to_radians(to_angle(ahead.facing - entity.facing));
    }
    move_over_ground(entity, involvement.x * involvement.weight, involvement.y * involvement.weight, map);
    entity.aim = entity.facing = to_radians(to_angle(entity.facing + involvement.facing * involvement.weight));
}

void ContactDrawing::shift_passengers(std::span<Entity> entities, const Entity* self, std::span<const NearSolid> solids,
                                      const Map& map) const {
    for (const auto& [id, involvement] : involved_) {
        const NearSolid* near = find_solid(solids, to_id(id));
        if (near == nullptr || near->solid.kind != SolidKind::platform) continue;
        const auto platform = std::ranges::find(entities, to_id(id), &Entity::id);
        if (platform == entities.end()) continue;
        const float x = involvement.x * involvement.weight;
        const float y = involvement.y * involvement.weight;
        const Collider was = drawn_collider(*platform);
        for (Entity& entity : entities) {
            const Offset apart{to_metres(entity.x + x - platform->x), to_metres(entity.y + y - platform->y)};
            if (&entity == self || entity.footprint.is_box || entity.level != platform->level) continue;
            if (within(Point{}, apart, 15_m) &&
                way_out_of_box(apart, was.motion.facing, {was.half_length, was.radius}, 0.01_m) != Offset{})
                move_over_ground(entity, x, y, map);
        }
    }
}

void ContactDrawing::keep_apart(const Entity& own_car, std::span<Entity> entities, std::span<const NearSolid> solids,
                                const Map& map) {
    if (solids.empty()) return;
    const Collider own = drawn_collider(own_car);
    for (Entity& entity : entities) {
        const NearSolid* near = entity.footprint.is_box ? find_solid(solids, entity.id) : nullptr;
        if (near == nullptr || !near->solid.is_car()) continue;
        const Collider other = drawn_collider(entity);
        if (!within(own.motion.position, other.motion.position, 30_m) || !are_level(own.motion, other.motion, map))
            continue;
        const Offset out = way_out_of_collider(other, own);
        if (out != Offset{}) move_over_ground(entity, to_float(out.x), to_float(out.y), map);
    }
}

}  // namespace borough::sdk
