#pragma once

// etcd as the coordinator, through the JSON gateway of its v3 API.

#include "server/failover/coordinator.hpp"
#include "server/ops/fleet/rest_client.hpp"

namespace borough {

struct EtcdSettings {
    std::vector<std::string> endpoints;  // such as "http://127.0.0.1:2379", with no password in them
    TlsFiles tls;
    std::string user;  // empty if etcd has no authentication
    std::string password;
};

// Takes addresses as they are typed, with commas or not. A user and password in one go into the settings.
// No error repeats a password.
Status add_etcd_endpoints(EtcdSettings& settings, const std::vector<std::string>& typed);

// Calls are made on a thread of its own. After one fails, the next goes to the next endpoint.
std::unique_ptr<Coordinator> connect_etcd(EtcdSettings settings);

}  // namespace borough
