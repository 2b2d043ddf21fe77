#pragma once

#include "sim/world/inputs.hpp"
#include "sim/world/world.hpp"

namespace borough {

// A world with all that running it takes.
struct LoadedWorld {
    std::unique_ptr<Executor> executor;
    Setup setup;
    World world;
};

}  // namespace borough
