#pragma once

// What etcd holds about one world, under /borough/WORLD/.

#include "server/failover/etcd.hpp"

namespace borough {

// One run of one server. Never 0.
using NodeId = uint64_t;

struct ClusterSettings {
    EtcdSettings etcd;
    std::string world;
    NodeId node = 0;
    std::string address;  // where standbys find this node when it leads
    std::chrono::seconds lease{3};

    // "leader" has the leader's address, and lapses with its lease. "record" and "bans" last while the world does.
    std::string key(std::string_view name) const { return "/borough/" + world + "/" + std::string(name); }
};

// Who has a copy of the world that may be served.
struct WorldRecord {
    uint64_t term = 0;          // how many times a node has begun to lead
    NodeId holder = 0;          // the last that did
    std::vector<NodeId> heirs;  // its standbys that may take over

    friend bool operator==(const WorldRecord&, const WorldRecord&) = default;
};

std::string record_text(const WorldRecord& record);
// Words that it does not know are skipped.
std::optional<WorldRecord> parse_record(const std::string& text);

struct ElectionState {
    std::optional<std::string> leader;  // its address
    std::optional<WorldRecord> record;  // nothing if the world is not running anywhere
    int64_t leader_revision = 0;
    int64_t record_revision = 0;
};

Result<ElectionState> read_election_state(Etcd& etcd, const ClusterSettings& cluster);

}  // namespace borough
