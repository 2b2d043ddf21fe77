#pragma once

#include <atomic>
#include <deque>

#include "protocol/replication/messages.hpp"
#include "server/replication/simulator.hpp"

namespace borough {

// All that is needed to make one past tick again. Nothing in it changes, so another thread may use it.
struct Rerun {
    std::shared_ptr<const Checkpoint> start;
    std::vector<std::shared_ptr<const TickRecord>> ticks;  // from the one after `start` to the one that is wanted

    // Blocks of a recording: the last tick system by system and the state after it, or a note on why not.
    Bytes make_report(const Simulators& simulators, const RecordingHeader& header,
                      std::span<const SystemHash> other_side, const std::atomic<bool>& cancelled) const;
};

// A server's recent past: two checkpoints, and every tick since the older.
class TickHistory {
public:
    TickHistory(const World& world, uint32_t checkpoint_seconds);

    void add(const World& world, const TickInputs& inputs, uint64_t hash);

    Tick oldest() const { return older_->tick; }
    Tick newest() const { return oldest() + static_cast<Tick>(ticks_.size()); }
    // Nothing if the tick is not held.
    std::optional<uint64_t> hash_at(Tick tick) const;
    // For a tick after the oldest.
    const TickRecord& at(Tick tick) const { return *ticks_[tick - oldest() - 1]; }
    std::optional<Rerun> rerun_of(Tick tick) const;

private:
    uint32_t checkpoint_seconds_;
    std::shared_ptr<Checkpoint> older_;
    std::shared_ptr<Checkpoint> newer_;
    std::deque<std::shared_ptr<const TickRecord>> ticks_;
};

}  // namespace borough
