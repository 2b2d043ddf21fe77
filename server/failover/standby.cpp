#include "server/failover/standby.hpp"

#include <algorithm>
#include <utility>

#include "server/ops/log.hpp"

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

bool may_lead(const std::optional<WorldRecord>& record, NodeId node, Copy copy, Time vacant) {
    if (copy == Copy::none) return false;
    if (!record) return copy == Copy::new_world || copy == Copy::substitute;
    // Also a node whose claim succeeded without its hearing so.
    if (record->holder == node) return record->heirs.empty() || vacant >= holder_wait;
    if (copy == Copy::replicated) return std::ranges::count(record->heirs, node) != 0;
    return copy == Copy::substitute && vacant >= substitute_wait;
}

Standby::Standby(const ClusterSettings& cluster, const Registry& registry, const Executor& executor,
                 ReplicaOptions options, std::function<std::unique_ptr<Transport>(const std::string&)> dial, Copy copy)
    : cluster_(cluster),
      copy_(copy),
      replica_(registry, executor,
               as_standby(std::move(options), cluster.node, [this, dial = std::move(dial)] { return dial(leader_); })),
      lookout_(cluster) {}

std::unique_ptr<Tenure> Standby::poll() {
    if (replica_.hung_up() && replica_.behind() == 0) std::this_thread::sleep_for(2ms);
    replica_.wait(replica_.is_fed() ? 10ms : 2ms);
    const Time now = steady_time();
    replica_.poll(now);
    if (replica_.joins() > 0) copy_ = replica_.world() != nullptr ? Copy::replicated : Copy::none;
    if (std::exchange(was_fed_, replica_.is_fed()) && !was_fed_) lookout_.hurry();

    const std::optional<Standing> standing = lookout_.take_news();
    if (!standing || replica_.outcome() != Replica::Outcome::running) return nullptr;
    if (!standing->leader) return replica_.behind() == 0 ? stand(*standing, now) : nullptr;
    follow(*standing, now);
    return nullptr;
}

void Standby::follow(const Standing& standing, Time now) {
    vacant_since_.reset();
    has_warned_ = false;
    // This node's own lease, which has yet to lapse.
    if (standing.record && standing.record->holder == cluster_.node) return;
    const bool is_new = std::exchange(followed_revision_, standing.leader_revision) != standing.leader_revision;
    if (!is_new && (!replica_.hung_up() || now < next_dial_)) return;
    leader_ = standing.leader.value_or("");
    if (is_new) log_info("standing by as ", cluster_.node, " for the leader at ", in_quotes(leader_));
    next_dial_ = now + redial_interval;
    replica_.redial();
}

std::unique_ptr<Tenure> Standby::stand(const Standing& standing, Time now) {
    if (!vacant_since_) vacant_since_ = now;
    const Time vacant = now - *vacant_since_;
    if (!may_lead(standing.record, cluster_.node, copy_, vacant)) {
        world_has_ended_ = !standing.record && !replica_.is_fed();
        if (standing.record && vacant >= substitute_wait && !std::exchange(has_warned_, true)) {
            log_warning("the world has no leader, and this server has no copy that is sure to be whole. It waits for ",
                        "one that has. If none is left, start a server with --resume RECORDING or --start-over");
        }
        return nullptr;
    }
    // The other heirs have all that clients saw, so they remain heirs, unless this is another world.
    std::vector<NodeId> heirs;
    if (standing.record && copy_ == Copy::replicated) heirs = standing.record->heirs;
    std::erase(heirs, cluster_.node);
    Result<std::unique_ptr<Tenure>> tenure = Tenure::claim(cluster_, standing, std::move(heirs));
    if (tenure) return std::move(*tenure);
    if (!std::exchange(has_warned_, true)) log_warning("cannot take the lead: ", tenure.error().message);
    return nullptr;
}

}  // namespace borough
