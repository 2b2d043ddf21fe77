#include "server/snapshots/client_replicator.hpp"

#include "sim/mechanics/deciding.hpp"
#include "sim/mechanics/health.hpp"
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
        avatar.wheel = Wheel{chassis_of(bodies.get(car.slot), world.get<Vehicle>(car))};
        if (condition_of(world.table<Health>(), entity.slot) == Condition::awake) {
            own.motion = motion_of(bodies, car.slot);
            own.steered = Steered::vehicle;
        }
    }
    if (!world.has<Character>(entity)) return;
    const Body body = bodies.get(entity.slot);
    const Character character = world.get<Character>(entity);
    const PersonTuning tuning = world.single<PersonTuning>();
    avatar.gait = {body.radius, character.agility, character.jump_speed, tuning.walk, tuning.run, tuning.sprint};
    // Inputs do not move one who is dead, asleep or on a task, so there is nothing to predict.
    const bool is_free = !character.flying && !world.cache<Claims>().taken(entity.slot);
    if (is_free && !body.indoors && body.kind != BodyKind::driven) own.steered = Steered::character;
}

}  // namespace

void ReplicationContext::begin_tick(uint64_t world_hash) {
    hash = world_hash;
    acts.clear();
    for (const Act& act : world.acts()) {
        if (const ReplicatedSchema::ActType* type = frame.schema().type_of(act)) acts.push_back({&act, type});
    }
}

ClientReplicator::ClientReplicator(Transport& transport, PeerId peer, const ViewLimits& limits, uint32_t phase,
                                   bool takes_lights)
    : transport_(&transport),
      peer_(peer),
      limits_(limits),
      encoder_(limits.usual, phase),
      view_radius_(limits.usual.view_radius) {
    if (takes_lights) lights_.emplace(phase);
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
    return {centre_, encoder_.reach(), has_body ? entity : EntityId{}};
}

void ClientReplicator::send_snapshot(ReplicationContext& shared, EntityId entity, OwnState own) {
    const AreaOfInterest area = area_of(shared.world, entity);
    // Before the avatar, with which a client begins to draw.
    if (lights_)
        lights_->update(shared.world, centre_, view_radius_,
                        [&](const LightsMessage& told) { send_reliably(encode(told)); });
    send_avatar(shared, area, own);
    const DeltaEncoder::SendContext context{own, area, transport_->max_datagram_bytes(peer_),
                                            limits_.is_spectator ? shared.hash : 0};
    // The transport has lost the peer, and will say so.
    if (context.datagram_bytes == 0) return;
    encoder_.send(shared.frame, context, shared.scratch, shared.counts,
                  [&](ByteView datagram) { transport_->send(peer_, Channel::datagram, datagram); });
}

void ClientReplicator::send_avatar(ReplicationContext& shared, const AreaOfInterest& area, OwnState& own) {
    const World& world = shared.world;
    Avatar avatar{.entity = area.own, .fields = std::move(shared.own_fields)};
    avatar.fields.clear();
    if (avatar.entity) {
        const Slot slot = avatar.entity.slot;
        describe_movement(world, avatar, own);
        avatar.prefab = shared.frame.prefab_of(slot);
        avatar.activity = shared.frame.activity_of(slot);
        shared.frame.schema().pack_entity(avatar.fields, slot, Audience::owner, max_avatar_field_bytes,
                                          [&](EntityId named) { return area.sees(world, named); });
    }
    if (sent_avatar_ != avatar) {
        send_reliably(encode(avatar));
        sent_avatar_ = avatar;
    }
    shared.own_fields = std::move(avatar.fields);
}

void ClientReplicator::send_acts(ReplicationContext& shared, EntityId entity) {
    if (shared.acts.empty()) return;
    const World& world = shared.world;
    const AreaOfInterest area = area_of(world, entity);
    const auto may_name = [&](EntityId named) { return area.sees(world, named); };
    ActBatch batch{world.tick()};
    for (const auto& [act, type] : shared.acts) {
        const bool is_own = entity && act->by == entity;
        if (!is_own && (type->audience != Audience::everyone || !area.sees(act->at))) continue;
        if (batch.acts.size() == max_acts_per_tick) {
            ++shared.counts.dropped_acts;
            continue;
        }
        batch.acts.push_back(
            {type->index, is_own || may_name(act->by) ? act->by : EntityId{}, act->at,
             ReplicatedSchema::pack_act(*act, *type, is_own ? Audience::owner : Audience::everyone, may_name)});
    }
    if (!batch.acts.empty()) send_reliably(encode(batch));
}

void ClientReplicator::send_reliably(const Bytes& message) {
    transport_->send(peer_, Channel::control, message);
    encoder_.charge(message.size());
}

}  // namespace borough
