#pragma once

// The map, for drawing.

#include <cstdint>
#include <span>
#include <string_view>

namespace borough::sdk {

struct Position {
    float x = 0;
    float y = 0;
};

// A place in space.
struct Position3 {
    float x = 0;
    float y = 0;
    float elevation = 0;
};

// Where a ray meets the map.
struct SolidHit {
    Position3 at;
    // A unit vector out of the surface, on the ray's side.
    float normal_x = 0;
    float normal_y = 0;
    float normal_z = 0;
};

enum class Layer : uint8_t {
    // Polygons.
    ground,  // the convex cells of the navigation mesh, named "ground", "pavement", "carriageway", "crossing", "shared"
    areas,   // named "building", "water", "park" or "square", with a height and perhaps holes
    // Lines.
    walls,      // with a height, which is 0 for a shore. The sides of buildings are among them, but no mesh
    lanes,      // in the direction of travel, with a width
    turns,      // lanes through a junction, named "straight", "left", "right" or "back", perhaps with a signal
    walkways,   // with a width, and named as the ground is
    crossings,  // from kerb to kerb, with a width and perhaps a signal for people
    gateways,   // the openings that gates close, by name
    ramps,      // across the mouth of a bridge or tunnel, and on its level; or between two levels of a mesh
    // Points.
    signals,  // each with its own number
    props,    // named "tree", "lamp_post" and so on, with the width of the trunk
    doors,
};

inline constexpr uint32_t no_signal = UINT32_MAX;

struct Feature {
    std::string_view name;
    std::span<const Position> points;
    // How many of the points each ring of a polygon takes. Outsides run anticlockwise and holes clockwise.
    std::span<const uint32_t> rings;
    int32_t level = 0;
    float width = 0;
    float height = 0;
    uint32_t signal = no_signal;        // for Client::light()
    std::span<const float> elevations;  // of the ground at each point; empty on a flat map
};

enum class Light : uint8_t { red, green, amber };

struct MapInfo {
    uint64_t hash = 0;
    Position low;  // the world's edge
    Position high;
    bool drives_on_left = false;
    std::string_view credit;         // whose data it is; show it if it is not empty
    std::span<const uint8_t> baked;  // as a .map file holds it
    bool has_height = false;         // if not, it is flat: every elevation is 0, and there is nothing for a ray to meet
};

}  // namespace borough::sdk
