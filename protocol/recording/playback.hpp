#pragma once

// Simulating a recording again.

#include "protocol/recording/recording.hpp"

namespace borough {

struct Playback {
    const Registry& registry;
    const Executor& executor = World::serial();
    bool any_rules = false;
    std::function<void(Tick reached, Tick goal)> on_progress;
};

// Says why the file has no end, or is empty if it has one.
std::string truncation_text(const Recording& recording);

// A fault if the recording was made under other rules, unless any will do.
Replayed<void> check_rules(const Recording& recording, const Playback& playback);

// Tick 0, made from the set-up as the recorded run made it.
Result<World> set_up_world(const RecordingHeader& header, const Registry& registry, const Executor& executor);

// Makes the next tick and gives its hash, which is the recorded one. `goal` is only for reporting progress.
Replayed<uint64_t> replay_tick(Recording& recording, World& world, Tick goal, const Playback& playback);

// The world at the end of a tick, from the checkpoint before it. A tick that has a checkpoint needs no simulation,
// so it can be had under any rules.
Replayed<World> world_at(Recording& recording, Tick tick, const Playback& playback);

// The same with the tick's acts, which only simulating it gives. They are left out where that cannot be done.
Replayed<World> world_with_acts_at(Recording& recording, Tick tick, const Playback& playback);

struct Verification {
    Tick reached = 0;   // the last tick that was found good
    uint64_t hash = 0;  // of that tick
    std::optional<Fault> fault;
};

// Checks every block, simulates every tick from the first, and compares every hash and checkpoint.
Verification verify(Recording& recording, const Playback& playback);

// Writes a recording of its own that starts with `first` and has the source's ticks and checkpoints up to `to`.
Replayed<void> write_excerpt(Recording& source, const Checkpoint& first, Tick to, const std::string& path, bool force);

// The state that an excerpt from this tick starts with.
Replayed<Checkpoint> checkpoint_at(Recording& recording, Tick tick, const Playback& playback);

}  // namespace borough
