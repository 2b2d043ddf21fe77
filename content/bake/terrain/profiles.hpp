#pragma once

// The elevations along streets and footpaths.

#include "content/bake/ground/ground.hpp"
#include "content/bake/terrain/terrain.hpp"

namespace borough::bake {

inline constexpr double station_spacing = 4;  // at most

// A cross-section of a way. A stretch leads from each to the next of the same way.
struct Station {
    Vec at;
    Vec direction;
    double left = 0;  // how far it is paved
    double right = 0;
    uint32_t way = 0;
    double along = 0;
    bool is_road = false;
    Level level = 0;
    Level shared_level = 0;  // near a ramp, the other one there
    double to_ramp = HUGE_VAL;
    double elevation = 0;

    bool is_on(Level wanted) const { return level == wanted || shared_level == wanted; }
    double reach_toward(Vec place) const { return cross(direction, place - at) > 0 ? left : right; }
};

class Profiles {
public:
    // Every elevation is 0 until they are graded.
    Profiles(const RoadPlan& plan, const Ground& ground);

    struct Paving {
        double elevation = 0;  // carried on level across
        double gap = 0;        // to the nearest
    };
    // Of the ways that are paved to within `reach` of the place.
    std::optional<Paving> paving_near(Vec at, Level level, double reach) const;

    // The first stations of the stretches that may be paved to within `reach`.
    std::vector<uint32_t> stretches_near(Vec at, Level level, double reach) const;
    bool begins_stretch(size_t i) const { return i + 1 < stations.size() && stations[i + 1].way == stations[i].way; }

    std::vector<Station> stations;
    std::set<Level> levels;

private:
    void add_way(const Polyline& course, Station like, const Road* road);
    void add_wide_turns(const JunctionPlan& junction);
    void share_at_ramps(const Ground& ground);
    void index_stretches();

    // By width, so that one wide square does not slow every search.
    std::array<SpatialGrid, 2> grids_{SpatialGrid(16), SpatialGrid(64)};
    std::array<double, 2> widest_{};
};

// Gives the stations their elevations, and returns how many crossings of levels are left with too little headroom.
uint32_t grade(Profiles& profiles, const Terrain& terrain);

}  // namespace borough::bake
