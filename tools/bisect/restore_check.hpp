#pragma once

// Finds state that a save leaves out, such as a cache that changes results or a variable outside the tables.

#include "sim/state/diff.hpp"
#include "sim/world/inputs.hpp"
#include "sim/world/world.hpp"

namespace borough {

struct RestoreFailure {
    Tick tick = 0;
    std::optional<std::string> system;  // none if the copy differed as soon as it was loaded
    std::string cause;
    Differences differences;  // `a` is the world and `b` the copy
};

// Makes the next tick in the world, and beside it in a copy that is freshly loaded from its save and shares its map.
// Their state and acts are compared after each system. The world is never loaded, and always finishes the tick.
// `saved` is scratch space that is worth keeping between calls.
std::optional<RestoreFailure> step_checking_restore(World& world, const TickInputs& inputs, Bytes& saved);

}  // namespace borough
