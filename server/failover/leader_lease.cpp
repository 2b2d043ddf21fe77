#include "server/failover/leader_lease.hpp"

#include <algorithm>

#include "protocol/io/log.hpp"

namespace borough {
namespace {

constexpr Time renewal_interval = std::chrono::milliseconds(250);
constexpr Time renewal_retry = std::chrono::milliseconds(50);

}  // namespace

LeaderLease::LeaderLease(ClusterNode& node, const Coordinator::Lease& grant, Time asked_at, const WorldRecord& record)
    : node_(node),
      grant_(grant),
      safe_until_(asked_at + grant.lifetime - lease_margin),
      record_(record),
      possible_heirs_(record.heirs.begin(), record.heirs.end()),
      stored_text_(record_text(record)),
      renewal_due_(asked_at + renewal_interval),
      record_sent_(record) {}

bool LeaderLease::holds() const {
    if (node_.clock() >= safe_until_) over_ = true;
    return !over_;
}

void LeaderLease::release() {
    over_ = true;
    if (grant_.id != 0) node_.coordinator.revoke(grant_.id);
    grant_.id = 0;
}

void LeaderLease::update(const WorldRecord& wanted, const OperatorData* data) {
    if (!holds()) return;
    // Answers come in order, so once the reading is there, those before it are too.
    const std::optional<Result<Coordinator::Values>> values = take_if_ready(reading_);
    if (const auto written = take_if_ready(writing_)) note(finish_write(*written));
    if (values) note(finish_renewal(renewing_.get(), election_state_in(node_.settings, *values)));
    if (over_ || reading_.valid() || writing_.valid()) return;

    const bool record_has_changed =
        wanted.heirs != record_.heirs || wanted.committed != record_.committed || wanted.ended != record_.ended;
    const bool data_has_changed = data != nullptr && data->version > record_.data_version;
    // After a failure, a renewal must first find out which text the record has.
    if (!failing_ && (record_has_changed || data_has_changed || in_doubt_))
        begin_write(wanted, data_has_changed ? data : nullptr);
    if (node_.clock() >= renewal_due_) begin_renewal();
}

void LeaderLease::note(const Status& outcome) {
    if (!outcome && !failing_) log_warning("etcd: ", outcome.error().message);
    failing_ = !outcome;
    if (failing_) renewal_due_ = node_.clock() + renewal_retry;
}

void LeaderLease::begin_renewal() {
    // The lease runs from some moment after this.
    renewal_asked_at_ = node_.clock();
    renewal_due_ = renewal_asked_at_ + renewal_interval;
    renewing_ = node_.coordinator.renew(grant_.id);
    // A member that is cut off from the others may still renew a lease, but cannot answer a read.
    reading_ = node_.coordinator.read({node_.settings.key("leader"), node_.settings.key("record")});
}

Status LeaderLease::finish_renewal(const Result<bool>& renewed, const Result<ElectionState>& election) {
    if (!renewed) return renewed.error();
    if (!election) return election.error();
    const std::optional<WorldRecord>& stored = election->record;
    const bool is_named = election->leader && stored && stored->term == record_.term && stored->holder == node_.id();
    if (!*renewed || !is_named) {
        over_ = true;
        return Error{"this server is no longer named as the leader"};
    }
    stored_text_ = *election->record_text;
    safe_until_ = renewal_asked_at_ + grant_.lifetime - lease_margin;
    return {};
}

// Each write depends on the record's text, so one that timed out cannot land after a later one.
void LeaderLease::begin_write(const WorldRecord& wanted, const OperatorData* data) {
    const uint64_t writes = record_sent_.writes + 1;
    record_sent_ = wanted;
    record_sent_.writes = writes;
    record_sent_.data_version = data != nullptr ? data->version : record_.data_version;
    possible_heirs_.insert(wanted.heirs.begin(), wanted.heirs.end());

    // Without a data folder, a world that has ended leaves its bans to the ban file.
    const bool forgets_data =
        wanted.ended && !has_data_folder(node_.id()) && std::ranges::none_of(wanted.heirs, has_data_folder);
    std::vector<Coordinator::Change> changes;
    if (forgets_data || data != nullptr) changes = changes_to_store(node_.settings, forgets_data ? nullptr : data);
    changes.push_back({node_.settings.key("record"), record_text(record_sent_)});
    writing_ = node_.coordinator.change({{node_.settings.key("record"), stored_text_}}, std::move(changes));
}

Status LeaderLease::finish_write(const Result<bool>& written) {
    in_doubt_ = !written || !*written;
    if (!written) return written.error();
    if (!*written) return Error{"the record had changed"};
    record_ = record_sent_;
    possible_heirs_ = {record_.heirs.begin(), record_.heirs.end()};
    stored_text_ = record_text(record_);
    return {};
}

}  // namespace borough
