#pragma once

#include "game-sdk/src/access.hpp"
#include "server/session/host_bridge.hpp"

namespace borough::game {

// Opens the game's hosts, and carries what passes between them and the server. Throws BadInput if one fails to open.
std::unique_ptr<HostBridge> open_host_bridge(const Registry& registry,
                                             const std::vector<std::function<Status(Host&)>>& hosts);

}  // namespace borough::game
