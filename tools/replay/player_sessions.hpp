#pragma once

// Who played in a recording. It needs no simulation, so it can be had under any rules.

#include "protocol/recording/recording.hpp"

namespace borough {

// One player's time in the world. An id may be used again after a leave.
struct PlayerSession {
    uint32_t id = 0;
    std::string name;
    std::string account;
    std::optional<Tick> joined;  // nothing if it was before the recording
    std::optional<Tick> left;    // nothing if it was after
    uint64_t inputs = 0;

    bool covers(Tick tick) const { return tick >= joined.value_or(0) && (!left || tick < *left); }
};

// In order of joining.
Replayed<std::vector<PlayerSession>> read_player_sessions(Recording& recording);

// The sessions that a name, an account or an id stands for. It is an error if they are those of different people;
// "name:", "account:" or "id:" in front says which is meant.
Result<std::vector<PlayerSession>> sessions_of(const std::vector<PlayerSession>& sessions, std::string_view who);

}  // namespace borough
