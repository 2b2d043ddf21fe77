#pragma once

#include "server/app/server_process.hpp"

namespace borough {

// Leads and stands by in turn, as etcd decides, until the world ends or the process is told to stop.
// The loaded world is served only if the cluster has none.
void serve_in_cluster(ServerProcess& process, LoadedWorld loaded);

}  // namespace borough
