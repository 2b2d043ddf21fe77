#pragma once

#include "protocol/recording/contents.hpp"
#include "sim/world/upgrade.hpp"

namespace borough {

// The scenario that the operator has named, if any, for a world that exists already.
struct GivenScenario {
    Setup setup;
    uint64_t map_hash = 0;
    bool is_implied = false;  // the built-in city, for want of a file or a map to go with --set or --seed
};

// upgrade() for a checkpoint of the run that has this header. It logs nothing and writes nothing.
Result<UpgradedWorld> upgrade_checkpoint(const Registry& registry, const RecordingHeader& header,
                                         const Checkpoint& checkpoint, const std::optional<GivenScenario>& scenario,
                                         const Executor& executor);

void log_upgrade(const UpgradeReport& report, Tick tick);
void log_rehearsal(const UpgradeReport& report, Tick tick);

}  // namespace borough
