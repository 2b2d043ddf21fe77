#pragma once

#include <atomic>

#include "server/failover/register.hpp"
#include "server/ops/worker.hpp"

namespace borough {

// Keeps reading who leads, from a thread of its own, so that a slow etcd does not hold a standby up.
class Lookout {
public:
    explicit Lookout(const ClusterSettings& cluster);

    // The latest reading, once.
    std::optional<Standing> take_news();
    // Reads more often for a while, as when the leader has said that it is going.
    void hurry();

private:
    std::chrono::milliseconds look();

    const ClusterSettings& cluster_;
    Etcd etcd_;
    bool failing_ = false;
    std::atomic<int> quick_looks_ = 0;
    std::mutex mutex_;
    std::optional<Standing> news_;
    Worker worker_;
};

}  // namespace borough
