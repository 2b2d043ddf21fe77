#pragma once

// What can be walked on in a mesh, as convex polygons that reach right up to walls and edges.

#include "content/bake/geometry/graphs.hpp"
#include "content/bake/relief.hpp"

namespace borough::bake {

struct FloorEdge {
    Vec from;
    Vec to;
    uint32_t across = nothing;  // the polygon that one walks on to
    bool is_open = false;       // it lies on the border of its tile, and the floor goes on beyond
};

struct FloorPolygon {
    std::vector<FloorEdge> edges;  // anticlockwise
    Facets facets;                 // cover it, and follow the mesh to within a step
    bool is_land = false;          // is the map's own ground, beside or beneath a mesh
    Surface surface = Surface::ground;
    Level level = 0;

    Line ring() const;
    // At the nearest point of the polygon.
    double elevation(Vec at) const;
};

using FloorPolygons = std::vector<FloorPolygon>;

// For each polygon, the first of those that can be reached from it.
std::vector<uint32_t> connected_floors(const FloorPolygons& polygons);

}  // namespace borough::bake
