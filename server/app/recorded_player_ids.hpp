#pragma once

#include "protocol/recording/recording.hpp"

namespace borough {

// A world of release 0.1 does not know the ids of players who have left. This retires those that its recording names,
// as far as that can be read. It reads nothing of a later release's recording.
void retire_recorded_player_ids(Recording& recording, World& world);

}  // namespace borough
