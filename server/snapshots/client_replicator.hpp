#pragma once

#include "server/snapshots/light_replicator.hpp"
#include "server/snapshots/replication_context.hpp"
#include "server/snapshots/solids_replicator.hpp"

namespace borough {

// The most that a client may ask for, and what it gets if it does not ask.
struct ViewLimits {
    EncoderSettings usual;
    Metres widest_radius;
    uint32_t most_kbit_per_second;
    bool is_spectator;  // it chooses its focus, and is told the world's hash
};

// All that one client is told of the world: snapshots, acts, lights, extras and its avatar.
class ClientReplicator {
public:
    ClientReplicator(const Transport& transport, PeerId peer, const ViewLimits& limits, uint32_t phase,
                     const Welcome& welcome);

    // Any values are safe to pass to these.
    void watch(const Watch& wish);
    void acknowledge(const Acks& acks) { encoder_.acknowledge(acks); }

    // Clients that are served in this order find most of their entities in the cache.
    uint32_t place_in_order() const;
    // For the client whose turn is next.
    void prefetch() const {
        encoder_.prefetch();
        if (!sent_avatar_) return;
        borough::prefetch(sent_avatar_->fields.data());
        borough::prefetch(sent_avatar_->kit.data());
    }

    // The frame must have begun. `entity` is nobody for a spectator, and `own` has only its input numbers.
    void send_snapshot(ReplicationWorker& worker, EntityId entity, OwnState own);
    void send_acts(ReplicationWorker& worker, EntityId entity);

private:
    AreaOfInterest area_of(const World& world, EntityId entity);
    void send_avatar(ReplicationWorker& worker, const AreaOfInterest& area, OwnState& own);
    void send_extras(ReplicationWorker& worker, const AreaOfInterest& area, Steered what);
    void send_reliably(ReplicationWorker& worker, const Bytes& message);

    const Transport* transport_;
    PeerId peer_;
    ViewLimits limits_;
    DeltaEncoder encoder_;
    std::optional<LightReplicator> lights_;
    std::optional<ExtrasReplicator> extras_;
    SolidsReplicator solids_;
    int64_t extras_allowance_ = 0;  // in bytes
    Point centre_;
    Metres view_radius_;
    std::optional<Avatar> sent_avatar_;
};

}  // namespace borough
