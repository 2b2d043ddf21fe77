#pragma once

#include "server/app/game_port.hpp"
#include "server/app/operator_state.hpp"
#include "server/app/upgrade.hpp"
#include "server/http/server.hpp"
#include "server/replication/evidence.hpp"
#include "server/replication/replica_hub.hpp"
#include "server/session/host_bridge.hpp"

namespace borough {

struct ScenarioRead {
    std::optional<GivenScenario> scenario;  // nothing if it has mistakes
    std::vector<std::string> mistakes;
    std::vector<std::string> files;  // itself and its scripts
};

// What the serving process needs of the layers beside and above it.
struct ServerHooks {
    using TickListener = std::function<void(const World&, uint64_t hash, const ReplicaHub&, Time tick_time)>;

    // The body of POST /commands.
    ReadCommands read_commands;
    // Empty if the game has no host.
    std::function<std::unique_ptr<HostBridge>(const Registry&)> open_host;
    // Adds the viewer's routes, before HTTP starts.
    std::function<TickListener(http::Server&, const ListenPoint&)> open_viewer;
    // This standby has diverged from its leader.
    std::function<void(const Evidence&, const Executor&)> on_mismatch;
    // In other processes, for ticks that are in dispute.
    Simulators simulators;
    // For a reload, on a thread of its own. Empty if the server was given no scenario file.
    std::function<ScenarioRead()> read_scenario;
};

}  // namespace borough
