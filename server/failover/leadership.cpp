#include "server/failover/leadership.hpp"

#include "protocol/io/log.hpp"

namespace borough {
namespace {

// At a handover: for all heirs to have the last tick, for any one to, and for newer rules to load it.
constexpr Time wait_for_all_heirs = std::chrono::milliseconds(100);
constexpr Time wait_for_an_heir = std::chrono::seconds(2);
constexpr Time wait_for_an_upgrade = std::chrono::seconds(20);
constexpr Time wait_for_last_write = std::chrono::seconds(3);
constexpr Time wait_for_last_commit = std::chrono::seconds(1);

}  // namespace

Leadership::Leadership(ClusterNode& node, std::unique_ptr<LeaderLease> lease, const World& world)
    : node_(node),
      lease_(std::move(lease)),
      world_(world),
      in_sync_(node.settings.synchronous, world.tick_rate(), world.tick(), lease_->record().heirs),
      wanted_(lease_->record()),
      mark_interval_(world.tick_rate()),
      marked_at_(world.tick()) {}

std::unique_ptr<Transport> Leadership::guard(std::unique_ptr<Transport> transport) {
    auto gate = std::make_unique<OutputCommitGate>(
        std::move(transport), [this] { return world_.tick(); }, [this] { return lease_->holds(); });
    gate_ = gate.get();
    return gate;
}

void Leadership::update(ReplicaHub& hub, Time now) {
    if (is_over()) return;
    node_.store.update();
    const std::vector<ReplicaProgress> replicas = hub.progress();
    track_standbys(replicas);
    if (phase_ == Phase::awaiting_heirs) await_heirs(replicas, now);
    if (is_over()) return;
    if (phase_ == Phase::ending && now - leaving_since_ >= wait_for_last_commit) wanted_.ended = true;
    name_heirs(phase_ == Phase::naming_heirs ? successors_ : in_sync_.heirs());
    advance_commits();
    lease_->update(wanted_, wanted_data_ ? &*wanted_data_ : nullptr);
    advance_commits();
    gate_->release(in_sync_.may_show(), now);

    // Clients may see the last tick only when the coordinator names nobody who lacks it.
    const bool has_named_heirs = phase_ == Phase::naming_heirs && lease_->record().heirs == successors_;
    const bool is_late = phase_ >= Phase::naming_heirs && now - leaving_since_ >= wait_for_last_write;
    if (has_named_heirs && names_only(successors_)) {
        log_info("handed the world over at tick ", world_.tick());
        finish(Phase::handed_over);
        gate_->open_for_good(now);
    } else if (phase_ == Phase::ending && (lease_->record().ended || is_late || !lease_->holds())) {
        if (!lease_->record().ended) log_warning("etcd was not told that the world has ended, so a standby may go on");
        finish(Phase::ended);
        // A standby that goes on may lack the ticks that are held.
        if (lease_->record().ended || lease_->possible_heirs().empty()) gate_->open_for_good(now);
    } else if (is_late || !lease_->holds()) {
        log_warning("stopped serving at tick ", world_.tick(), ", as the lease could not be renewed or passed on");
        finish(Phase::deposed);
    }
}

bool Leadership::names_only(const std::vector<NodeId>& heirs) const {
    return std::ranges::includes(heirs, lease_->possible_heirs());
}

void Leadership::track_standbys(const std::vector<ReplicaProgress>& replicas) {
    std::vector<StandbyProgress> standbys;
    upgraded_standby_.reset();
    has_standbys_ = in_sync_.has_standbys();
    for (const ReplicaProgress& replica : replicas) {
        if (!replica.is_standby) continue;
        has_standbys_ = true;
        if (!replica.has_newer_rules) standbys.push_back({replica.id, replica.confirmed});
        if (replica.has_newer_rules && replica.confirmed != 0) upgraded_standby_ = replica.id;
    }
    const bool heirs_have_changed = in_sync_.update(standbys, world_.tick(), names_only(in_sync_.heirs()));

    // A server that was left behind must be able to tell, from the record alone, that a newer copy exists. The marks
    // grow further apart, since etcd keeps every write until it is compacted.
    if (heirs_have_changed) {
        mark_interval_ = world_.tick_rate();
        marked_at_ = world_.tick();
    }
    if (world_.tick() - marked_at_ < mark_interval_) return;
    marked_at_ = world_.tick();
    mark_interval_ *= 2;
    commit([](const Status&) {});
}

// The disk names an heir before the coordinator does, and for longer. So if the coordinator is emptied, this node
// still knows of everybody who could have taken over from it.
void Leadership::name_heirs(const std::vector<NodeId>& heirs) {
    std::set<NodeId> possible = lease_->possible_heirs();
    possible.insert(heirs.begin(), heirs.end());
    std::vector<NodeId>& remembered = node_.store.state.record->heirs;
    if (!std::ranges::equal(remembered, possible)) {
        remembered.assign(possible.begin(), possible.end());
        node_.store.save();
    }
    wanted_.heirs = heirs;
    std::erase_if(wanted_.heirs, [this](NodeId heir) {
        const bool is_named = std::ranges::count(lease_->record().heirs, heir) != 0;
        return !is_named && !node_.store.keeps_heir(heir);
    });
}

void Leadership::commit(Committed done) {
    if (is_over()) return done(Error{"this server has ceased to lead"});
    node_.store.state.record->committed = world_.tick();
    commits_.push_back({world_.tick(), node_.store.state.data, node_.store.save(), std::move(done)});
}

void Leadership::advance_commits() {
    for (Commit& each : commits_) {
        if (each.is_sent) continue;
        if (!node_.store.has_saved(each.ticket) || each.tick > in_sync_.may_show()) break;
        each.is_sent = true;
        wanted_.committed = std::max(wanted_.committed, each.tick);
        wanted_data_ = each.data;
    }
    while (!commits_.empty()) {
        const Commit& first = commits_.front();
        const bool is_written =
            first.tick <= lease_->record().committed && first.data.version <= lease_->record().data_version;
        if (!first.is_sent || !is_written) break;
        first.done(node_.store.status());
        commits_.pop_front();
    }
}

void Leadership::hand_over(ReplicaHub& hub, Time now) {
    phase_ = Phase::awaiting_heirs;
    leaving_since_ = now;
    if (in_sync_.heirs().empty()) upgrade_to_ = upgraded_standby_;
    // It tells the standbys that no more ticks are coming.
    hub.wind_down(now);
    if (upgrade_to_) hub.send_last_checkpoint(world_, *upgrade_to_);
}

void Leadership::await_heirs(const std::vector<ReplicaProgress>& replicas, Time now) {
    successors_ = in_sync_.heirs(world_.tick());
    bool may_yet_come = successors_ != in_sync_.heirs();
    Time longest = successors_.empty() ? wait_for_an_heir : wait_for_all_heirs;
    for (const ReplicaProgress& replica : replicas) {
        if (replica.id != upgrade_to_) continue;
        may_yet_come = !replica.has_last_checkpoint;
        longest = wait_for_an_upgrade;
        if (replica.has_last_checkpoint) successors_ = {replica.id};
    }
    if (may_yet_come && now - leaving_since_ < longest) return;
    if (successors_.empty()) {
        log_warning("no standby has confirmed tick ", world_.tick(), "; leaving as if this server had failed");
        return finish(Phase::deposed);
    }
    phase_ = Phase::naming_heirs;
    leaving_since_ = now;
}

void Leadership::end_world(Time now) {
    phase_ = Phase::ending;
    leaving_since_ = now;
    commit([this](const Status&) { wanted_.ended = true; });
}

void Leadership::finish(Phase outcome) {
    if (!is_over()) phase_ = outcome;
    lease_->release();
    for (const Commit& each : std::exchange(commits_, {})) each.done(Error{"this server has ceased to lead"});
}

}  // namespace borough
