#include "server/failover/leader_watcher.hpp"

#include <utility>

#include "protocol/io/log.hpp"

namespace borough {
namespace {

constexpr std::chrono::milliseconds usual_look_interval{150};
constexpr std::chrono::milliseconds quick_look_interval{5};
constexpr int looks_in_a_hurry = 100;

}  // namespace

LeaderWatcher::LeaderWatcher(const ClusterSettings& cluster)
    : cluster_(cluster), etcd_(cluster.etcd), worker_([this] { return look(); }) {}

std::optional<ElectionState> LeaderWatcher::take_news() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(news_, std::nullopt);
}

void LeaderWatcher::hurry() {
    quick_looks_ = looks_in_a_hurry;
    worker_.wake();
}

std::chrono::milliseconds LeaderWatcher::look() {
    Result<ElectionState> election = read_election_state(etcd_, cluster_);
    if (!election && !failing_)
        log_warning("etcd does not answer, so no leader can be chosen: ", election.error().message);
    if (election && failing_) log_info("etcd answers again");
    failing_ = !election;
    if (election) {
        const std::scoped_lock lock(mutex_);
        news_ = std::move(*election);
    }
    if (quick_looks_ <= 0) return usual_look_interval;
    --quick_looks_;
    return quick_look_interval;
}

}  // namespace borough
