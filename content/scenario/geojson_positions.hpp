#pragma once

#include "content/scenario/document.hpp"
#include "sim/map/map.hpp"

namespace borough::scenario {

// Turns every position of a GeoJSON document into [x, y] in metres, and says where on earth the origin is.
// Nothing after a mistake.
std::optional<MapFacts> project_positions(Node& geojson, Diagnostics& mistakes);

}  // namespace borough::scenario
