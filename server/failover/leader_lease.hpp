#pragma once

#include <set>

#include "server/failover/node_store.hpp"

namespace borough {

// A leader stops this long before its lease could lapse, which covers clocks that run at different rates.
inline constexpr Time lease_margin = std::chrono::milliseconds(500);

// One node's term as the leader, and its writes to the coordinator. Only update() renews the lease, so a leader whose
// main loop hangs loses it.
class LeaderLease {
public:
    // The lease was asked for at `asked_at`, by the node's clock.
    LeaderLease(ClusterNode& node, const Coordinator::Lease& grant, Time asked_at, const WorldRecord& record);
    ~LeaderLease() { release(); }
    LeaderLease(const LeaderLease&) = delete;
    LeaderLease& operator=(const LeaderLease&) = delete;

    // Whether it is certain that no other node leads. Once false it stays so.
    bool holds() const;
    // Renews it when that is due, and brings the coordinator toward `wanted`. `data` may be null if it has not changed.
    void update(const WorldRecord& wanted, const OperatorData* data);
    // Gives it up. The record stays, so that this node or an heir can go on.
    void release();

    // As the coordinator last confirmed it.
    const WorldRecord& record() const { return record_; }
    // Those that it names, or might once a write that went unanswered has landed.
    const std::set<NodeId>& possible_heirs() const { return possible_heirs_; }

private:
    void begin_renewal();
    Status finish_renewal(const Result<bool>& renewed, const Result<ElectionState>& election);
    void begin_write(const WorldRecord& wanted, const OperatorData* data);
    Status finish_write(const Result<bool>& written);
    void note(const Status& outcome);

    ClusterNode& node_;
    Coordinator::Lease grant_;
    Time safe_until_;
    mutable bool over_ = false;
    bool failing_ = false;
    bool in_doubt_ = false;  // a write has failed, and none has succeeded since

    WorldRecord record_;
    std::set<NodeId> possible_heirs_;
    std::string stored_text_;  // of the record, as last read or written

    Time renewal_due_{};
    Time renewal_asked_at_{};
    Coordinator::Answer<bool> renewing_;
    Coordinator::Answer<Coordinator::Values> reading_;
    WorldRecord record_sent_;
    Coordinator::Answer<bool> writing_;
};

}  // namespace borough
