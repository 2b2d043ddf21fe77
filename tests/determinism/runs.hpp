#pragma once

// The runs whose hashes are pinned. Their map is stored, so that changes to the baker do not move the pins.

#include "sim/world/step.hpp"

namespace borough::test {

struct PinnedRun {
    std::string name;
    std::shared_ptr<const Map> map;
    Setup setup;
    Tick ticks = 0;

    // Throws BadInput if the set-up has a mistake.
    World first_world(const Registry& registry, const Executor& executor = World::serial()) const;
    // Its events, and players who come, steer and go.
    TickInputs inputs(Tick tick) const;
};

// Between them they use every prefab, component and system of the registry.
std::vector<PinnedRun> pinned_runs(const Registry& registry);

// Of a file in the folder of the pins.
std::string pins_path(std::string_view name);

}  // namespace borough::test
