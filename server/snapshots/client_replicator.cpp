#include "server/snapshots/client_replicator.hpp"

#include "protocol/messages/compact_datagrams.hpp"
#include "sim/mechanics/abilities.hpp"
#include "sim/mechanics/arsenal.hpp"
#include "sim/mechanics/deciding.hpp"
#include "sim/mechanics/seats.hpp"
#include "sim/mechanics/vehicles.hpp"

namespace borough {
namespace {

// Sets how the entity moves, and with it the motion that the client predicts from.
void describe_movement(const World& world, Avatar& avatar, OwnState& own) {
    const EntityId entity = avatar.entity;
    const Columns<const Body> bodies = world.table<Body>();
    own.motion = motion_of(bodies, entity.slot);
    avatar.vehicle = vehicle_of(world, entity);
    if (const EntityId car = vehicle_driven_by(world, entity); world.has<Vehicle>(car)) {
        avatar.chassis = chassis_of(bodies.get(car.slot), world.get<Vehicle>(car));
        const bool is_awake = condition_of(world.table<Health>(), entity.slot) == Condition::awake;
        if (is_awake && !world.get<Vehicle>(car).is_wreck()) {
            own.motion = motion_of(bodies, car.slot);
            own.steered = Steered::vehicle;
        }
    }
    if (!world.has<Character>(entity)) return;
    const Body body = bodies.get(entity.slot);
    const Character character = world.get<Character>(entity);
    const Paces paces = paces_of(world, entity);
    avatar.gait = {body.radius, character.agility, character.jump_speed, paces.walk, paces.run, paces.sprint};
    // Inputs do not move one who is dead, asleep or on a task, so there is nothing to predict.
    const bool is_free = !character.flying && !world.cache<Claims>().taken(entity.slot);
    if (is_free && !body.indoors && body.kind != BodyKind::driven) own.steered = Steered::character;
}

void describe_kit(const World& world, const Avatar& avatar, Kit& kit) {
    kit.mass = world.get<Body>(avatar.entity).mass;
    kit.vehicle_mass = avatar.chassis ? world.get<Body>(avatar.vehicle).mass : 0_x;
    kit.endurance = endurance_of(world, avatar.entity);
    kit.abilities.clear();
    for_each_ability(world, avatar.entity, [&](const Ability& ability) { kit.abilities.push_back(ability); });
    kit.weapons.clear();
    for_each_held(world, avatar.entity, [&](uint32_t row, uint16_t rounds) {
        kit.weapons.push_back({static_cast<uint8_t>(row), rounds});
    });
}

EntityId steered_by(const Avatar& avatar, Steered steered) {
    if (steered == Steered::nothing) return {};
    return steered == Steered::vehicle ? avatar.vehicle : avatar.entity;
}

// The narrowest that the entity's player belongs to, as far as this act goes.
Audience standing_toward(const ReplicationContext::ShownAct& shown, EntityId entity, const TeamName& team) {
    if (entity && shown.act->by == entity) return Audience::owner;
    return !team.empty() && shown.team == team ? Audience::team : Audience::everyone;
}

}  // namespace

ClientReplicator::ClientReplicator(const Transport& transport, PeerId peer, const ViewLimits& limits, uint32_t phase,
                                   const Welcome& welcome)
    : transport_(&transport),
      peer_(peer),
      limits_(limits),
      encoder_(limits.usual, phase, welcome.grants(compact_capability)),
      view_radius_(limits.usual.view_radius) {
    if (welcome.grants(lights_capability)) lights_.emplace(phase);
    if (welcome.grants(extras_capability)) extras_.emplace(phase, welcome.grants(animation_capability));
}

void ClientReplicator::watch(const Watch& wish) {
    EncoderSettings settings = limits_.usual;
    if (wish.radius > 0_m) settings.view_radius = std::min(wish.radius, limits_.widest_radius);
    if (wish.kbit_per_second > 0)
        settings.kbit_per_second = std::min(wish.kbit_per_second, limits_.most_kbit_per_second);
    encoder_.configure(settings);
    view_radius_ = settings.view_radius;
    if (limits_.is_spectator) centre_ = wish.focus;
}

// Along strips that are about as wide as a view.
uint32_t ClientReplicator::place_in_order() const {
    const auto whole_metres = [](Metres at) { return static_cast<uint32_t>((at + world_limit).raw) >> fraction_bits; };
    return whole_metres(centre_.y) / 128 << 16 | whole_metres(centre_.x);
}

// With no body, a player keeps looking from where it last was.
AreaOfInterest ClientReplicator::area_of(const World& world, EntityId entity) {
    const bool has_body = world.has<Body>(entity);
    if (has_body) centre_ = world.table<Body>()[&Body::position][entity.slot];
    return {centre_, encoder_.reach(), has_body ? entity : EntityId{}, vehicle_of(world, entity)};
}

void ClientReplicator::send_snapshot(ReplicationWorker& worker, EntityId entity, OwnState own) {
    ReplicationContext& shared = worker.shared;
    const AreaOfInterest area = area_of(shared.world, entity);
    // Before the avatar, with which a client begins to draw.
    if (lights_)
        lights_->update(shared.world, centre_, view_radius_,
                        [&](const LightsMessage& told) { send_reliably(worker, encode(told)); });
    send_avatar(worker, area, own);
    worker.exertion.clear();
    // Before the snapshot, from which the client predicts with these.
    if (extras_) send_extras(worker, area, own.steered);
    const DeltaEncoder::SendContext context{own, area, transport_->max_datagram_bytes(peer_),
                                            limits_.is_spectator ? shared.hash : 0, worker.exertion};
    // The transport has lost the peer, and will say so.
    if (context.datagram_bytes == 0) return;
    encoder_.send(shared.frame, context, worker.scratch, worker.counts,
                  [&](ByteView datagram) { worker.outbox->add(peer_, Channel::datagram, datagram); });
}

void ClientReplicator::send_avatar(ReplicationWorker& worker, const AreaOfInterest& area, OwnState& own) {
    ReplicationContext& shared = worker.shared;
    const World& world = shared.world;
    Avatar& avatar = worker.avatar;
    avatar = {.entity = area.own, .fields = std::move(avatar.fields), .kit = std::move(avatar.kit)};
    avatar.fields.clear();
    avatar.kit.clear();
    if (avatar.entity) {
        const Slot slot = avatar.entity.slot;
        describe_movement(world, avatar, own);
        avatar.prefab = shared.frame.prefab_of(slot);
        avatar.activity = shared.frame.activity_of(slot);
        shared.frame.schema().pack_entity(avatar.fields, slot, Audience::owner, max_avatar_field_bytes,
                                          [&](EntityId named) { return area.sees(world, named); });
    }
    if (avatar.entity && extras_) {
        describe_kit(world, avatar, worker.kit);
        pack_kit(avatar.kit, worker.kit);
    }
    if (sent_avatar_ != avatar) {
        send_reliably(worker, encode(avatar));
        sent_avatar_ = avatar;
    }
}

void ClientReplicator::send_extras(ReplicationWorker& worker, const AreaOfInterest& area, Steered what) {
    ReplicationContext& shared = worker.shared;
    constexpr int64_t parts_of_budget = 3;
    constexpr int64_t extras_envelope_bytes = 100;
    const World& world = shared.world;
    const EntityId steered = steered_by(*sent_avatar_, what);
    const Skid skid = what == Steered::vehicle ? world.get<Vehicle>(steered).skid() : Skid{};
    pack_exertion(worker.exertion, {skid, effort_of(world, area.own)});

    const int64_t share = encoder_.bytes_per_tick() / parts_of_budget + 1;
    extras_allowance_ = std::min(extras_allowance_ + share, share * world.tick_rate() / 2);
    std::vector<Extra>& extras = worker.extras;
    ExtrasOutbox outbox{extras, extras_allowance_};
    solids_.update(world, steered, area, outbox);
    extras_->update({shared.frame, shared.seating, area, encoder_.handles()}, outbox);
    // One who gets out must enter the view as it leaves the seat.
    if (shared.seating.has_changed_in(area)) encoder_.search_soon();
    for (std::span<Extra> rest = extras; !rest.empty();) {
        const std::span<Extra> some = rest.first(std::min(rest.size(), max_extras_at_once));
        rest = rest.subspan(some.size());
        extras_allowance_ -= extras_envelope_bytes;
        send_reliably(worker, encode(ExtrasMessage{
                                  shared.world.tick(),
                                  {std::make_move_iterator(some.begin()), std::make_move_iterator(some.end())}}));
    }
    extras.clear();
}

void ClientReplicator::send_acts(ReplicationWorker& worker, EntityId entity) {
    ReplicationContext& shared = worker.shared;
    if (shared.acts.empty()) return;
    const World& world = shared.world;
    const AreaOfInterest area = area_of(world, entity);
    // A client with extras knows who is in the cars that it sees.
    const auto may_name = [&](EntityId named) {
        return area.sees(world, named) || (extras_ && area.sees(world, vehicle_of(world, named)));
    };
    const TeamName team = team_of(world, entity);
    ActBatch batch{world.tick()};
    for (const ReplicationContext::ShownAct& shown : shared.acts) {
        const Act* act = shown.act;
        const ReplicatedSchema::ActType* type = shown.type;
        const Audience standing = standing_toward(shown, entity, team);
        // What is for a team reaches it anywhere.
        const bool is_addressed =
            standing == Audience::owner || (standing == Audience::team && type->audience == Audience::team);
        if (!is_addressed && (type->audience != Audience::everyone || !area.sees(act->at))) continue;
        if (batch.acts.size() == max_acts_per_tick) {
            ++worker.counts.dropped_acts;
            continue;
        }
        const bool is_told_as_others =
            standing == Audience::everyone && std::ranges::all_of(shown.fields.named, may_name);
        batch.acts.push_back(
            {type->index, is_addressed || may_name(act->by) ? act->by : EntityId{}, act->at,
             is_told_as_others ? shown.fields.packed : ReplicatedSchema::pack_act(*act, *type, standing, may_name)});
    }
    if (!batch.acts.empty()) send_reliably(worker, encode(batch));
}

void ClientReplicator::send_reliably(ReplicationWorker& worker, const Bytes& message) {
    worker.outbox->add(peer_, Channel::control, message);
    encoder_.charge(message.size());
}

}  // namespace borough
