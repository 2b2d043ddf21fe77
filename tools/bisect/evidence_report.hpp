#pragma once

#include "protocol/recording/playback.hpp"
#include "server/replication/evidence.hpp"

namespace borough {

struct KeptEvidence {
    std::optional<std::string> folder;  // nothing if none could be written
    std::optional<std::string> report;  // what `bisect` says of it
};

// Writes a mismatch's evidence and report into a new folder under `parent`. Failures are logged.
// No tick is made but in `simulators`.
KeptEvidence keep_evidence(const Evidence& evidence, const std::string& parent, const Playback& playback,
                           const Simulators& simulators);

}  // namespace borough
