#pragma once

// Who may lead a world that has no leader. These are the rules alone, with no clock and no coordinator.

#include "server/failover/election_state.hpp"

namespace borough {

// The last leader lets its heirs go first.
inline constexpr Time holder_wait = std::chrono::seconds(1);
// For others to offer a better copy.
inline constexpr Time candidate_wait = std::chrono::seconds(3);
// For a server with no data folder that is known to have had a newer copy, and may never be back.
inline constexpr Time absent_node_wait = std::chrono::seconds(30);

// Whether the record belongs to another history than the one that the node has come from.
bool is_foreign(const WorldRecord& record, const NodeState& state);

// Whether the record lets this very run of a node lead at once, from the world that it has in memory.
bool may_take_over(const WorldRecord& record, NodeId node, Time vacant);

// The choice among candidates, for when nobody can take over.
class Election {
public:
    // The state must outlive it.
    explicit Election(const ElectionState& state);

    // Nothing if they must wait. The world has had no leader for `vacant`.
    std::optional<NodeId> winner(Time vacant) const;
    // After how long a vacancy this candidate may insist of its own accord. Nothing if only its operator may.
    std::optional<Time> patience(const Candidate& candidate) const;
    // Those that may have the newest copy, and are not candidates.
    std::vector<NodeId> absent() const;
    // The coordinator's record, or else the newest that a candidate remembers.
    const std::optional<WorldRecord>& last_record() const { return last_; }

private:
    bool is_named(NodeId node) const;
    bool has_whole_copy(const Candidate& candidate) const;
    std::optional<NodeId> best_of(FunctionRef<bool(const Candidate&)> is_eligible) const;

    const ElectionState& state_;
    std::optional<WorldRecord> last_;
};

}  // namespace borough
