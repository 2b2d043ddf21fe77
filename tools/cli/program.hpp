#pragma once

// What a game's program adds to the command line.

#include <memory>

#include "sim/world/registry.hpp"
#include "tools/cli/options.hpp"
#include "tools/output/json.hpp"

namespace borough {
class Server;
}  // namespace borough

namespace borough::cli {

// The game's host, opened for one Server.
class ServerDoor {
public:
    virtual ~ServerDoor() = default;
    // Before the first tick.
    virtual void attach(Server& server) = 0;
    // After the last tick. It waits for the host, and is false if an act never reached it.
    virtual bool finish(JsonObject& report) = 0;
};

struct Program {
    std::function<Registry()> make_registry;
    // These two may be empty.
    std::function<void(Options&)> declare;
    std::function<std::unique_ptr<ServerDoor>(const Registry&)> open_door;
};

int run_program(const Program& program, int argc, const char* const* argv);

}  // namespace borough::cli
