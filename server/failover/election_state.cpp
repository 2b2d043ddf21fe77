#include "server/failover/election_state.hpp"

#include <sstream>

#include "protocol/io/log.hpp"

namespace borough {

std::string record_text(const WorldRecord& record) {
    std::string text = joined("term ", record.term, " holder ", record.holder);
    for (const NodeId heir : record.heirs) text += joined(" heir ", heir);
    return text;
}

std::optional<WorldRecord> parse_record(const std::string& text) {
    WorldRecord record;
    std::istringstream words(text);
    uint64_t number = 0;
    for (std::string word; words >> word >> number;) {
        if (word == "term") record.term = number;
        if (word == "holder") record.holder = number;
        if (word == "heir") record.heirs.push_back(number);
    }
    return record.term != 0 && words.eof() ? std::optional(record) : std::nullopt;
}

Result<ElectionState> read_election_state(Etcd& etcd, const ClusterSettings& cluster) {
    const auto entries = etcd.read({cluster.key("leader"), cluster.key("record")});
    if (!entries) return entries.error();
    const Etcd::Entry& leader = entries->front();
    const Etcd::Entry& record = entries->back();
    ElectionState election{std::nullopt, parse_record(record.value), leader.revision, record.revision};
    if (leader.revision != 0) election.leader = leader.value;
    if (record.revision != 0 && !election.record) return Error{cluster.key("record") + " was not written by Borough"};
    return election;
}

}  // namespace borough
