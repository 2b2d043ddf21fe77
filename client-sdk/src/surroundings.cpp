#include "client-sdk/src/surroundings.hpp"

#include "client-sdk/src/entities.hpp"
#include "client-sdk/src/units.hpp"

namespace borough::sdk {
namespace {

// Each costs time in every replay.
constexpr size_t max_near_solids = 64;

// Word that it has done something else may have been lost, and be on its way again.
bool agrees_with_view(const NearSolid& near, const ReceivedView& view) {
    const SeenEntity* seen = view.find(near.solid.id);
    if (seen == nullptr || view.last_confirmed(*seen) != near.as_of) return true;
    return within(seen->newest.record.position_at(near.as_of, view.dt()), near.solid.body.motion.position,
                  position_tolerance * 2);
}

}  // namespace

void Surroundings::take(Tick tick, const Extra& extra) {
    told_.erase(extra.id);
    const std::optional<Solid> solid = unpack_solid(extra.id, extra.bytes);
    if (solid && told_.size() < max_near_solids) told_[extra.id] = {*solid, tick, solid->body.motion, true};
}

std::optional<NearSolid> Surroundings::car_from_record(const ReceivedView& view, const SeenEntity& seen,
                                                       const Motion& own) const {
    static constexpr Seconds foresight = 0.6_s;
    constexpr Metres berth = 8_m;
    const Record& record = seen.newest.record;
    const PrefabSpec& prefab = world_->welcome.prefabs[record.prefab];
    Motion motion = motion_at(record, view.tick(), view.dt());
    motion.position = world_box.nearest(motion.position);
    // Most are far off, and this takes no square root.
    const auto most_travel = [](Velocity velocity) {
        return abs(velocity.x * foresight) + abs(velocity.y * foresight);
    };
    const Metres most_reach =
        prefab.half_length + berth + most_travel(motion.velocity) + most_travel(own.velocity) + 1_m;
    if (!within(own.position, motion.position, most_reach)) return std::nullopt;
    motion.velocity = clamp_length(motion.velocity, 99_mps);
    motion.height = std::clamp(motion.height, 0_m, world_limit);
    const Metres reach = prefab.half_length + berth + length(motion.velocity - own.velocity) * foresight;
    if (!within(own.position, motion.position, reach)) return std::nullopt;

    Entity sized{.footprint = world_->prefabs[record.prefab].footprint};
    if (!seen.fields.empty()) FieldStore().add(seen.fields, world_->welcome, &sized);
    const Chassis chassis{half_of(sized.footprint.length), half_of(sized.footprint.width)};
    const Collider body{motion, {}, true, chassis.half_width, chassis.half_length, std::max(prefab.mass, 0.01_x)};
    return NearSolid{{seen.id, SolidKind::driven_car, body, chassis}, view.tick(), motion};
}

std::vector<NearSolid> Surroundings::around(const ReceivedView& view, EntityId own, const Motion& motion) {
    std::vector<NearSolid> found;
    if (!world_->map) return found;
    for (auto& [id, near] : told_) {
        if (view.tick() > near.as_of)
            foresee(near.solid, view.tick() - std::exchange(near.as_of, view.tick()), *world_->map, view.dt());
        near.before = near.solid.body.motion;
        if (id != own && agrees_with_view(near, view)) found.push_back(near);
    }
    const auto id_of = [](const NearSolid& near) { return near.solid.id; };
    const std::span<const PrefabSpec> prefabs = world_->welcome.prefabs;
    const std::span<const SeenEntity> entities = view.entities();
    cars_.clear();
    for (size_t handle = 0; handle < entities.size(); ++handle) {
        const uint16_t prefab = view.prefab_at(handle);
        if (prefab >= prefabs.size() || prefabs[prefab].mass == 0_x) continue;
        prefetch_bytes(&entities[handle], sizeof(SeenEntity));
        cars_.push_back(static_cast<Handle>(handle));
    }
    for (const Handle handle : cars_) {
        const SeenEntity& seen = entities[handle];
        if (!seen.id || seen.id == own || found.size() >= max_near_solids) continue;
        const std::optional<NearSolid> car = car_from_record(view, seen, motion);
        if (car && std::ranges::count(found, seen.id, id_of) == 0) found.push_back(*car);
    }
    std::ranges::sort(found, {}, id_of);
    return found;
}

}  // namespace borough::sdk
