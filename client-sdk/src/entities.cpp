#include "client-sdk/src/entities.hpp"

#include "client-sdk/src/units.hpp"
#include "sim/mechanics/movement/seating.hpp"

namespace borough::sdk {
namespace {

Entity describe(const SeenEntity& seen, const ReceivedRecord& received_record, const ReceivedView& view,
                const WorldInfo& world) {
    const Record& record = received_record.record;
    Entity entity{.on_lead = record.flag, .tick = view.last_confirmed(seen)};
    name_entity(entity, seen.id, record.prefab, record.activity, world);
    // The owner may have left in a datagram that arrived while this entity's own did not.
    if (received_record.link && view.find(received_record.link) != nullptr) entity.owner = to_id(received_record.link);
    return entity;
}

}  // namespace

void RenderState::clear() {
    entities.clear();
    fields.clear();
    self = vehicle = nullptr;
    occupants.clear();
    revealed.clear();
    stamina.reset();
    abilities.clear();
    arsenal.clear();
    names.clear();
}

void name_entity(Entity& entity, EntityId id, uint16_t prefab, uint8_t activity, const WorldInfo& world) {
    entity.id = to_id(id);
    entity.seed = usual_seed(id);
    const Prefab named = prefab < world.prefabs.size() ? world.prefabs[prefab] : Prefab{"", "object"};
    entity.prefab = named.name;
    entity.kind = named.kind;
    entity.footprint = named.footprint;
    const std::vector<std::string>& activities = world.welcome.activities;
    entity.activity = activity < activities.size() ? std::string_view(activities[activity]) : "";
}

void place_along(Entity& entity, const Stride& stride) {
    const Motion& from = stride.from;
    const Motion& to = stride.to;
    const double share = stride.share;
    const auto blend = [share](auto a, auto b) {
        const double first = to_float(a);
        return static_cast<float>(first + (to_float(b) - first) * share);
    };
    entity.x = blend(from.position.x, to.position.x);
    entity.y = blend(from.position.y, to.position.y);
    entity.z = blend(from.height, to.height);
    entity.vx = blend(from.velocity.x, to.velocity.x);
    entity.vy = blend(from.velocity.y, to.velocity.y);
    entity.facing =
        to_radians(from.facing + Angle::from_steps(std::llround((to.facing - from.facing).signed_steps() * share)));
    entity.aim = entity.facing;
    entity.level = int32_t{share < 0.5 ? from.level : to.level};
}

Stride describe_latest(Entity& entity, const SeenEntity& seen, const ReceivedView& view, const WorldInfo& world) {
    const ReceivedRecord& newest = seen.newest;
    entity = describe(seen, newest, view, world);
    const Motion motion = motion_at(newest.record, view.last_confirmed(seen), view.dt());
    return {motion, motion};
}

Stride describe_at(Entity& entity, double tick, const SeenEntity& seen, const ReceivedView& view,
                   const WorldInfo& world) {
    const double furthest = std::min<double>(
        view.last_confirmed(seen) + longest_extrapolation_seconds * world.welcome.tick_rate, UINT32_MAX - 1);
    const size_t index = seen.index_at(tick);
    const ReceivedRecord& received_record = seen.received_record(index);
    tick = std::min(std::max<double>(tick, received_record.first), furthest);
    entity = describe(seen, received_record, view, world);

    const bool between_records = tick > received_record.last && index < seen.earlier.size();
    const Tick before = between_records ? received_record.last : static_cast<Tick>(tick);
    const Tick after = between_records ? seen.received_record(index + 1).first : before + 1;
    const Motion from = motion_at(received_record.record, before, view.dt());
    const Motion to = motion_at(seen.received_record(between_records ? index + 1 : index).record, after, view.dt());
    const bool jumped = between_records && to_float(distance(received_record.record.position_at(after, view.dt()),
                                                             to.position)) > longest_smooth_metres;
    Stride stride{from, to, jumped ? 0 : (tick - before) / (after - before)};
    if (const Tick confirmed = view.last_confirmed(seen); tick > confirmed)
        stride.last_told = motion_at(received_record.record, confirmed, view.dt());
    return stride;
}

}  // namespace borough::sdk
