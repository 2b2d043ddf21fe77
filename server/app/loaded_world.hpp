#pragma once

#include "server/app/upgrade.hpp"
#include "sim/world/inputs.hpp"
#include "sim/world/world.hpp"

namespace borough {

// A world with all that running it takes.
struct LoadedWorld {
    std::unique_ptr<Executor> executor;
    Setup setup;
    World world;
    bool is_new = true;  // from its scenario, and not from a recording
    std::optional<GivenScenario> scenario;
    UpgradeReport upgrade;  // to be logged if this world comes to be served
};

}  // namespace borough
