#pragma once

// Where `serve` listens, and whom it lets in.

#include "protocol/secure/secure_server.hpp"
#include "protocol/transport/udp.hpp"
#include "server/host/server.hpp"
#include "tools/cli/options.hpp"

namespace borough::cli {

struct ListenOptions {
    std::string listen = "127.0.0.1:7777";
    std::string key_file;
    bool insecure = false;
    std::string world;

    void declare(Options& options);
};

// What those come to, once the key is read and the port has been tried.
struct Entrance {
    Address address;
    std::optional<ServerKey> key;
    std::string world;
};

Entrance check_entrance(const ListenOptions& options);

// Of `security`, the entrance sets the key, the world and the limit on peers.
UdpListener open_entrance(const Entrance& entrance, const ServerSettings& settings, SecureServerSettings security);

}  // namespace borough::cli
