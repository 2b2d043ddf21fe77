#pragma once

// When minds decide, and which of an entity's minds does.

#include "sim/world/world.hpp"

namespace borough {

// Minds decide about ten times a second at any tick rate. Bodies move on every tick in between.
inline uint32_t decision_ticks(const World& world) { return (world.tick_rate() + 5) / 10; }
inline Seconds decision_interval(const World& world) {
    return world.dt() * static_cast<int32_t>(decision_ticks(world));
}

// Calls decide(run) for those of a chunk's rows whose turn it is. Rows take turns in runs, to share cache lines.
template <class F>
void for_due_runs(const World& world, Chunk chunk, F decide) {
    constexpr uint32_t run = 64;
    const uint32_t period = decision_ticks(world);
    const uint32_t skipped = (period - (chunk.begin / run + world.tick()) % period) % period;
    for (uint32_t first = chunk.begin + skipped * run; first < chunk.end; first += period * run)
        decide(Chunk{chunk.index, first, std::min(first + run, chunk.end)});
}

template <class F>
void for_due_rows(const World& world, Chunk chunk, F decide) {
    for_due_runs(world, chunk, [&](Chunk run) {
        for (uint32_t row = run.begin; row < run.end; ++row) decide(row);
    });
}

// Who has the say over each entity in this tick. Minds run from the most pressing to the least, and one that has
// something to do claims its entity on every tick. Nothing carries over, so removing a mind leaves no stale claim.
class Claims {
public:
    void clear(uint32_t slots) {
        claimed_.resize(slots);
        std::fill(claimed_.begin(), claimed_.end(), uint8_t{0});
    }
    bool taken(Slot slot) const { return slot < claimed_.size() && claimed_[slot] != 0; }
    // False if a more pressing mind has it.
    bool take(Slot slot) {
        if (slot >= claimed_.size() || claimed_[slot] != 0) return false;
        claimed_[slot] = 1;
        return true;
    }

private:
    std::vector<uint8_t> claimed_;
};

}  // namespace borough
