#pragma once

// The navigation mesh: convex cells that cover where the centre of a person can be, each of one surface.

#include "sim/map/surface.hpp"

namespace borough {

struct NavCell;

// The mesh keeps this far from walls and props. Gateways are open.
inline constexpr Metres mesh_clearance = 0.3_m;
inline constexpr uint32_t max_cell_edges = 1024;
inline constexpr Metres max_cell_size = 256_m;

// A side of a cell, which ends where the next one starts.
struct NavEdge {
    Point from;
    Index<NavCell> across;  // on another level if this side lies on a ramp
    bool at_kerb = false;   // `from` touches a carriageway

    static constexpr std::string_view label = "nav_edges";
    static constexpr auto fields();
};

struct NavCell {
    Slice<NavEdge> edges;  // at least three, anticlockwise
    uint32_t region = 0;   // cells that can reach each other have the same number, and 0 is the largest or main one
    Level level = 0;
    Surface surface = Surface::ground;

    static constexpr std::string_view label = "nav_cells";
    static constexpr auto fields() {
        using T = NavCell;
        return field_list(field("edges", &T::edges), field("region", &T::region), field("level", &T::level),
                          field("surface", &T::surface));
    }
};

constexpr auto NavEdge::fields() {
    return field_list(field("from", &NavEdge::from), field("across", &NavEdge::across),
                      field("at_kerb", &NavEdge::at_kerb));
}

}  // namespace borough
