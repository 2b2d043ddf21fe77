#pragma once

#include "protocol/recording/recording.hpp"

namespace borough {

// The state at the last tick of the recording at `path`, made by the runner of its rules. It has the recorded hash.
// `options` are those of every command, such as a game's own. A fault of the kind `other_rules` means no such runner.
Replayed<Checkpoint> last_state_by_runner(Recording& recording, const std::string& path,
                                          const std::vector<std::string>& stores,
                                          const std::vector<std::string>& options);

}  // namespace borough
