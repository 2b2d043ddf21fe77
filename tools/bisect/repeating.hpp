#pragma once

// State that lives outside the world, such as a static counter, is in no checkpoint. But it moves on each time that a
// process makes the tick, so making one tick again and again from the same checkpoint brings out what it does.

#include "server/replication/simulator.hpp"

namespace borough {

struct RepeatedTick {
    const RecordingHeader& header;
    const Checkpoint& before;
    TickRecord tick;
};

// Each is a number of makings that came before the one that it is about.
struct Repetitions {
    std::optional<uint32_t> until_wanted;
    std::optional<uint32_t> until_unlike_first;
};

// In a fresh simulator, until the tick has the wanted hash or the search is at its limit.
Repetitions repeat_until(Simulator& simulator, const RepeatedTick& repeated, uint64_t wanted);

// Leaves a fresh simulator about to make the tick, having made it that many times.
void rehearse(Simulator& simulator, const RepeatedTick& repeated, uint32_t times);

}  // namespace borough
