#pragma once

// What the coordinator and each node hold about one world.

#include "protocol/transport/transport.hpp"
#include "server/failover/coordinator.hpp"
#include "sim/core/ids.hpp"

namespace borough {

// One run of one server. Never 0, and under 2^53, since it is written in JSON. Its high bits are those of its data
// folder, if it has one, so a server that has restarted is known as the keeper of the same copy of the world.
using NodeId = uint64_t;

// `earlier` is the id of the last run in this data folder, or 0.
NodeId next_node_id(bool has_folder, NodeId earlier, uint64_t random);
bool has_data_folder(NodeId node);
bool share_folder(NodeId a, NodeId b);

struct ClusterSettings {
    std::string world;
    std::string address;  // where standbys find this node when it leads
    std::chrono::seconds lease{3};
    bool synchronous = false;

    // "leader" has the leader's address, and lapses with its lease, as does each of "candidates/". "record" has the
    // WorldRecord, and "bans" and "operator" the OperatorData.
    std::string key(std::string_view name) const { return "/borough/" + world + "/" + std::string(name); }
};

// How far a copy of the world has come. A later term's history outranks a longer one of an earlier term.
struct HistoryPosition {
    uint64_t term = 0;  // 0 if it is not known
    Tick tick = 0;

    friend auto operator<=>(HistoryPosition, HistoryPosition) = default;
};

// Who has a copy of the world that may be served.
struct WorldRecord {
    uint64_t term = 0;          // how many times a node has begun to lead
    NodeId holder = 0;          // the last that did
    std::vector<NodeId> heirs;  // its standbys that may take over
    uint64_t founder = 0;       // tells this world from another that had its name
    Tick committed = 0;         // all that has been acknowledged is in the ticks up to this one
    uint64_t writes = 0;        // in this term, so that no two of its texts are alike
    bool ended = false;         // the holder stopped on purpose, with nobody to hand over to
    uint64_t data_version = 0;  // of the OperatorData beside it

    friend bool operator==(const WorldRecord&, const WorldRecord&) = default;
};

std::string record_text(const WorldRecord& record);
// Words that it does not know are skipped.
std::optional<WorldRecord> parse_record(const std::string& text);

// What operators have been promised and the world does not hold. The election only keeps the newest.
struct OperatorData {
    uint64_t version = 0;  // the term in the high half
    std::string bans;      // as in a ban file
    std::string rest;

    friend bool operator==(const OperatorData&, const OperatorData&) = default;
};

// The changes that store it, or delete it if there is none.
std::vector<Coordinator::Change> changes_to_store(const ClusterSettings& cluster, const OperatorData* data);
OperatorData operator_data_in(const ClusterSettings& cluster, const Coordinator::Values& values);

// Whether the record is of another world than the one that the node remembers.
bool has_other_founder(const WorldRecord& record, const std::optional<WorldRecord>& remembered);

// What a node keeps beside its copy of the world.
struct NodeState {
    NodeId node = 0;
    uint64_t copy_term = 0;  // of its copy's position
    // The last that it saw. A holder's own names every heir that the coordinator's might.
    std::optional<WorldRecord> record;
    OperatorData data;
};

// A node that offers to lead a world which has no leader.
struct Candidate {
    NodeState state;
    std::optional<Tick> tick;  // of its copy; nothing if it has only a scenario
    bool insists = false;      // that the best copy which is present be served, without waiting for a better one
};

std::string candidate_text(const Candidate& candidate);
std::optional<Candidate> parse_candidate(const std::string& text);

struct ElectionState {
    std::optional<std::string> leader;  // its address
    std::optional<WorldRecord> record;  // nothing for a new world, or if the coordinator has lost it
    std::optional<std::string> record_text;
    std::vector<Candidate> candidates;
};

Result<ElectionState> election_state_in(const ClusterSettings& cluster, const Result<Coordinator::Values>& values);

}  // namespace borough
