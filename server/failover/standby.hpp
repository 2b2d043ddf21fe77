#pragma once

#include "server/failover/candidacy.hpp"
#include "server/failover/election.hpp"
#include "server/failover/leader_claim.hpp"
#include "server/failover/leader_watcher.hpp"
#include "server/replication/replica.hpp"

namespace borough {

struct StandbyOptions {
    ReplicaOptions replica;  // but for `dial`, `id` and `standby`
    std::function<std::unique_ptr<Transport>(const std::string& address)> dial;
    // Of the world that the node would serve if its replica had none. Nothing if that is a new one.
    std::optional<Tick> stored_tick;
    bool start_over = false;  // until it has first led or followed
};

// Follows whoever leads, until this node does. It never waits.
class Standby {
public:
    Standby(ClusterNode& node, const Registry& registry, const Executor& executor, StandbyOptions options);

    // Gives the lease once this node leads. It then serves the replica's world, or else the one that it came with.
    std::unique_ptr<LeaderLease> poll(Time now);
    // Its operator's word that no server with a better copy is to be waited for.
    void insist() { is_told_to_insist_ = true; }

    Replica& replica() { return replica_; }
    bool has_followed() const { return followed_term_ != 0; }
    // It has followed a leader which then ended the world.
    bool world_has_ended() const { return world_has_ended_; }

private:
    std::optional<Tick> copy_tick() const;
    bool keeps_own_world(const WorldRecord& record) const;
    void remember(const WorldRecord& record);
    void note_progress();
    void copy_operator_data(const WorldRecord& record);
    bool may_start_over() const { return start_over_ && replica_.joins() == 0; }
    std::optional<Time> patience(const ElectionState& election, const Candidate& self) const;
    void follow(const ElectionState& election, Time now);
    void stand_for_election(const ElectionState& election, Time now);
    void claim(const ElectionState& election, const std::optional<WorldRecord>& last, std::vector<NodeId> heirs);
    std::unique_ptr<LeaderLease> poll_claim(Time now);
    void warn_once(const std::string& text);

    ClusterNode& node_;
    std::optional<Tick> stored_tick_;
    bool start_over_;
    bool is_told_to_insist_ = false;
    std::string leader_;
    Replica replica_;
    LeaderWatcher watcher_;
    std::optional<Candidacy> candidacy_;
    std::optional<LeaderClaim> claim_;
    Coordinator::Answer<Coordinator::Values> reading_data_;

    uint64_t followed_term_ = 0;
    Time next_dial_{};
    Time last_reading_{};
    std::optional<Time> vacant_since_;
    std::optional<std::string> vacant_record_;
    std::string last_warning_;
    bool was_fed_ = false;
    bool world_has_ended_ = false;
};

}  // namespace borough
