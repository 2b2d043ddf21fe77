#pragma once

#include "server/failover/leader_lease.hpp"
#include "server/failover/leader_watcher.hpp"
#include "server/replication/replica.hpp"

namespace borough {

// What a node that does not lead has to serve from.
enum class WorldCopy : uint8_t {
    none,
    new_world,   // from its scenario: good only if the world is running nowhere
    substitute,  // the same, or a recording, which its operator wants served if the world has been lost
    replicated,  // the replica's: it served that world itself, or has checked every tick that it was sent
};

// Whether a node may claim a world that has had no leader for `vacant`.
bool may_lead(const std::optional<WorldRecord>& record, NodeId node, WorldCopy copy, Time vacant);

// Follows whoever leads, until this node does.
class Standby {
public:
    // The replica's options, but for `dial`, `id` and `standby`.
    Standby(const ClusterSettings& cluster, const Registry& registry, const Executor& executor, ReplicaOptions options,
            std::function<std::unique_ptr<Transport>(const std::string& address)> dial, WorldCopy copy);

    // Waits a few milliseconds at most, unless it makes a claim. Gives the lease if that succeeded.
    std::unique_ptr<LeaderLease> poll();

    Replica& replica() { return replica_; }
    // It has seen the world running, and then ended.
    bool world_has_ended() const { return world_has_ended_; }

private:
    void follow(const ElectionState& election, Time now);
    std::unique_ptr<LeaderLease> stand(const ElectionState& election, Time now);

    const ClusterSettings& cluster_;
    WorldCopy copy_;
    std::string leader_;
    Replica replica_;
    LeaderWatcher watcher_;
    int64_t followed_revision_ = 0;
    Time next_dial_{};
    std::optional<Time> vacant_since_;
    bool was_fed_ = false;
    bool has_warned_ = false;
    bool world_has_ended_ = false;
};

}  // namespace borough
