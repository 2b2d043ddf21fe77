#pragma once

// What a game's program adds to the command line.

#include <memory>

#include "server/session/host_bridge.hpp"
#include "sim/world/registry.hpp"
#include "tools/cli/options.hpp"

namespace borough::cli {

struct Program {
    std::function<Registry()> make_registry;
    // These two may be empty.
    std::function<void(Options&)> declare;
    std::function<std::unique_ptr<HostBridge>(const Registry&)> open_host_bridge;
};

int run_program(const Program& program, int argc, const char* const* argv);

}  // namespace borough::cli
