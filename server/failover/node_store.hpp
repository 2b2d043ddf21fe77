#pragma once

#include <functional>

#include "server/failover/election_state.hpp"

namespace borough {

// Makes every tick so far durable, and then the state. It calls `done` later, from any thread.
using SaveToDisk = std::function<void(const NodeState& state, std::function<void(const Status&)> done)>;

// A node's state, and how much of it is on its disk. A save that fails counts as done, so that a full disk does not
// stop a world.
class NodeStore {
public:
    using Ticket = uint64_t;

    NodeStore(NodeState first, SaveToDisk disk) : state(std::move(first)), disk_(std::move(disk)) {}

    // After a change to `state`, or for the ticks alone.
    Ticket save();
    // From the main loop, often.
    void update();

    bool has_saved(Ticket ticket) const { return saved_ >= ticket; }
    bool is_clean() const { return has_saved(asked_); }
    // Of the last save.
    const Status& status() const { return status_; }
    // Whether the disk has, and is going to keep, a record of this term that names the heir.
    bool keeps_heir(NodeId heir) const;

    NodeState state;

private:
    SaveToDisk disk_;
    std::future<Status> saving_;
    Ticket asked_ = 0;
    Ticket begun_ = 0;
    Ticket saved_ = 0;
    std::optional<WorldRecord> record_begun_;
    std::optional<WorldRecord> record_saved_;
    Status status_;
};

// What a server brings to a cluster, whether it leads or stands by. Tests hand it a simulated clock, disk and
// coordinator.
struct ClusterNode {
    ClusterSettings settings;
    Coordinator& coordinator;
    // For leases, so it must run on while the machine is suspended.
    std::function<Time()> clock;
    NodeStore& store;

    NodeId id() const { return store.state.node; }
};

}  // namespace borough
