#pragma once

#include "server/replication/simulator.hpp"

namespace borough::test {

// In the test's own process.
inline Simulators local_simulators(const Registry& registry) {
    return
        [&](const SimulatorOptions& options) { return local_simulator(registry, World::serial(), options.reloading); };
}

}  // namespace borough::test
