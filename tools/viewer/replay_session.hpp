#pragma once

#include "server/replication/simulator.hpp"
#include "tools/viewer/session.hpp"

namespace borough::viewer {

// For a recording, or for a folder of evidence. Throws BadInput if it is neither.
OpenSession replay_sessions(const Registry& registry, const std::string& path, uint32_t threads,
                            const Simulators& simulators = {});

}  // namespace borough::viewer
