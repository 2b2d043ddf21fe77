#pragma once

#include "server/failover/in_sync_set.hpp"
#include "server/failover/leader_lease.hpp"
#include "server/failover/output_commit_gate.hpp"
#include "server/replication/replica_hub.hpp"
#include "server/session/real_time.hpp"

namespace borough {

// What a leader does beside serving: it keeps its heirs in etcd, and its clients no further on than they are.
class Leadership {
public:
    Leadership(LeaderLease& lease, const World& world, bool synchronous);

    // The server must use the result in place of the transport.
    std::unique_ptr<Transport> guard(std::unique_ptr<Transport> transport);
    // After each pass over the network, and each tick.
    void update(const ReplicaHub& hub, Time now);

    // After the last tick: waits for the heirs to have it, stops the server, and leaves the world to them.
    // False if that could not be done, and then the server is not stopped but must send no more.
    bool hand_over(Server& server, ReplicaHub& hub, WallClock& clock);
    // After the last tick: tells etcd that the world is over, so that no standby goes on with it.
    void end_world(Time now);

    LeaderLease& lease() const { return lease_; }
    // As etcd last confirmed.
    size_t heirs_written() const { return heirs_written_; }
    const InSyncSet& in_sync() const { return in_sync_; }

private:
    LeaderLease& lease_;
    const World& world_;
    InSyncSet in_sync_;
    OutputCommitGate* gate_ = nullptr;
    std::vector<StandbyProgress> progress_;
    size_t heirs_written_ = 0;
};

}  // namespace borough
