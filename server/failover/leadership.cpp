#include "server/failover/leadership.hpp"

#include "protocol/io/log.hpp"

namespace borough {
namespace {

// At a handover: for all heirs to have the last tick, and for any one to.
constexpr Time wait_for_all_heirs = std::chrono::milliseconds(100);
constexpr Time wait_for_an_heir = std::chrono::seconds(2);

}  // namespace

Leadership::Leadership(LeaderLease& lease, const World& world, bool synchronous)
    : lease_(lease),
      world_(world),
      in_sync_(synchronous, world.tick_rate(), world.tick(), lease.first_record().heirs) {}

std::unique_ptr<Transport> Leadership::guard(std::unique_ptr<Transport> transport) {
    auto gate = std::make_unique<OutputCommitGate>(
        std::move(transport), [this] { return world_.tick(); }, [this] { return lease_.holds(); });
    gate_ = gate.get();
    return gate;
}

void Leadership::update(const ReplicaHub& hub, Time now) {
    progress_.clear();
    for (const ReplicaProgress& replica : hub.progress()) {
        if (replica.is_standby) progress_.push_back({replica.id, replica.confirmed});
    }
    const bool written = lease_.heirs_are_written();
    if (written) heirs_written_ = in_sync_.heirs().size();
    if (in_sync_.update(progress_, world_.tick(), written)) lease_.set_heirs(in_sync_.heirs());
    gate_->release(in_sync_.may_show(), now);
}

bool Leadership::hand_over(Server& server, ReplicaHub& hub, WallClock& clock) {
    const Time began = clock.now();
    std::vector<NodeId> ready;
    for (Time now = began; lease_.holds(); now = clock.now()) {
        // It tells the standbys that no more ticks are coming.
        hub.wind_down(now);
        server.poll(now);
        update(hub, now);
        ready = in_sync_.heirs(world_.tick());
        if (ready == in_sync_.heirs() || now - began >= (ready.empty() ? wait_for_an_heir : wait_for_all_heirs)) break;
        server.transport().wait(std::chrono::milliseconds(2));
    }
    if (ready.empty() || !lease_.holds()) {
        log_warning("no standby has confirmed tick ", world_.tick(), "; leaving as if this server had failed");
        return false;
    }
    // Clients may see the last tick only when etcd names nobody who lacks it.
    if (const Status handed = lease_.hand_over(ready); !handed) {
        log_warning("etcd: ", handed.error().message);
        return false;
    }
    log_info("handed the world over at tick ", world_.tick());
    gate_->open_for_good(clock.now());
    server.stop(clock.now(), {Goodbye::Reason::moved, "another server is taking the world over"});
    return true;
}

void Leadership::end_world(Time now) {
    if (const Status ended = lease_.end_world(); !ended) log_warning("etcd: ", ended.error().message);
    gate_->open_for_good(now);
}

}  // namespace borough
