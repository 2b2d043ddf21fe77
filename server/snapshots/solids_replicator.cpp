#include "server/snapshots/solids_replicator.hpp"

#include "sim/city/patrol/line_patrol.hpp"
#include "sim/mechanics/contacts.hpp"
#include "sim/mechanics/missiles.hpp"
#include "sim/mechanics/standing_bodies.hpp"
#include "sim/mechanics/vehicles.hpp"

namespace borough {
namespace {

// A client is this far ahead of what it has been told, on a poor link.
constexpr Seconds solid_foresight = 0.6_s;
constexpr Metres least_solid_reach = 6_m;
// One that has been told is kept this much further, so that it does not come and go.
constexpr Metres solid_slack = 5_m;
constexpr Seconds retelling_interval = 0.3_s;

std::optional<Shuttle> shuttle_of(const World& world, Slot slot) {
    const Table* patrols = world.find_table(schema_of<LinePatrol>());
    if (patrols == nullptr || patrols->row_of(slot) == no_row) return std::nullopt;
    const LinePatrol patrol = Columns<const LinePatrol>(*patrols).get(patrols->row_of(slot));
    return patrol.started ? std::optional(patrol.shuttle()) : std::nullopt;
}

// Nothing for what cannot stop the mover, or moves by a mind that no client can foresee.
std::optional<Solid> solid_to(const World& world, const Body& mover, EntityId id) {
    if (!world.has<Body>(id) || world.has<Missile>(id)) return std::nullopt;
    const Body body = world.get<Body>(id);
    if (body.kind == BodyKind::driven && world.has<Vehicle>(id)) {
        const Vehicle vehicle = world.get<Vehicle>(id);
        if (vehicle.activity == VehicleActivity::driving) return std::nullopt;
        const Chassis chassis{
            .half_length = body.half_length, .half_width = body.radius, .brakes = vehicle.brakes, .grip = vehicle.grip};
        return Solid{id, SolidKind::left_car, collider_of(world, id.slot), chassis};
    }
    const bool is_on_foot = mover.kind != BodyKind::driven;
    if (body.kind == BodyKind::dynamic) {
        const bool stops_it = is_on_foot && body.mass >= mover.mass && body.velocity == Velocity{};
        return stops_it ? std::optional(Solid{id, SolidKind::loose, collider_of(world, id.slot)}) : std::nullopt;
    }
    const bool is_platform = world.has<Platform>(id);
    if (is_platform && !is_on_foot) return std::nullopt;
    return Solid{id,
                 is_platform ? SolidKind::platform : SolidKind::fixed,
                 collider_of(world, id.slot),
                 {},
                 shuttle_of(world, id.slot)};
}

}  // namespace

const SolidsReplicator::Told* SolidsReplicator::find_told(EntityId id) const {
    const auto found = std::ranges::find(told_, id, [](const Told& told) { return told.solid.id; });
    return found != told_.end() ? &*found : nullptr;
}

void SolidsReplicator::find_near(const World& world, EntityId steered, const AreaOfInterest& area) {
    near_.clear();
    const StandingBodies& standing = world.cache<StandingBodies>();
    if (!steered || (standing.is_ordinary_town() && standing.empty())) return;
    const Body mover = world.get<Body>(steered);
    const Metres reach = least_solid_reach + mover.half_length + length(mover.velocity) * solid_foresight;
    const Box box = Box::around(mover.position, reach + solid_slack + standing.largest_half_size());
    neighbours_of(world).for_each(box, [&](const Neighbour& other) {
        if (other.is_character || other.slot == steered.slot || !area.sees(other.position)) return;
        const std::optional<Solid> solid = solid_to(world, mover, world.id_of(other.slot));
        if (!solid) return;
        const Collider& body = solid->body;
        const Metres size = body.is_box ? length(Offset{body.half_length, body.radius}) : body.radius;
        const Metres gap =
            distance(mover.position, body.motion.position) - size - length(body.motion.velocity) * solid_foresight;
        const Metres rank = find_told(solid->id) != nullptr ? gap - solid_slack : gap;
        if (rank <= reach) near_.emplace_back(gap, *solid);
    });
    std::ranges::sort(near_, {}, [](const auto& one) { return std::pair(one.first, one.second.id); });
    if (near_.size() > max_told_solids) near_.resize(max_told_solids);
}

void SolidsReplicator::update(const World& world, EntityId steered, const AreaOfInterest& area, ExtrasOutbox& outbox) {
    const Tick now = world.tick();
    const Tick elapsed = now - std::exchange(told_at_, now);
    for (Told& told : told_) foresee(told.solid, elapsed, world.map(), world.dt());
    find_near(world, steered, area);
    for (const Told& told : told_) {
        const auto is_it = [&](const auto& one) { return one.second.id == told.solid.id; };
        if (std::ranges::none_of(near_, is_it)) outbox.add({told.solid.id, ExtraPart::solid, {}});
    }
    next_.clear();
    for (const auto& [gap, solid] : near_) {
        const Told* told = find_told(solid.id);
        // A car that is being shoved comes to rest, but a game may move anything else in every tick for ever.
        const bool is_too_soon = told != nullptr && !solid.is_car() && now - told->at < world.ticks(retelling_interval);
        if ((told == nullptr || told->solid != solid) && !is_too_soon && outbox.has_room()) {
            outbox.add({solid.id, ExtraPart::solid, packed_extra(solid)});
            next_.push_back({solid, now});
        } else if (told != nullptr) {
            next_.push_back(*told);
        }
    }
    told_.swap(next_);
}

}  // namespace borough
