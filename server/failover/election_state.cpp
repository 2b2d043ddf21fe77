#include "server/failover/election_state.hpp"

#include <nlohmann/json.hpp>
#include <sstream>

#include "protocol/io/log.hpp"

namespace borough {
namespace {

constexpr int run_bits = 20;
constexpr NodeId run_mask = (NodeId{1} << run_bits) - 1;
// Above every id of release 0.1.
constexpr NodeId folder_flag = NodeId{1} << 52;

std::optional<std::string> value_of(const Coordinator::Values& values, const std::string& key) {
    const auto found = values.find(key);
    return found != values.end() ? std::optional(found->second) : std::nullopt;
}

}  // namespace

NodeId next_node_id(bool has_folder, NodeId earlier, uint64_t random) {
    // Not a count, which two copies of one folder would share.
    if (earlier != 0) return earlier ^ (1 + random % run_mask);
    const NodeId id = random % folder_flag | 1;
    return has_folder ? id | folder_flag : id;
}

bool has_data_folder(NodeId node) { return node > folder_flag; }

bool share_folder(NodeId a, NodeId b) { return a == b || (has_data_folder(a) && a >> run_bits == b >> run_bits); }

std::string record_text(const WorldRecord& record) {
    std::string text = joined("term ", record.term, " holder ", record.holder);
    for (const NodeId heir : record.heirs) text += joined(" heir ", heir);
    return joined(text, " founder ", record.founder, " committed ", record.committed, " writes ", record.writes,
                  " ended ", record.ended ? 1 : 0, " data ", record.data_version);
}

std::optional<WorldRecord> parse_record(const std::string& text) {
    WorldRecord record;
    std::istringstream words(text);
    uint64_t number = 0;
    for (std::string word; words >> word >> number;) {
        if (word == "term") record.term = number;
        if (word == "holder") record.holder = number;
        if (word == "heir") record.heirs.push_back(number);
        if (word == "founder") record.founder = number;
        if (word == "committed") record.committed = static_cast<Tick>(number);
        if (word == "writes") record.writes = number;
        if (word == "data") record.data_version = number;
        if (word == "ended") record.ended = number != 0;
    }
    return record.term != 0 && words.eof() ? std::optional(record) : std::nullopt;
}

std::vector<Coordinator::Change> changes_to_store(const ClusterSettings& cluster, const OperatorData* data) {
    if (data == nullptr) return {{cluster.key("bans")}, {cluster.key("operator")}};
    return {{cluster.key("bans"), data->bans}, {cluster.key("operator"), joined(data->version, ' ', data->rest)}};
}

OperatorData operator_data_in(const ClusterSettings& cluster, const Coordinator::Values& values) {
    OperatorData data{.bans = value_of(values, cluster.key("bans")).value_or("")};
    std::istringstream text(value_of(values, cluster.key("operator")).value_or("0"));
    std::getline(text >> data.version >> std::ws, data.rest);
    return data;
}

bool has_other_founder(const WorldRecord& record, const std::optional<WorldRecord>& remembered) {
    return remembered && record.founder != 0 && remembered->founder != 0 && record.founder != remembered->founder;
}

std::string candidate_text(const Candidate& candidate) {
    const auto& [node, copy_term, record, data] = candidate.state;
    nlohmann::ordered_json json{{"node", node}, {"copy_term", copy_term}};
    if (record) json["record"] = record_text(*record);
    json["operator"] = {{"version", std::to_string(data.version)}, {"bans", data.bans}, {"rest", data.rest}};
    if (candidate.tick) json["tick"] = *candidate.tick;
    if (candidate.insists) json["insists"] = true;
    return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::optional<Candidate> parse_candidate(const std::string& text) {
    try {
        const nlohmann::json json = nlohmann::json::parse(text);
        const nlohmann::json& data = json.at("operator");
        Candidate candidate{.state = {json.at("node"), json.at("copy_term"), parse_record(json.value("record", ""))},
                            .insists = json.value("insists", false)};
        candidate.state.data = {std::stoull(data.at("version").get<std::string>()), data.at("bans"), data.at("rest")};
        if (json.contains("tick")) candidate.tick = json.at("tick").get<Tick>();
        return candidate;
    } catch (const std::exception&) {
        return std::nullopt;
    }
}

Result<ElectionState> election_state_in(const ClusterSettings& cluster, const Result<Coordinator::Values>& values) {
    if (!values) return values.error();
    ElectionState election{.leader = value_of(*values, cluster.key("leader")),
                           .record_text = value_of(*values, cluster.key("record"))};
    if (election.record_text) {
        election.record = parse_record(*election.record_text);
        if (!election.record) return Error{cluster.key("record") + " was not written by Borough"};
    }
    for (const auto& [key, value] : *values) {
        if (!key.starts_with(cluster.key("candidates/"))) continue;
        if (std::optional<Candidate> candidate = parse_candidate(value))
            election.candidates.push_back(std::move(*candidate));
    }
    return election;
}

}  // namespace borough
