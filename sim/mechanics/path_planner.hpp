#pragma once

// Paths for a body of any width, round whatever stands in its way.

#include "sim/map/paths.hpp"
#include "sim/mechanics/standing_bodies.hpp"

namespace borough {

// The walker and the goal are those of the Obstructions.
struct PathRequest {
    Level goal_level = 0;
    Metres near_enough;
    uint32_t max_cells = 0;
    PathStyle style = PathStyle::civil;
    bool may_search_further = false;  // later, so running out of cells is no reason to shove
    FunctionRef<bool(Point from, Point to, Level level)> barred;
};

struct PlannedPath {
    PathResult path;         // `cells_spent` includes the carving
    Metres goal_off_mesh;    // how far the goal is from the baked mesh
    std::optional<Box> met;  // round the bodies that the search came by
    bool shoves = false;     // there was no way round, so it goes through what can be shoved
};

// Whether it needs more room from walls than the baked mesh leaves.
bool is_wider_than_mesh(const Body& body);

// Scratch space, as a PathFinder is.
class PathPlanner {
public:
    PlannedPath plan(Obstructions obstructions, const PathRequest& request);

private:
    struct Ends {
        MeshPoint from;
        MeshPoint to;
    };

    PathResult search(const Obstructions& obstructions, const PathRequest& request, const Ends& on_mesh);
    void find_holes(const Obstructions& obstructions, const Box& area, Level level, std::vector<RoundedBox>& holes);
    void list_places_near(const Map& map, Point at, Level level, Metres reach);
    std::optional<PiecePoint> find_start(const Obstructions& obstructions, const MeshPoint& on_mesh);
    void list_ends(const Obstructions& obstructions, const PathRequest& request, const MeshPoint& on_mesh);

    PathFinder finder_;
    CarvedMesh mesh_;
    std::vector<PiecePoint> places_;
    std::optional<Box> met_;
    bool met_one_to_shove_ = false;
};

}  // namespace borough
