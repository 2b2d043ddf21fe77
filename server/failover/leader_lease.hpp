#pragma once

#include <atomic>
#include <mutex>

#include "protocol/io/job_queue.hpp"
#include "server/failover/election_state.hpp"

namespace borough {

// A leader stops this long before its lease could lapse, which covers clocks that run at different rates.
inline constexpr std::chrono::milliseconds lease_margin{500};

// One node's time as the leader. A thread of its own renews the lease and writes to etcd.
class LeaderLease {
public:
    // Leads if nothing has changed since `election`, which has no leader. Null if something has.
    static Result<std::unique_ptr<LeaderLease>> claim(const ClusterSettings& cluster, const ElectionState& election,
                                                      std::vector<NodeId> heirs);
    // Gives the lease up. The record stays, so that this node or an heir can go on.
    ~LeaderLease();

    // Whether it is certain that no other node leads. Once false it stays so.
    bool holds() const;
    const WorldRecord& first_record() const { return first_record_; }
    // As an earlier leader left them.
    const std::optional<std::string>& inherited_bans() const { return inherited_bans_; }

    void set_heirs(std::vector<NodeId> heirs);
    // Whether etcd has the heirs that were last set, and no earlier write can still change them.
    bool heirs_are_written() const;
    void set_bans(std::string text);

    // Each ends the term.
    Status hand_over(std::vector<NodeId> heirs);
    Status end_world();

private:
    explicit LeaderLease(const ClusterSettings& cluster) : cluster_(cluster), etcd_(cluster.etcd) {}

    std::chrono::milliseconds keep();
    Status renew();
    Status write_changes();
    // Once, and only while this node leads.
    Status change(const std::vector<Etcd::Change>& changes);
    Status resign(std::vector<Etcd::Change> changes);

    const ClusterSettings& cluster_;
    Etcd etcd_;
    Etcd::Lease grant_{};
    int64_t leader_revision_ = 0;
    int64_t record_revision_ = 0;
    WorldRecord first_record_;
    std::optional<std::string> inherited_bans_;
    bool failing_ = false;

    std::atomic<std::chrono::nanoseconds> safe_until_{};
    mutable std::atomic<bool> over_ = false;

    mutable std::mutex mutex_;
    WorldRecord record_;
    std::optional<std::string> unwritten_bans_;
    uint64_t edits_ = 0;
    uint64_t edits_written_ = 0;

    std::optional<JobQueue> worker_;
};

}  // namespace borough
