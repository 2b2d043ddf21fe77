#include "server/failover/standby.hpp"

#include <algorithm>
#include <thread>
#include <utility>

#include "protocol/io/log.hpp"

namespace borough {
namespace {

using namespace std::chrono_literals;

// The last leader lets its heirs go first, and a substitute lets anybody with the real world go first.
constexpr Time holder_wait = 1s;
constexpr Time substitute_wait = 3s;
constexpr Time redial_interval = 250ms;

ReplicaOptions as_standby(ReplicaOptions options, NodeId node, std::function<std::unique_ptr<Transport>()> dial) {
    options.id = node;
    options.standby = true;
    options.dial = std::move(dial);
    return options;
}

}  // namespace

bool may_lead(const std::optional<WorldRecord>& record, NodeId node, WorldCopy copy, Time vacant) {
    if (copy == WorldCopy::none) return false;
    if (!record) return copy == WorldCopy::new_world || copy == WorldCopy::substitute;
    // Also a node whose claim succeeded without its hearing so.
    if (record->holder == node) return record->heirs.empty() || vacant >= holder_wait;
    if (copy == WorldCopy::replicated) return std::ranges::count(record->heirs, node) != 0;
    return copy == WorldCopy::substitute && vacant >= substitute_wait;
}

Standby::Standby(const ClusterSettings& cluster, const Registry& registry, const Executor& executor,
                 ReplicaOptions options, std::function<std::unique_ptr<Transport>(const std::string&)> dial,
                 WorldCopy copy)
    : cluster_(cluster),
      copy_(copy),
      replica_(registry, executor,
               as_standby(std::move(options), cluster.node, [this, dial = std::move(dial)] { return dial(leader_); })),
      watcher_(cluster) {}

std::unique_ptr<LeaderLease> Standby::poll() {
    if (replica_.hung_up() && replica_.behind() == 0) std::this_thread::sleep_for(2ms);
    replica_.wait(replica_.is_fed() ? 10ms : 2ms);
    const Time now = steady_time();
    replica_.poll(now);
    if (replica_.joins() > 0) copy_ = replica_.world() != nullptr ? WorldCopy::replicated : WorldCopy::none;
    if (std::exchange(was_fed_, replica_.is_fed()) && !was_fed_) watcher_.hurry();

    const std::optional<ElectionState> election = watcher_.take_news();
    if (!election || replica_.outcome() != Replica::Outcome::running) return nullptr;
    if (!election->leader) return replica_.behind() == 0 ? stand(*election, now) : nullptr;
    follow(*election, now);
    return nullptr;
}

void Standby::follow(const ElectionState& election, Time now) {
    vacant_since_.reset();
    has_warned_ = false;
    // This node's own lease, which has yet to lapse.
    if (election.record && election.record->holder == cluster_.node) return;
    const bool is_new = std::exchange(followed_revision_, election.leader_revision) != election.leader_revision;
    if (!is_new && (!replica_.hung_up() || now < next_dial_)) return;
    leader_ = election.leader.value_or("");
    if (is_new) log_info("standing by as ", cluster_.node, " for the leader at ", in_quotes(leader_));
    next_dial_ = now + redial_interval;
    replica_.redial();
}

std::unique_ptr<LeaderLease> Standby::stand(const ElectionState& election, Time now) {
    if (!vacant_since_) vacant_since_ = now;
    const Time vacant = now - *vacant_since_;
    if (!may_lead(election.record, cluster_.node, copy_, vacant)) {
        world_has_ended_ = !election.record && !replica_.is_fed();
        if (election.record && vacant >= substitute_wait && !std::exchange(has_warned_, true)) {
            log_warning("the world has no leader, and this server has no copy that is sure to be whole. It waits for ",
                        "one that has. If none is left, start a server with --resume RECORDING or --start-over");
        }
        return nullptr;
    }
    // The other heirs have all that clients saw, so they remain heirs, unless this is another world.
    std::vector<NodeId> heirs;
    if (election.record && copy_ == WorldCopy::replicated) heirs = election.record->heirs;
    std::erase(heirs, cluster_.node);
    Result<std::unique_ptr<LeaderLease>> lease = LeaderLease::claim(cluster_, election, std::move(heirs));
    if (lease) return std::move(*lease);
    if (!std::exchange(has_warned_, true)) log_warning("cannot take the lead: ", lease.error().message);
    return nullptr;
}

}  // namespace borough
