#pragma once

// What a page may see of the server in its own process, beyond what a client is told. It only reads the world.

#include "sim/world/world.hpp"
#include "tools/viewer/session.hpp"

namespace borough::viewer {

class ServerWindow {
public:
    // One page's part of it.
    class Pane {
    public:
        // Asks for the next report, and sets `insight` and `server` from the latest.
        void look(const Viewpoint& viewpoint, JsonObject& head);

    private:
        friend ServerWindow;

        std::mutex mutex_;
        std::optional<Viewpoint> wanted_;
        Json insight_;
        Json server_;
    };

    // From any thread.
    std::shared_ptr<Pane> open();
    // After each tick, on its thread. `describe` gives the tick time and the replicas, if a page is waiting.
    void report(const World& world, uint64_t hash, FunctionRef<JsonObject()> describe);

private:
    std::mutex mutex_;
    std::vector<std::weak_ptr<Pane>> panes_;
};

}  // namespace borough::viewer
