#include "server/failover/lookout.hpp"

#include <utility>

#include "server/ops/log.hpp"

namespace borough {
namespace {

constexpr std::chrono::milliseconds usual_look_interval{150};
constexpr std::chrono::milliseconds quick_look_interval{5};
constexpr int looks_in_a_hurry = 100;

}  // namespace

Lookout::Lookout(const ClusterSettings& cluster)
    : cluster_(cluster), etcd_(cluster.etcd), worker_([this] { return look(); }) {}

std::optional<Standing> Lookout::take_news() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(news_, std::nullopt);
}

void Lookout::hurry() {
    quick_looks_ = looks_in_a_hurry;
    worker_.wake();
}

std::chrono::milliseconds Lookout::look() {
    Result<Standing> standing = read_standing(etcd_, cluster_);
    if (!standing && !failing_)
        log_warning("etcd does not answer, so no leader can be chosen: ", standing.error().message);
    if (standing && failing_) log_info("etcd answers again");
    failing_ = !standing;
    if (standing) {
        const std::scoped_lock lock(mutex_);
        news_ = std::move(*standing);
    }
    if (quick_looks_ <= 0) return usual_look_interval;
    --quick_looks_;
    return quick_look_interval;
}

}  // namespace borough
