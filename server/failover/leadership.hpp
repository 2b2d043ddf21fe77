#pragma once

#include "server/failover/in_sync_set.hpp"
#include "server/failover/leader_lease.hpp"
#include "server/failover/output_commit_gate.hpp"
#include "server/replication/replica_hub.hpp"

namespace borough {

// What a leader does beside serving: it keeps its heirs in the coordinator, its clients no further on than they are,
// and its promises to operators. It never waits.
class Leadership {
public:
    using Committed = std::function<void(const Status&)>;

    enum class Phase : uint8_t {
        leading,
        awaiting_heirs,  // to confirm the last tick
        naming_heirs,    // in the coordinator
        ending,
        // The lease has been given up.
        handed_over,
        ended,
        deposed,
    };

    Leadership(ClusterNode& node, std::unique_ptr<LeaderLease> lease, const World& world);
    ~Leadership() { finish(Phase::deposed); }
    Leadership(const Leadership&) = delete;
    Leadership& operator=(const Leadership&) = delete;

    // The server must use the result in place of the transport.
    std::unique_ptr<Transport> guard(std::unique_ptr<Transport> transport);
    // After each pass over the network, and each tick.
    void update(ReplicaHub& hub, Time now);

    // Calls `done` from update() once the ticks so far and the node's OperatorData would survive any failure, or
    // with an error if that is no longer to be had.
    void commit(Committed done);

    // Each comes after the last tick. Keep polling the server, and call update(), until is_over().
    void hand_over(ReplicaHub& hub, Time now);
    void end_world(Time now);

    Phase phase() const { return phase_; }
    bool is_over() const { return phase_ >= Phase::handed_over; }
    // To an heir, or else to a standby with newer rules.
    bool can_hand_over() const { return !in_sync_.heirs().empty() || upgraded_standby_; }
    bool has_standbys() const { return has_standbys_; }
    bool has_upgraded_standby() const { return upgraded_standby_.has_value(); }
    bool hands_over_to_newer_rules() const { return upgrade_to_.has_value(); }
    const LeaderLease& lease() const { return *lease_; }
    const InSyncSet& in_sync() const { return in_sync_; }

private:
    struct Commit {
        Tick tick;
        OperatorData data;
        NodeStore::Ticket ticket;
        Committed done;
        bool is_sent = false;
    };

    void track_standbys(const std::vector<ReplicaProgress>& replicas);
    void await_heirs(const std::vector<ReplicaProgress>& replicas, Time now);
    void name_heirs(const std::vector<NodeId>& heirs);
    void advance_commits();
    bool names_only(const std::vector<NodeId>& heirs) const;
    void finish(Phase outcome);

    ClusterNode& node_;
    std::unique_ptr<LeaderLease> lease_;
    const World& world_;
    InSyncSet in_sync_;
    OutputCommitGate* gate_ = nullptr;
    WorldRecord wanted_;
    std::optional<OperatorData> wanted_data_;
    std::deque<Commit> commits_;
    Tick mark_interval_ = 0;
    Tick marked_at_;
    bool has_standbys_ = false;
    std::optional<NodeId> upgraded_standby_;

    Phase phase_ = Phase::leading;
    Time leaving_since_{};
    std::optional<NodeId> upgrade_to_;
    std::vector<NodeId> successors_;
};

}  // namespace borough
