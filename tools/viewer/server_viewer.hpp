#pragma once

// The viewer on a server's own HTTP port.

#include "server/app/server_hooks.hpp"

namespace borough::viewer {

ServerHooks::TickListener open_server_viewer(http::Server& http, const ListenPoint& listen_point);

}  // namespace borough::viewer
