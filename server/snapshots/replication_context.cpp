#include "server/snapshots/replication_context.hpp"

#include "server/snapshots/light_replicator.hpp"
#include "sim/mechanics/deciding.hpp"
#include "sim/mechanics/neighbours.hpp"
#include "sim/mechanics/standing_bodies.hpp"

namespace borough {
namespace {

constexpr uint32_t clients_per_run = 32;

// Only one thread may be the first to ask for one.
void make_caches(const World& world) {
    world.cache<Claims>();
    world.cache<Neighbours>();
    world.cache<StandingBodies>();
    LightReplicator::make_cache(world);
}

}  // namespace

void ReplicationContext::begin_tick(uint64_t world_hash, bool with_snapshots) {
    hash = world_hash;
    has_snapshots_ = with_snapshots;
    if (with_snapshots) {
        frame.begin_snapshot();
        seating.update(frame);
    }
    acts.clear();
    for (const Act& act : world.acts()) {
        const ReplicatedSchema::ActType* type = frame.schema().type_of(act);
        if (type == nullptr) continue;
        SharedFields& fields = acts.emplace_back(ShownAct{&act, type, team_of(world, act.by), {}}).fields;
        fields.packed = ReplicatedSchema::pack_act(act, *type, Audience::everyone, [&](EntityId named) {
            fields.named.push_back(named);
            return true;
        });
    }
}

void ReplicationContext::serve_clients(uint32_t count, Transport& transport,
                                       FunctionRef<void(Chunk, ReplicationWorker&)> serve) {
    const uint32_t runs = chunk_count(count, clients_per_run);
    if (runs > 1) make_caches(world);
    if (runs > 1 && has_snapshots_) frame.grid();
    outboxes_.resize(runs);
    const auto serve_run = [&](Chunk run) {
        ReplicationWorker& worker = take_worker();
        worker.outbox = &outboxes_[run.index];
        worker.outbox->clear();
        serve(run, worker);
        give_back(worker);
    };
    for_chunks(world.executor(), count, serve_run, clients_per_run);
    transport.send_all(outboxes_, world.executor());
}

EncoderCounts ReplicationContext::counts() const {
    EncoderCounts sum;
    for (const ReplicationWorker& worker : workers_) {
        sum.snapshots += worker.counts.snapshots;
        sum.records += worker.counts.records;
        sum.deferred += worker.counts.deferred;
        sum.failed_tries += worker.counts.failed_tries;
        sum.dropped_acts += worker.counts.dropped_acts;
    }
    return sum;
}

ReplicationWorker& ReplicationContext::take_worker() {
    const std::scoped_lock lock(mutex_);
    if (idle_.empty()) return workers_.emplace_back(*this);
    ReplicationWorker& worker = *idle_.back();
    idle_.pop_back();
    return worker;
}

void ReplicationContext::give_back(ReplicationWorker& worker) {
    const std::scoped_lock lock(mutex_);
    idle_.push_back(&worker);
}

}  // namespace borough
