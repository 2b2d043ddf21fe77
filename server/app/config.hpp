#pragma once

#include "protocol/recording/recorder.hpp"
#include "server/app/game_port.hpp"
#include "server/failover/election_state.hpp"
#include "server/failover/etcd.hpp"
#include "server/http/listen.hpp"

namespace borough {

struct FailoverOptions {
    std::vector<std::string> etcd;
    TlsFiles tls;
    std::string user;
    std::string password_file;
    std::string advertise;
    bool synchronous = false;
    bool start_over = false;
    std::optional<uint32_t> lease_seconds;
    std::string evidence;
};

struct ServerConfig {
    ListenOptions listen;
    http::HttpOptions http;
    RecordOptions recording;
    FailoverOptions failover;
    uint32_t ticks = UINT32_MAX;
    std::string ready_file;
    std::string resume;
    std::string data_dir;
    std::optional<double> keep_days;
    std::optional<double> keep_gigabytes;
    std::string ban_file;
    uint32_t drain_seconds = 0;
    std::optional<uint32_t> empty_seconds;
    bool agones = false;
    bool watch = false;
};

struct ClusterConfig {
    ClusterSettings settings;
    EtcdSettings etcd;
};

// Nothing without --etcd. It is all there but for the address, if that is not --advertise.
std::optional<ClusterConfig> cluster_config(const FailoverOptions& given, const ListenPoint& listen_point);

}  // namespace borough
