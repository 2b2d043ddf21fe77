#pragma once

#include "sim/map/map.hpp"
#include "tools/viewer/session.hpp"

namespace borough::viewer {

// Sends the map as shapes in named layers. page/map/shapes.js reads them.
void send_map(http::Socket& page, const Map& map);

// A letter for each signal: r, g or a.
std::string lights_at(const Map& map, Tick tick, uint32_t tick_rate);

}  // namespace borough::viewer
