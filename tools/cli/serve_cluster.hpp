#pragma once

#include "tools/cli/station.hpp"

namespace borough::cli {

// Leads and stands by in turn, as etcd decides, until the world ends or the process is told to stop.
// The opened world is served only if the cluster has none.
ExitStatus serve_in_cluster(Station& station, OpenedWorld opened);

}  // namespace borough::cli
