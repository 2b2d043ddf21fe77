#pragma once

// Where `serve` listens, and whom it lets in.

#include "protocol/secure/secure_server.hpp"
#include "protocol/transport/udp.hpp"
#include "server/session/server.hpp"

namespace borough {

struct ListenOptions {
    std::string listen = "127.0.0.1:7777";
    std::string key_file;
    bool insecure = false;
    std::string world;
};

// What those come to, once the key is read and the port has been tried.
struct ListenPoint {
    Address address;
    std::optional<ServerKey> key;
    std::string world;
};

ListenPoint check_listen_point(const ListenOptions& options);

// Of `security`, the listen point sets the key, the world and the limit on peers.
UdpListener open_game_port(const ListenPoint& listen_point, const ServerSettings& settings,
                           SecureServerSettings security);

}  // namespace borough
