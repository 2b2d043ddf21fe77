#include "client-sdk/src/told_extras.hpp"

#include "client-sdk/src/units.hpp"
#include "sim/map/elevation.hpp"
#include "sim/mechanics/movement/seating.hpp"

namespace borough::sdk {
namespace {

static_assert(cue::brake_lights == cue_brake_lights && cue::left_indicator == cue_left_indicator &&
              cue::right_indicator == cue_right_indicator && cue::reversing == cue_reversing &&
              cue::skidding == cue_skidding);

// More than a server tells of, so that none can use up the client's memory.
constexpr size_t max_told_entities = 16384;
constexpr size_t max_revealed = 1024;
constexpr double animation_seconds = 0.1;

float blended_angle(Angle from, Angle to, double share) {
    return to_radians(from + Angle::from_steps(std::llround((to - from).signed_steps() * share)));
}

void put_in_seat(Entity& occupant, const Entity& car, uint8_t seat, const WorldInfo& world) {
    const Side side = world.map ? world.map->facts.drive_on : Side::right;
    const Offset offset =
        seat_offset(seat, to_angle(car.facing), half_of(car.footprint.length), half_of(car.footprint.width), side);
    occupant = car;
    occupant.x += to_float(offset.x);
    occupant.y += to_float(offset.y);
    occupant.vehicle = car.id;
    occupant.seat = seat;
    occupant.steering = 0;
    occupant.cues = 0;
}

}  // namespace

void ToldExtras::take(Tick tick, Extra extra) {
    // An animation that has ended is kept for a moment, to blend from.
    const Tick kept_ticks = world_->welcome.tick_rate;
    if (tick > swept_at_ && tick - swept_at_ >= kept_ticks) {
        swept_at_ = tick;
        std::erase_if(told_, [&](const auto& entry) {
            const Told& told = entry.second;
            const bool is_empty = told.fields.empty() && told.team_fields.empty() && !told.seated && !told.whereabouts;
            return is_empty && !told.animation && tick - told.animated_at >= kept_ticks;
        });
    }
    if (extra.part == ExtraPart::fields && extra.bytes.size() > max_entity_field_bytes) return;
    if (told_.size() == max_told_entities && !told_.contains(extra.id)) return;
    Told& told = told_[extra.id];
    const auto unpacked = [&extra](auto unpack) {
        return extra.bytes.empty() ? std::nullopt : std::optional(unpack(extra.bytes));
    };
    switch (extra.part) {
        case ExtraPart::fields: told.fields = std::move(extra.bytes); break;
        case ExtraPart::team_fields: told.team_fields = std::move(extra.bytes); break;
        case ExtraPart::seat: told.seated = unpacked(unpack_seated); break;
        case ExtraPart::whereabouts:
            told.whereabouts = unpacked(unpack_whereabouts);
            told.placed_at = tick;
            break;
        case ExtraPart::animation:
            told.animation_before = told.animation.value_or(Animation{});
            told.animation = unpacked(unpack_animation);
            told.animated_at = tick;
            break;
        case ExtraPart::solid: break;
    }
}

const ToldExtras::Told* ToldExtras::find_told(Id id) const {
    const auto found = told_.find(to_entity_id(id));
    return found != told_.end() ? &found->second : nullptr;
}

void ToldExtras::set_fields(Entity& entity, ByteView packed, FieldStore& store) const {
    const Told* told = find_told(entity.id);
    Bytes joined;
    if (told != nullptr && !told->team_fields.empty()) {
        joined.assign(packed.begin(), packed.end());
        joined.insert(joined.end(), told->team_fields.begin(), told->team_fields.end());
        packed = joined;
    }
    entity.fields = store.add(packed, world_->welcome, &entity);
}

void ToldExtras::animate(Entity& entity, double tick) const {
    const Told* told = find_told(entity.id);
    if (told == nullptr) return;
    const Animation& from = told->animation_before;
    const Animation to = told->animation.value_or(Animation{});
    const double share =
        std::clamp((tick - told->animated_at) / (animation_seconds * world_->welcome.tick_rate) + 0.5, 0.0, 1.0);
    const Animation& nearer = share < 0.5 ? from : to;
    entity.cues = nearer.cues;
    const bool has_weapon = nearer.weapon != 0 && nearer.weapon <= world_->weapons.size();
    entity.weapon = has_weapon ? world_->weapons[nearer.weapon - 1] : std::string_view();
    entity.steering = blended_angle(from.steering, to.steering, share);
    entity.aim_pitch = blended_angle(from.aim_pitch, to.aim_pitch, share);
    const Angle facing = to_angle(entity.facing);
    if (from.aim || to.aim) entity.aim = blended_angle(from.aim.value_or(facing), to.aim.value_or(facing), share);
}

void ToldExtras::add_occupants(RenderState& render, const ReceivedView& view, const Avatar& avatar, double tick) const {
    // Cars are few, so it is they that are sorted.
    using Car = std::pair<Id, const Entity*>;
    std::vector<Car> cars;
    for (const auto& [id, told] : told_) {
        if (told.seated) cars.emplace_back(to_id(told.seated->vehicle), nullptr);
    }
    if (cars.empty()) return;
    std::ranges::sort(cars, {}, &Car::first);
    for (const Entity& entity : render.entities) {
        const auto car = std::ranges::lower_bound(cars, entity.id, {}, &Car::first);
        if (car != cars.end() && car->first == entity.id) car->second = &entity;
    }
    for (const auto& [id, told] : told_) {
        // A snapshot can say that somebody has got out before the extras do.
        if (!told.seated || view.find(id) != nullptr) continue;
        const auto car = std::ranges::lower_bound(cars, to_id(told.seated->vehicle), {}, &Car::first);
        if (car->second == nullptr) continue;
        Entity& occupant = render.occupants.emplace_back();
        put_in_seat(occupant, *car->second, told.seated->seat, *world_);
        name_entity(occupant, id, told.seated->prefab, told.seated->activity, *world_);
        occupant.seed = told.seated->seed.value_or(occupant.seed);
        set_fields(occupant, id == avatar.entity ? avatar.fields : told.fields, render.fields);
        animate(occupant, tick);
    }
}

void ToldExtras::add_revealed(RenderState& render) const {
    for (const auto& [id, told] : told_) {
        if (!told.whereabouts || render.revealed.size() == max_revealed) continue;
        const auto [at, height, facing, level, prefab, activity] = *told.whereabouts;
        Entity& entity = render.revealed.emplace_back(Entity{.tick = told.placed_at});
        const Motion motion{at, {}, height, {}, facing, level};
        name_entity(entity, id, prefab, activity, *world_);
        place_along(entity, {motion, motion});
        if (world_->map) entity.elevation = to_float(elevation_at(*world_->map, at, level));
        set_fields(entity, told.fields, render.fields);
    }
}

}  // namespace borough::sdk
