#pragma once

#include "server/failover/node_store.hpp"

namespace borough {

// Keeps reading who leads.
class LeaderWatcher {
public:
    explicit LeaderWatcher(ClusterNode& node) : node_(node) {}

    // A new reading, if one has come.
    std::optional<ElectionState> poll(Time now);
    // Reads more often for a while, as when the leader has said that it is going.
    void hurry(Time now);

private:
    ClusterNode& node_;
    Coordinator::Answer<Coordinator::Values> reading_;
    Time next_read_ = Time::min();
    Time hurry_until_ = Time::min();
    bool failing_ = false;
};

}  // namespace borough
