#pragma once

// What the ground is paved with, and what stands on it.

#include "content/bake/geometry/shapes.hpp"
#include "content/bake/roads/road_plan.hpp"

namespace borough::bake {

inline constexpr double stitch_reach = 2;  // a walkway that changes level runs this far to each side of its ramp

inline constexpr double tunnel_height = 4;

struct WalkTrack {
    double left = 0;  // of the centre line
    double width = 0;
};

struct RampPlan {
    LinePose centre;  // facing from `before` to `after`
    Level before = 0;
    Level after = 0;
    double left = 0;
    double right = 0;
    std::vector<WalkTrack> tracks;

    Vec beside(double offset) const { return centre.at + left_of(centre.direction) * offset; }
};

struct MarkedFloor {
    Line ring;
    Level level = 0;
    Surface surface = Surface::pavement;
};

struct Ground {
    Layer carriageway;
    Layer shared;  // with its verges
    Layer pavement;
    Layer driven;                 // carriageway, and shared streets without their verges
    Layer decks;                  // all there is to stand on, on levels other than the ground
    Layer room;                   // which mapped buildings make way for
    Segments kerbs;               // the edges of each driven shape, also where another covers them
    Segments sides;               // of the roads; the owner is the width of people's strip in centimetres
    std::vector<Footpath> paths;  // each on one level, ending short of its ramps
    std::vector<RampPlan> ramps;
    Segments ramp_lines;  // the owner is the row of the map's ramps
    Layer floors;         // of meshes, and of the land round them
    Layer mesh_floors;    // without the land
    Layer main_floor;     // where people start, if that is not just the largest region
    std::vector<MarkedFloor> marked_floors;

    void add_ramp(const RampPlan& ramp);
};

struct Obstacles {
    Segments walls;
    Layer buildings;
    Layer blocked;  // for the centre of a person
};

void pave_roads(const RoadPlan& plan, Ground& ground);
// Footpaths and squares.
void pave_paths(const Layout& layout, Ground& ground);
// Buildings, water, fences, parapets and gateways.
Obstacles raise_obstacles(const Layout& layout, const Ground& ground, MapData& map);
// Only the walls and gates.
void raise_barriers(const Layout& layout, const Ground& ground, Obstacles& obstacles, MapData& map);
// These two need the map's walkways and crossings.
void place_props(const Layout& layout, const RoadPlan& plan, const Ground& ground, Obstacles& obstacles, MapData& map);
void place_doors(const Layout& layout, const Ground& ground, const Obstacles& obstacles, MapData& map);

void count_skipped(MapData& map, std::string_view reason, uint32_t count = 1);
Shape shape_of(const MapData& map, const Outline& outline);
// The centre lines of the map's walkways, each once.
Segments index_walkways(const MapData& map);

// Covers the ground and the decks within the map's edge, tile by tile, and links the tiles and the levels.
void build_mesh(const Ground& ground, Obstacles& obstacles, MapData& map);

}  // namespace borough::bake
