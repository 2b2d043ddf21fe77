#pragma once

#include "server/failover/register.hpp"
#include "tools/cli/http_options.hpp"
#include "tools/cli/record_options.hpp"
#include "tools/cli/serve_network.hpp"
#include "tools/cli/world_options.hpp"

namespace borough::cli {

struct FailoverOptions {
    std::vector<std::string> etcd;
    TlsFiles tls;
    std::string advertise;
    bool synchronous = false;
    bool start_over = false;
    std::optional<uint32_t> lease_seconds;
    std::string evidence;
};

struct ServeOptions {
    WorldOptions world;
    ListenOptions listen;
    HttpOptions http;
    RecordOptions recording;
    FailoverOptions failover;
    uint32_t ticks = UINT32_MAX;
    std::string ready_file;
    std::string resume;
    std::string ban_file;
    uint32_t drain_seconds = 0;
    std::optional<uint32_t> empty_seconds;
    bool agones = false;

    void declare(Options& options);
};

// Nothing without --etcd. It is all there but for the address, if that is not --advertise.
std::optional<ClusterSettings> cluster_settings(const ServeOptions& options, const Entrance& entrance);

}  // namespace borough::cli
