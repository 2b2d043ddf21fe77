#pragma once

#include "protocol/recording/recording.hpp"
#include "server/replication/simulator.hpp"
#include "tools/bisect/findings.hpp"

namespace borough {

using Progress = std::function<void(Tick reached, Tick goal)>;

// One of two runs that agree up to a tick and then differ.
struct BisectSide {
    std::string name;
    Recording& recording;   // of its inputs
    Simulator& simulator;   // which may or may not be able to make its tick again
    uint64_t hash = 0;      // that it had at the tick
    bool recorded = false;  // the recording's hashes and states are this run's own
};

// From the first differing tick to the system and the fields. Only a state with the party's own hash is believed.
void narrow(const BisectSide& a, const BisectSide& b, Tick tick, const Progress& progress, Findings& findings);

// Begins where the recorded run began: from the set-up, or else from the first checkpoint. Gives the first hash.
Result<uint64_t> start_as_recorded(Simulator& simulator, const Recording& recording);

}  // namespace borough
