#include "server/failover/leader_claim.hpp"

namespace borough {
namespace {

constexpr Time longest_save = std::chrono::seconds(20);

}  // namespace

LeaderClaim::LeaderClaim(ClusterNode& node, const ElectionState& seen, WorldRecord record,
                         std::optional<Coordinator::Expectation> also)
    : node_(node),
      record_(std::move(record)),
      expected_{{node.settings.key("leader")}, {node.settings.key("record"), seen.record_text}},
      record_is_foreign_(seen.record && has_other_founder(*seen.record, node.store.state.record)),
      asked_at_(node.clock()),
      reading_(node.coordinator.read({node.settings.key("bans"), node.settings.key("operator")})) {
    if (also) expected_.push_back(std::move(*also));
    inherit(node.store.state.data);
    for (const Candidate& candidate : seen.candidates) {
        if (!has_other_founder(record_, candidate.state.record)) inherit(candidate.state.data);
    }
}

void LeaderClaim::inherit(const OperatorData& data) {
    if (data.version >= data_.version) data_ = data;
}

std::optional<Result<std::unique_ptr<LeaderLease>>> LeaderClaim::poll() {
    if (const auto values = take_if_ready(reading_)) {
        if (!*values) return values->error();
        if (!record_is_foreign_) inherit(operator_data_in(node_.settings, **values));
        // Whoever the record names as its holder must have all that was ever acknowledged on its disk.
        node_.store.state.data = data_;
        saving_ = node_.store.save();
    }
    if (saving_ && node_.store.has_saved(*saving_)) {
        saving_.reset();
        asked_at_ = node_.clock();
        granting_ = node_.coordinator.grant(node_.settings.lease);
    }
    if (saving_ && node_.clock() - asked_at_ > longest_save) return Error{"the disk does not answer"};
    if (const auto grant = take_if_ready(granting_)) {
        if (!*grant) return grant->error();
        ask_to_lead(**grant);
    }
    const std::optional<Result<bool>> won = take_if_ready(claiming_);
    if (!won) return std::nullopt;
    if (!*won) return won->error();
    // After a hang, another node may have led since.
    if (**won && !lease_->holds()) return Error{"its lease ran out before it heard that it had won"};
    return **won ? begin_term() : nullptr;
}

void LeaderClaim::ask_to_lead(const Coordinator::Lease& grant) {
    // It now outranks whatever an earlier leader changed and never had confirmed.
    data_.version = record_.term << 32;
    record_.data_version = data_.version;
    lease_ = std::make_unique<LeaderLease>(node_, grant, asked_at_, record_);
    std::vector<Coordinator::Change> changes = changes_to_store(node_.settings, &data_);
    changes.push_back({node_.settings.key("leader"), node_.settings.address, grant.id});
    changes.push_back({node_.settings.key("record"), record_text(record_)});
    claiming_ = node_.coordinator.change(expected_, std::move(changes));
}

std::unique_ptr<LeaderLease> LeaderClaim::begin_term() {
    node_.store.state = {node_.id(), record_.term, record_, data_};
    node_.store.save();
    return std::move(lease_);
}

}  // namespace borough
