#pragma once

// Where people walk, as points about a metre apart that are each known to have room. Lines that run together share
// their points, so a pavement that is both mapped and inferred comes out once.

#include "content/bake/ground/ground.hpp"
#include "sim/core/function_ref.hpp"

namespace borough::bake {

inline constexpr double narrowest_half_width = 0.35;

struct WalkPoint {
    Vec at;
    double half_width = 0;
    Level level = 0;
    bool pinned = false;  // is the end of a crossing or a ramp
    uint32_t line = 0;
    std::vector<uint32_t> links;
};

// A link that is not simplified: over a carriageway, or through a ramp.
struct WalkSpan {
    uint32_t from = 0;
    uint32_t to = 0;
    double half_width = 0;
    std::optional<Crossing> crossing;
    std::optional<Level> level;  // otherwise that of the point that it leaves
};

class WalkNet {
public:
    WalkNet(const Ground& of_ground, const Obstacles& of_obstacles) : ground(of_ground), obstacles(of_obstacles) {}

    // To the nearest wall, kerb or ramp, and at most `reach`.
    double clearance(Vec a, Vec b, Level level, double reach) const;
    bool passable(Vec a, Vec b, Level level) const;
    // Whether it is off the road, out of doors, and on something.
    bool standable(Vec at, Level level) const;

    uint32_t add(WalkPoint point);
    void link(uint32_t a, uint32_t b);
    void add_span(const WalkSpan& span);
    // Does nothing if they are already a few links apart, or if something is in the way.
    void link_if_useful(uint32_t a, uint32_t b);
    // The nearest that is accepted and can be walked to, or `nothing`.
    uint32_t nearest(Vec at, Level level, double reach, FunctionRef<bool(uint32_t)> accept) const;
    // A point at or very near the place, linked to the net within `reach`, or `nothing`.
    uint32_t attach(Vec at, Level level, double reach, double least_clearance);
    std::vector<uint32_t> neighbourhood(uint32_t point, int hops = 12) const;

    const Ground& ground;
    const Obstacles& obstacles;
    std::vector<WalkPoint> points;
    std::vector<WalkSpan> spans;
    uint32_t first_path_point = 0;  // those before it are on pavements

private:
    SpatialGrid grid_{6};
};

void trace_pavements(WalkNet& net);
void trace_paths(WalkNet& net);
// In place of all these, where there are no streets or paths. The map must have its navigation mesh.
void trace_main_floor(const MapData& map, WalkNet& net);
void stitch_ramps(WalkNet& net);
// Also moves stop lines back, clear of the crossings.
void add_crossings(RoadPlan& plan, WalkNet& net);
// Writes the walk nodes, walkways and crossings.
void finish_walkways(WalkNet& net, MapData& map);

}  // namespace borough::bake
