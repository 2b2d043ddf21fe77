#pragma once

// The viewer on a server's own HTTP port.

#include "server/replicas/replica_hub.hpp"
#include "tools/cli/serve_network.hpp"
#include "tools/viewer/pages.hpp"
#include "tools/viewer/server_window.hpp"

namespace borough::cli {

class ServeViewer {
public:
    // Before the HTTP server starts, and once the entrance has its port.
    ServeViewer(http::Server& http, const Entrance& entrance);

    void after_tick(const World& world, uint64_t hash, const ReplicaHub& hub, Time tick_time);

private:
    viewer::ServerWindow window_;
    viewer::Pages pages_;
};

}  // namespace borough::cli
