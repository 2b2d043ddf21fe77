#pragma once

#include <atomic>
#include <mutex>

#include "protocol/io/job_queue.hpp"
#include "server/failover/election_state.hpp"

namespace borough {

// Keeps reading who leads, from a thread of its own, so that a slow etcd does not hold a standby up.
class LeaderWatcher {
public:
    explicit LeaderWatcher(const ClusterSettings& cluster);

    // The latest reading, once.
    std::optional<ElectionState> take_news();
    // Reads more often for a while, as when the leader has said that it is going.
    void hurry();

private:
    std::chrono::milliseconds look();

    const ClusterSettings& cluster_;
    Etcd etcd_;
    bool failing_ = false;
    std::atomic<int> quick_looks_ = 0;
    std::mutex mutex_;
    std::optional<ElectionState> news_;
    JobQueue worker_;
};

}  // namespace borough
