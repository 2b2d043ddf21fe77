#pragma once

#include "protocol/recording/recording.hpp"

namespace borough {

// The state at a tick of the recording at `path`, made by the runner of its rules. It has the recorded hash.
// A fault of the kind `other_rules` means that there is no such runner.
Replayed<Checkpoint> checkpoint_by_runner(Recording& recording, const std::string& path, Tick tick,
                                          const std::vector<std::string>& stores);

}  // namespace borough
