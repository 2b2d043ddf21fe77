#pragma once

// When minds decide, and which of an entity's minds does.

#include "sim/world/world.hpp"

namespace borough {

// Minds decide about ten times a second at any tick rate. Bodies move on every tick in between.
inline uint32_t decision_ticks(const World& world) { return (world.tick_rate() + 5) / 10; }
inline Seconds decision_interval(const World& world) {
    return world.dt() * static_cast<int32_t>(decision_ticks(world));
}

inline constexpr uint32_t rows_per_turn = 64;

// Calls decide(run) for those of a chunk's rows whose turn it is. Rows take turns in runs, to share cache lines.
template <class F>
void for_due_runs(const World& world, Chunk chunk, F decide) {
    const uint32_t period = decision_ticks(world);
    const uint32_t skipped = (period - (chunk.begin / rows_per_turn + world.tick()) % period) % period;
    for (uint32_t first = chunk.begin + skipped * rows_per_turn; first < chunk.end; first += period * rows_per_turn)
        decide(Chunk{chunk.index, first, std::min(first + rows_per_turn, chunk.end)});
}

// The one after `run` whose turn it is too, in a table of that many rows. It may be empty.
inline Chunk next_due_run(const World& world, Chunk run, uint32_t rows) {
    const uint32_t first = std::min(run.begin + decision_ticks(world) * rows_per_turn, rows);
    return {run.index, first, std::min(first + rows_per_turn, rows)};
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
    void prefetch(Slot slot) const {
        if (slot < claimed_.size()) borough::prefetch(&claimed_[slot]);
    }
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
