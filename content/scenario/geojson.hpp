#pragma once

// A level drawn in a GIS program. Each feature becomes the table that a scenario would have for it.

#include <span>

#include "content/scenario/document.hpp"
#include "sim/map/map.hpp"

namespace borough::scenario {

inline constexpr size_t max_geojson_bytes = size_t{32} << 20;

// By its name or its first character.
bool is_geojson_file(const std::string& path);

// Adds [[street]], [[building]] and the rest to the document, and says where on earth they are.
// `source` is the number of the file in places.
MapFacts add_geojson(const std::string& path, uint32_t source, Node& document, Diagnostics& mistakes,
                     Diagnostics& warnings);

// Of a document that is a Feature or has a list of them.
std::span<Node> features_of(Node& geojson);

// Turns every position of a GeoJSON document into [x, y] in metres, and says where on earth the origin is.
// Nothing after a mistake.
std::optional<MapFacts> project_positions(Node& geojson, Diagnostics& mistakes);

}  // namespace borough::scenario
