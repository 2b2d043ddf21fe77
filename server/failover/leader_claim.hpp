#pragma once

#include "server/failover/leader_lease.hpp"

namespace borough {

// One attempt to become the leader. It succeeds only if nothing has changed since the reading that it began from.
class LeaderClaim {
public:
    // `record` is the one to write. `also` must hold too.
    LeaderClaim(ClusterNode& node, const ElectionState& seen, WorldRecord record,
                std::optional<Coordinator::Expectation> also);

    // Nothing while it is under way, and null if another node came first.
    std::optional<Result<std::unique_ptr<LeaderLease>>> poll();

private:
    void inherit(const OperatorData& data);
    void ask_to_lead(const Coordinator::Lease& grant);
    std::unique_ptr<LeaderLease> begin_term();

    ClusterNode& node_;
    WorldRecord record_;
    std::vector<Coordinator::Expectation> expected_;
    OperatorData data_;
    bool record_is_foreign_;
    Time asked_at_;
    std::unique_ptr<LeaderLease> lease_;
    // The steps, in order.
    Coordinator::Answer<Coordinator::Values> reading_;
    std::optional<NodeStore::Ticket> saving_;
    Coordinator::Answer<Coordinator::Lease> granting_;
    Coordinator::Answer<bool> claiming_;
};

}  // namespace borough
