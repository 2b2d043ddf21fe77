#pragma once

// A picture of a map, as SVG.

#include <string>

#include "sim/map/map.hpp"

namespace borough::bake {

// Something to show on the map, such as an entity: a disc, or a box if it has a length.
struct Mark {
    Point at;
    std::string colour = "#d62828";  // as SVG names colours
    Metres radius = 0.3_m;           // half of a box's width
    Metres length;
    Angle facing;
};

struct DrawOptions {
    std::optional<Box> crop;
    std::optional<Level> level;  // otherwise all, with tunnels faint
    int width = 1600;            // in pixels
    bool networks = false;       // also lanes, walkways, doors and ramps
    bool mesh = false;           // also the cells of the navigation mesh
    std::span<const Mark> marks;
    // Floors above this elevation are left out, as in an architect's plan. For a map with height.
    std::optional<double> cut;
};

std::string draw_svg(const Map& map, const DrawOptions& options = {});

}  // namespace borough::bake
