#include "server/failover/leader_lease.hpp"

#include <ctime>
#include <utility>

#include "protocol/io/log.hpp"

namespace borough {
namespace {

constexpr std::chrono::milliseconds renewal_interval{250};
constexpr std::chrono::milliseconds renewal_retry{50};

// Unlike the steady clock it runs on while the machine is suspended, as etcd's does.
std::chrono::nanoseconds time_since_boot() {
    timespec now{};
    clock_gettime(CLOCK_BOOTTIME, &now);
    return std::chrono::seconds(now.tv_sec) + std::chrono::nanoseconds(now.tv_nsec);
}

}  // namespace

Result<std::unique_ptr<LeaderLease>> LeaderLease::claim(const ClusterSettings& cluster, const ElectionState& election,
                                                        std::vector<NodeId> heirs) {
    std::unique_ptr<LeaderLease> made(new LeaderLease(cluster));
    LeaderLease& claimed = *made;
    // They change only with the record, so they are as fresh as it.
    const auto bans = claimed.etcd_.read({cluster.key("bans")});
    if (!bans) return bans.error();
    if (bans->front().revision != 0) claimed.inherited_bans_ = bans->front().value;

    const std::chrono::nanoseconds asked = time_since_boot();
    const Result<Etcd::Lease> lease = claimed.etcd_.grant(cluster.lease);
    if (!lease) return lease.error();
    claimed.grant_ = *lease;
    claimed.safe_until_ = asked + lease->lifetime - lease_margin;
    claimed.first_record_ =
        claimed.record_ = {election.record ? election.record->term + 1 : 1, cluster.node, std::move(heirs)};
    const Result<int64_t> revision = claimed.etcd_.change(
        {{cluster.key("leader"), 0}, {cluster.key("record"), election.record_revision}},
        {{cluster.key("leader"), cluster.address, lease->id}, {cluster.key("record"), record_text(claimed.record_)}});
    if (!revision) return revision.error();
    if (*revision == 0) return std::unique_ptr<LeaderLease>();
    claimed.leader_revision_ = claimed.record_revision_ = *revision;
    claimed.worker_.emplace([&claimed] { return claimed.keep(); });
    return made;
}

LeaderLease::~LeaderLease() {
    worker_.reset();
    // If this fails the lease lapses by itself.
    if (grant_.id != 0) static_cast<void>(etcd_.revoke(grant_.id));
}

bool LeaderLease::holds() const {
    if (time_since_boot() >= safe_until_.load()) over_ = true;
    return !over_;
}

void LeaderLease::set_heirs(std::vector<NodeId> heirs) {
    const std::scoped_lock lock(mutex_);
    record_.heirs = std::move(heirs);
    ++edits_;
    worker_->wake();
}

void LeaderLease::set_bans(std::string text) {
    const std::scoped_lock lock(mutex_);
    unwritten_bans_ = std::move(text);
    ++edits_;
    worker_->wake();
}

bool LeaderLease::heirs_are_written() const {
    const std::scoped_lock lock(mutex_);
    return edits_written_ == edits_;
}

std::chrono::milliseconds LeaderLease::keep() {
    if (!holds()) return renewal_interval;
    Status kept = renew();
    if (kept) kept = write_changes();
    if (!kept && !failing_) log_warning("etcd: ", kept.error().message);
    failing_ = !kept;
    return kept ? renewal_interval : renewal_retry;
}

Status LeaderLease::renew() {
    // The lease runs from some moment after this.
    const std::chrono::nanoseconds asked = time_since_boot();
    const Result<bool> renewed = etcd_.renew(grant_.id);
    if (!renewed) return renewed.error();
    // A member that is cut off from the others may still renew a lease, but cannot answer a read.
    const Result<ElectionState> election = read_election_state(etcd_, cluster_);
    if (!election) return election.error();
    if (!*renewed || election->leader_revision != leader_revision_) {
        over_ = true;
        return Error{"this server is no longer named as the leader"};
    }
    record_revision_ = election->record_revision;
    safe_until_ = asked + grant_.lifetime - lease_margin;
    return {};
}

Status LeaderLease::write_changes() {
    std::unique_lock lock(mutex_);
    if (edits_written_ == edits_) return {};
    const uint64_t edits = edits_;
    std::vector<Etcd::Change> changes{{cluster_.key("record"), record_text(record_)}};
    if (unwritten_bans_) changes.push_back({cluster_.key("bans"), unwritten_bans_});
    lock.unlock();
    if (Status written = change(changes); !written) return written;
    lock.lock();
    edits_written_ = edits;
    if (edits_ == edits) unwritten_bans_.reset();
    return {};
}

// Each write depends on the record's revision, so one that timed out cannot land after a later one.
Status LeaderLease::change(const std::vector<Etcd::Change>& changes) {
    const Result<int64_t> revision =
        etcd_.change({{cluster_.key("leader"), leader_revision_}, {cluster_.key("record"), record_revision_}}, changes);
    if (!revision) return revision.error();
    if (*revision == 0) return Error{"the record had changed"};
    record_revision_ = *revision;
    return {};
}

Status LeaderLease::resign(std::vector<Etcd::Change> changes) {
    over_ = true;
    changes.push_back({cluster_.key("leader")});
    return change(changes);
}

Status LeaderLease::hand_over(std::vector<NodeId> heirs) {
    worker_->stop();
    record_.heirs = std::move(heirs);
    std::vector<Etcd::Change> changes{{cluster_.key("record"), record_text(record_)}};
    if (unwritten_bans_) changes.push_back({cluster_.key("bans"), unwritten_bans_});
    return resign(std::move(changes));
}

Status LeaderLease::end_world() {
    worker_->stop();
    return resign({{cluster_.key("record")}, {cluster_.key("bans")}});
}

}  // namespace borough
