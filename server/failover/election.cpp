#include "server/failover/election.hpp"

#include <algorithm>

namespace borough {
namespace {

// Every later term began with a node that this names, so if all of those are candidates, none was missed.
std::optional<WorldRecord> newest_remembered(const std::vector<Candidate>& candidates) {
    std::optional<WorldRecord> newest;
    for (const Candidate& candidate : candidates) {
        const std::optional<WorldRecord>& record = candidate.state.record;
        if (!record || (newest && record->term < newest->term)) continue;
        if (!newest || record->term > newest->term) newest = record;
        newest->heirs.insert(newest->heirs.end(), record->heirs.begin(), record->heirs.end());
    }
    // The holder knows best which heirs it has struck off.
    for (const Candidate& candidate : candidates) {
        const std::optional<WorldRecord>& record = candidate.state.record;
        if (record && record->term == newest->term && share_folder(candidate.state.node, record->holder)) return record;
    }
    return newest;
}

}  // namespace

bool is_foreign(const WorldRecord& record, const NodeState& state) {
    return has_other_founder(record, state.record) || (state.record && record.term < state.record->term);
}

bool may_take_over(const WorldRecord& record, NodeId node, Time vacant) {
    if (record.ended) return false;
    // Also a node whose claim succeeded without its hearing so.
    if (record.holder == node) return record.heirs.empty() || vacant >= holder_wait;
    return std::ranges::count(record.heirs, node) != 0;
}

Election::Election(const ElectionState& state)
    : state_(state), last_(state.record ? state.record : newest_remembered(state.candidates)) {}

bool Election::is_named(NodeId node) const {
    if (!last_) return false;
    const auto is_it = [node](NodeId named) { return share_folder(named, node); };
    return is_it(last_->holder) || std::ranges::any_of(last_->heirs, is_it);
}

// A restart may have cost an heir its last ticks. A holder syncs before it commits, but its disk may have been full.
bool Election::has_whole_copy(const Candidate& candidate) const {
    const NodeState& state = candidate.state;
    if (!candidate.tick || !is_named(state.node) || is_foreign(*last_, state)) return false;
    if (share_folder(state.node, last_->holder)) return *candidate.tick >= last_->committed;
    return HistoryPosition{state.copy_term, *candidate.tick} >= HistoryPosition{last_->term, last_->committed};
}

std::vector<NodeId> Election::absent() const {
    if (!last_) return {};
    std::vector<NodeId> nodes = last_->heirs;
    nodes.push_back(last_->holder);
    for (const Candidate& candidate : state_.candidates)
        std::erase_if(nodes, [&](NodeId node) { return share_folder(node, candidate.state.node); });
    return nodes;
}

std::optional<NodeId> Election::best_of(FunctionRef<bool(const Candidate&)> is_eligible) const {
    // A recording does not say in which term it was made, and then only ticks can be compared.
    const bool terms_are_known = std::ranges::none_of(state_.candidates, [&](const Candidate& candidate) {
        return is_eligible(candidate) && candidate.tick && candidate.state.copy_term == 0;
    });
    const auto rank = [terms_are_known](const Candidate& candidate) {
        return std::tuple(candidate.tick.has_value(), terms_are_known ? candidate.state.copy_term : 0, candidate.tick,
                          candidate.insists, candidate.state.node);
    };
    const Candidate* best = nullptr;
    for (const Candidate& candidate : state_.candidates) {
        if (is_eligible(candidate) && (best == nullptr || rank(candidate) > rank(*best))) best = &candidate;
    }
    return best != nullptr ? std::optional(best->state.node) : std::nullopt;
}

std::optional<NodeId> Election::winner(Time vacant) const {
    const std::optional<NodeId> whole = best_of([this](const Candidate& each) { return has_whole_copy(each); });
    if (whole && absent().empty()) return whole;
    // Only the coordinator's own record proves that those who are absent have not led since.
    if (whole && state_.record) return vacant >= candidate_wait ? whole : std::nullopt;
    const auto insistent = std::ranges::find_if(state_.candidates, &Candidate::insists);
    if (insistent == state_.candidates.end()) return std::nullopt;
    // The histories of two worlds cannot be compared, so it is the best copy of the one that was insisted on.
    const std::optional<WorldRecord> wanted = insistent->tick ? insistent->state.record : std::nullopt;
    return best_of([&](const Candidate& each) { return !wanted || !has_other_founder(*wanted, each.state.record); });
}

std::optional<Time> Election::patience(const Candidate& candidate) const {
    if (!last_) return candidate_wait;
    const bool a_folder_is_absent = std::ranges::any_of(absent(), has_data_folder);
    if (a_folder_is_absent) return std::nullopt;
    if (!candidate.tick) {
        const bool stopped_before_recording =
            last_->committed == 0 && share_folder(candidate.state.node, last_->holder);
        if (stopped_before_recording) return candidate_wait;
        const bool world_is_gone = last_->ended && !has_data_folder(last_->holder);
        return world_is_gone ? std::optional(Time{}) : std::nullopt;
    }
    const bool is_holder = share_folder(candidate.state.node, last_->holder);
    if (is_holder || has_whole_copy(candidate)) return absent_node_wait;
    // Of the rest, only a recording is there because its operator wants it served.
    const bool is_recording = candidate.state.copy_term == 0;
    if (!is_recording) return std::nullopt;
    if (*candidate.tick < last_->committed) return absent_node_wait;
    return last_->ended ? Time{} : candidate_wait;
}

}  // namespace borough
