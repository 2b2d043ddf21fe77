#include "server/failover/standby.hpp"

#include "protocol/io/log.hpp"

namespace borough {
namespace {

constexpr Time redial_interval = std::chrono::milliseconds(250);
// A leader could come and go unseen in a longer gap between two readings.
constexpr Time longest_unwatched = std::chrono::seconds(2);

ReplicaOptions as_standby(ReplicaOptions options, NodeId node, std::function<std::unique_ptr<Transport>()> dial) {
    options.id = node;
    options.standby = true;
    options.dial = std::move(dial);
    return options;
}

std::string waiting_text(const Election& election) {
    std::string nodes;
    for (const NodeId node : election.absent()) nodes += joined(nodes.empty() ? "" : ", ", node);
    return joined("the world has no leader, and no server here has a copy that is sure to be the newest. It reached ",
                  "tick ", election.last_record()->committed, " or later, so this server waits for ",
                  nodes.empty() ? "one that has" : "the servers " + nodes,
                  ". If none will be back, POST /elect, or start a server with --start-over");
}

}  // namespace

Standby::Standby(ClusterNode& node, const Registry& registry, const Executor& executor, StandbyOptions options)
    : node_(node),
      stored_tick_(options.stored_tick),
      start_over_(options.start_over),
      replica_(registry, executor,
               as_standby(std::move(options.replica), node.id(),
                          [this, dial = std::move(options.dial)] { return dial(leader_); })),
      watcher_(node) {}

std::unique_ptr<LeaderLease> Standby::poll(Time now) {
    node_.store.update();
    // The world stands still meanwhile, as the claim names its tick.
    if (claim_) return poll_claim(now);

    replica_.poll(now);
    note_progress();
    if (was_fed_ && !replica_.is_fed()) watcher_.hurry(now);
    was_fed_ = replica_.is_fed();
    if (candidacy_) candidacy_->poll(now);

    const std::optional<ElectionState> election = watcher_.poll(now);
    if (!election || replica_.outcome() != Replica::Outcome::running) return nullptr;
    const bool is_same_vacancy = election->record_text == vacant_record_ && now - last_reading_ <= longest_unwatched;
    if (election->leader || !is_same_vacancy) vacant_since_.reset();
    last_reading_ = now;
    vacant_record_ = election->record_text;

    const std::optional<WorldRecord>& record = election->record;
    if (election->leader && record) {
        follow(*election, now);
        return nullptr;
    }
    // It may yet be told to lead with its own world.
    const bool holds_other_world = record && copy_tick() && is_foreign(*record, node_.store.state);
    if (record && !holds_other_world) remember(*record);
    if (replica_.behind() == 0) stand_for_election(*election, now);
    return nullptr;
}

std::optional<Tick> Standby::copy_tick() const {
    if (replica_.world() != nullptr) return replica_.world()->tick();
    return replica_.joins() == 0 ? stored_tick_ : std::nullopt;
}

bool Standby::keeps_own_world(const WorldRecord& record) const {
    return copy_tick() && is_foreign(record, node_.store.state) && !may_start_over() && !is_told_to_insist_;
}

void Standby::remember(const WorldRecord& record) {
    std::optional<WorldRecord>& known = node_.store.state.record;
    const bool is_same_term = known && known->term == record.term && known->holder == record.holder;
    // A holder's own may name an heir whose write has yet to land.
    if (is_same_term && share_folder(record.holder, node_.id())) return;
    const bool is_news = !is_same_term || known->heirs != record.heirs;
    if (has_other_founder(record, known)) node_.store.state.data = {};
    known = record;
    if (is_news) node_.store.save();
}

// A copy belongs to a term once it is on that leader's history, and has all that the leader has committed.
void Standby::note_progress() {
    NodeState& state = node_.store.state;
    if (!state.record || state.record->term != followed_term_ || state.copy_term == followed_term_) return;
    if (!replica_.shares_servers_history() || replica_.world()->tick() < state.record->committed) return;
    state.copy_term = followed_term_;
    node_.store.save();
}

// So that bans and queued commands outlive the loss of the leader and the coordinator together.
void Standby::copy_operator_data(const WorldRecord& record) {
    const ClusterSettings& cluster = node_.settings;
    OperatorData& own = node_.store.state.data;
    if (const auto values = take_if_ready(reading_data_); values && *values) {
        OperatorData read = operator_data_in(cluster, **values);
        // An answer from before this record may be another world's.
        if (read.version > own.version && read.version >> 32 == record.term) {
            own = std::move(read);
            node_.store.save();
        }
    }
    if (record.data_version > own.version && !reading_data_.valid())
        reading_data_ = node_.coordinator.read({cluster.key("bans"), cluster.key("operator")});
}

std::optional<Time> Standby::patience(const ElectionState& election, const Candidate& self) const {
    std::optional<Time> wait = Election(election).patience(self);
    if (election.record && is_foreign(*election.record, self.state)) wait.reset();
    if (may_start_over()) wait = candidate_wait;
    if (is_told_to_insist_) wait = Time{};
    // A leader that the coordinator has forgotten serves on until its lease would have run out.
    if (wait && !election.record) wait = std::max<Time>(*wait, node_.settings.lease);
    return wait;
}

void Standby::follow(const ElectionState& election, Time now) {
    const WorldRecord& record = *election.record;
    candidacy_.reset();
    if (keeps_own_world(record)) {
        return warn_once(joined("the leader at ", in_quotes(*election.leader), " serves another history than the one ",
                                "that this server holds, at tick ", *copy_tick(), ", so it is not followed. To keep ",
                                "this one, stop that cluster; then, or to drop this one now, POST /elect here"));
    }
    is_told_to_insist_ = false;
    remember(record);
    copy_operator_data(record);
    // This node's own lease, which has yet to lapse.
    if (record.holder == node_.id() ||
        (share_folder(record.holder, node_.id()) && *election.leader == node_.settings.address))
        return;

    const bool is_new = record.term != followed_term_ || *election.leader != leader_;
    if (!is_new && (!replica_.hung_up() || now < next_dial_)) return;
    followed_term_ = record.term;
    leader_ = *election.leader;
    last_warning_.clear();
    if (is_new) log_info("standing by as ", node_.id(), " for the leader at ", in_quotes(leader_));
    next_dial_ = now + redial_interval;
    replica_.redial();
}

void Standby::stand_for_election(const ElectionState& election, Time now) {
    if (!vacant_since_) vacant_since_ = now;
    const Time vacant = now - *vacant_since_;
    const std::optional<WorldRecord>& record = election.record;
    if (record && record->ended && record->term == followed_term_) {
        world_has_ended_ = !replica_.is_fed();
        return;
    }
    const bool is_other_world = record && is_foreign(*record, node_.store.state);
    if (is_other_world)
        warn_once("etcd names another history than the one that this server holds. To serve this one, POST /elect");
    const bool has_world = replica_.world() != nullptr || replica_.joins() == 0;
    if (!has_world) return;
    if (record && !is_other_world && may_take_over(*record, node_.id(), vacant)) {
        candidacy_.reset();
        // The other heirs have all that clients saw, so they remain heirs.
        std::vector<NodeId> heirs = record->heirs;
        std::erase(heirs, node_.id());
        return claim(election, record, std::move(heirs));
    }
    // What it offers must still be true after a crash.
    if (!node_.store.is_clean()) return;

    const Election vote(election);
    Candidate self{node_.store.state, copy_tick()};
    // The coordinator has the newest, unless it has lost the record too.
    if (record) self.state.data = {};
    const bool is_listed =
        std::ranges::any_of(election.candidates, [&](const Candidate& each) { return each.state.node == node_.id(); });
    self.insists = is_listed && vacant >= patience(election, self).value_or(Time::max());
    if (!candidacy_) {
        candidacy_.emplace(node_);
        watcher_.hurry(now);
    }
    candidacy_->offer(self);

    const std::optional<NodeId> winner = vote.winner(vacant);
    if (winner == node_.id()) return claim(election, vote.last_record(), {});
    if (!winner && !is_other_world && vote.last_record() && vacant > candidate_wait + holder_wait)
        warn_once(waiting_text(vote));
}

void Standby::claim(const ElectionState& election, const std::optional<WorldRecord>& last, std::vector<NodeId> heirs) {
    WorldRecord record{.term = last ? last->term + 1 : 1,
                       .holder = node_.id(),
                       .heirs = std::move(heirs),
                       .founder = node_.id(),
                       .committed = copy_tick().value_or(0)};
    // A copy goes on with the world that it is of. Without one this is a new world, which no other copy gives way to.
    const std::optional<WorldRecord>& known = node_.store.state.record ? node_.store.state.record : last;
    if (copy_tick() && known && known->founder != 0) record.founder = known->founder;
    for (const Candidate& candidate : election.candidates) {
        if (candidate.state.record) record.term = std::max(record.term, candidate.state.record->term + 1);
    }
    claim_.emplace(node_, election, record, candidacy_ ? std::optional(candidacy_->expectation()) : std::nullopt);
}

std::unique_ptr<LeaderLease> Standby::poll_claim(Time now) {
    if (candidacy_) candidacy_->keep_alive(now);
    std::optional<Result<std::unique_ptr<LeaderLease>>> outcome = claim_->poll();
    if (!outcome) return nullptr;
    claim_.reset();
    if (*outcome) return std::move(**outcome);
    warn_once("cannot take the lead: " + outcome->error().message);
    return nullptr;
}

void Standby::warn_once(const std::string& text) {
    if (text != last_warning_) log_warning(text);
    last_warning_ = text;
}

}  // namespace borough
