#pragma once

// Where floors end, and where they go on at another level.

#include "content/bake/floors/floor_polygon.hpp"

namespace borough::bake {

// Its floor lies to the left.
struct Rim {
    Vec from;
    Vec to;
    Level level = 0;
    WallKind kind = WallKind::rim;
    double height = 0;  // at least
    double elevation = 0;
};

struct Seam {
    Vec from;
    Vec to;
    Level left = 0;
    Level right = 0;
    double elevation = 0;
};

std::vector<Seam> list_seams(const FloorPolygons& polygons);

// A rim that is near a seam is on both of its levels, as a body there touches it from
// either side.
std::vector<Rim> list_rims(const FloorPolygons& polygons, const std::vector<Seam>& seams, const MapData& map,
                           const Bvh& solids);

}  // namespace borough::bake
