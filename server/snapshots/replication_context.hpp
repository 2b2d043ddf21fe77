#pragma once

#include <deque>

#include "protocol/messages/kit.hpp"
#include "protocol/transport/event_queue.hpp"
#include "server/snapshots/delta_encoder.hpp"
#include "server/snapshots/extras_replicator.hpp"

namespace borough {

class ReplicationContext;

// What one thread has to itself while it serves a run of clients.
struct ReplicationWorker {
    explicit ReplicationWorker(ReplicationContext& context) : shared(context) {}

    ReplicationContext& shared;
    EventQueue* outbox = nullptr;
    EncoderCounts counts;
    EncoderScratch scratch;
    Avatar avatar;  // scratch, as are the rest
    Kit kit;
    Bytes exertion;
    std::vector<Extra> extras;
};

// What all clients share in one tick.
class ReplicationContext {
public:
    explicit ReplicationContext(const World& of) : world(of), frame(of) {}

    // Once for each tick, before any client is sent to.
    void begin_tick(uint64_t world_hash, bool with_snapshots);
    // Calls `serve` for runs of so many clients, on the world's threads, and sends what they put in their outboxes.
    void serve_clients(uint32_t count, Transport& transport, FunctionRef<void(Chunk, ReplicationWorker&)> serve);
    EncoderCounts counts() const;

    struct ShownAct {
        const Act* act;
        const ReplicatedSchema::ActType* type;
        TeamName team;        // of whoever did it
        SharedFields fields;  // for everyone who sees all whom they name
    };

    const World& world;
    SnapshotFrame frame;
    uint64_t hash = 0;
    std::vector<ShownAct> acts;
    SeatingPlan seating;

private:
    ReplicationWorker& take_worker();
    void give_back(ReplicationWorker& worker);

    bool has_snapshots_ = false;
    std::vector<EventQueue> outboxes_;  // one for each run, so that the order of sending does not depend on threads
    std::mutex mutex_;
    std::deque<ReplicationWorker> workers_;
    std::vector<ReplicationWorker*> idle_;
};

}  // namespace borough
