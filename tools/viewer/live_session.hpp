#pragma once

// A real client of the SDK behind each page, so that the page shows what a game would get.

#include "protocol/secure/token.hpp"
#include "tools/viewer/server_window.hpp"

namespace borough::viewer {

struct LiveServer {
    std::string addresses;
    std::optional<ServerKey> key;       // with which each page gets tokens of its own
    std::optional<ConnectToken> token;  // or one for all, which also settles whether they watch or play
    ServerWindow* window = nullptr;     // if the server is in this process
};

OpenSession live_sessions(LiveServer server);

}  // namespace borough::viewer
