#pragma once

// Each of these compares every tick in order, and so finds the first difference even if the two agree again later.
// They throw BadInput for a recording that is damaged, and for two that have no tick in common.
//
// A tick is narrowed down in `simulators`. With none that is done in this process, where whatever a game keeps outside
// its world is carried from each attempt into the next.

#include "protocol/recording/playback.hpp"
#include "tools/bisect/narrowing.hpp"

namespace borough {

struct NamedRecording {
    std::string name;
    Recording& recording;
};

Findings bisect_recordings(const NamedRecording& a, const NamedRecording& b, const Playback& playback,
                           const Simulators& simulators = {});

// The server is a, and the replica b.
Findings bisect_evidence(Recording& server, Recording& replica, const Playback& playback,
                         const Simulators& simulators = {});

// This build is a, and `other` is b, both on the recording's inputs. If they agree with each other and not with the
// recording, the recording is a and they are b.
Findings bisect_against(Recording& recording, Simulator& other, const Playback& playback,
                        const Simulators& simulators = {});

// A world that is never loaded is a, and one that is loaded before each tick is b. A static variable shows
// only if `simulators` gives b a process of its own.
Findings bisect_restoring(Recording& recording, const Playback& playback, const Simulators& simulators = {});

}  // namespace borough
