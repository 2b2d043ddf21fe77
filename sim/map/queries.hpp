#pragma once

// What is at a place. These only read the map, so any thread may call them.

#include "sim/map/map.hpp"

namespace borough {

// `indoors` inside a building, and `ground` where the map has nothing.
Surface surface_at(const Map& map, Point at, Level level);

// The same, but quick where `hint` is that cell or one near it. On a map whose cells overlap the hint may decide, so
// keep it in the state.
Surface surface_near(const Map& map, Point at, Level level, Index<NavCell>& hint);

// The cell of the navigation mesh that holds the point, or none.
Index<NavCell> cell_at(const Map& map, Point at, Level level);

struct MeshPoint {
    Point at;
    Index<NavCell> cell;
};

// The point itself if it is on the mesh. Walls are not considered, so keep the reach short.
std::optional<MeshPoint> nearest_on_mesh(const Map& map, Point at, Level level, Metres reach);

// Whether a path joins them.
inline bool connected(const Map& map, const MeshPoint& a, const MeshPoint& b) {
    return map.nav_cells[a.cell].region == map.nav_cells[b.cell].region;
}

bool contains(const Map& map, const Outline& outline, Point at);

}  // namespace borough
