#pragma once

// What players asked for and what came of it, as lines of JSON.

#include "protocol/recording/playback.hpp"
#include "tools/replay/player_sessions.hpp"
#include "tools/replay/recording_clock.hpp"

namespace borough {

struct AuditQuery {
    Tick first = 0;
    Tick last = 0;
    std::optional<std::vector<PlayerSession>> sessions;  // nothing for everybody
};

using PrintLine = FunctionRef<void(const std::string&)>;

// It needs no simulation, so it works under any rules.
Replayed<void> list_inputs(Recording& recording, const Registry& registry, const AuditQuery& query, PrintLine print);

// The acts by or upon those players. With no kinds, all are listed.
Replayed<void> list_acts(Recording& recording, const Playback& playback, const AuditQuery& query,
                         std::span<const std::string> kinds, PrintLine print);

}  // namespace borough
