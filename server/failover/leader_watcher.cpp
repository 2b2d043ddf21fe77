#include "server/failover/leader_watcher.hpp"

#include "protocol/io/log.hpp"

namespace borough {
namespace {

constexpr Time usual_read_interval = std::chrono::milliseconds(150);
constexpr Time quick_read_interval = std::chrono::milliseconds(5);
constexpr Time hurry_time = std::chrono::milliseconds(500);

}  // namespace

void LeaderWatcher::hurry(Time now) {
    hurry_until_ = now + hurry_time;
    next_read_ = now;
}

std::optional<ElectionState> LeaderWatcher::poll(Time now) {
    const ClusterSettings& cluster = node_.settings;
    if (!reading_.valid() && now >= next_read_)
        reading_ = node_.coordinator.read({cluster.key("leader"), cluster.key("record"), cluster.key("candidates/")});
    const std::optional<Result<Coordinator::Values>> values = take_if_ready(reading_);
    if (!values) return std::nullopt;
    next_read_ = now + (now < hurry_until_ ? quick_read_interval : usual_read_interval);

    Result<ElectionState> election = election_state_in(cluster, *values);
    if (!election && !failing_) log_warning("no leader can be chosen without etcd: ", election.error().message);
    if (election && failing_) log_info("etcd answers again");
    failing_ = !election;
    return election ? std::optional(std::move(*election)) : std::nullopt;
}

}  // namespace borough
