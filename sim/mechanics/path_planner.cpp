#include "sim/mechanics/path_planner.hpp"

#include "sim/mechanics/movement/walls.hpp"

namespace borough {
namespace {

// A start or a goal may be this far from where a body can be.
constexpr Metres furthest_snap = 2_m;
constexpr Metres widest_goal = 16_m;
constexpr Metres path_margin = 0.03_m;

void add_walls(const Map& map, const Box& area, Level level, Metres berth, std::vector<RoundedBox>& holes) {
    map.wall_index().for_each(area, [&](uint32_t index) {
        const Wall& wall = map.walls[index];
        if (wall.level == level) holes.push_back(RoundedBox::round_segment(wall.from, wall.to, wall.radius + berth));
    });
    const auto [low, high] = map.bounds();
    const std::array<Point, 4> corners{low, {high.x, low.y}, high, {low.x, high.y}};
    for (size_t i = 0; i < corners.size(); ++i) {
        const Point from = corners[i];
        const Point to = corners[(i + 1) % corners.size()];
        if (boxes_overlap(Box::spanning(from, to), area)) holes.push_back(RoundedBox::round_segment(from, to, berth));
    }
}

}  // namespace

bool is_wider_than_mesh(const Body& body) { return body.radius + path_margin > mesh_clearance; }

PlannedPath PathPlanner::plan(Obstructions obstructions, const PathRequest& request) {
    const Map& map = obstructions.world.map();
    const Body& walker = obstructions.walker;
    const std::optional<MeshPoint> from = nearest_on_mesh(map, walker.position, walker.level, furthest_snap);
    const std::optional<MeshPoint> to = nearest_on_mesh(map, obstructions.goal, request.goal_level, furthest_snap);
    if (!from || !to || !connected(map, *from, *to)) return {};

    met_.reset();
    met_one_to_shove_ = obstructions.shoves = false;
    PathResult path = search(obstructions, request, {*from, *to});
    const bool has_failed =
        path.outcome == PathOutcome::shut_off || (path.outcome == PathOutcome::partial && !request.may_search_further);
    if (has_failed && met_one_to_shove_) {
        const uint32_t spent = path.cells_spent;
        obstructions.shoves = true;
        path = search(obstructions, request, {*from, *to});
        path.cells_spent += spent;
    }
    return {path, distance(to->at, obstructions.goal), met_, obstructions.shoves};
}

PathResult PathPlanner::search(const Obstructions& obstructions, const PathRequest& request, const Ends& on_mesh) {
    const auto holes_in = [&](const Box& area, Level level, std::vector<RoundedBox>& holes) {
        find_holes(obstructions, area, level, holes);
    };
    const bool is_as_baked = obstructions.are_none() && !is_wider_than_mesh(obstructions.walker);
    mesh_.reset(obstructions.world.map(), is_as_baked ? CarvedMesh::FindHoles() : CarvedMesh::FindHoles(holes_in));
    mesh_.allow(request.max_cells);
    const std::optional<PiecePoint> start = find_start(obstructions, on_mesh.from);
    list_ends(obstructions, request, on_mesh.to);

    PathResult path{mesh_.is_overspent() ? PathOutcome::partial : PathOutcome::shut_off};
    if (start && !mesh_.is_overspent())
        path = finder_.find(mesh_, {*start, on_mesh.to.at, places_, request.max_cells, request.style, request.barred});
    path.cells_spent += mesh_.steps();
    return path;
}

void PathPlanner::find_holes(const Obstructions& obstructions, const Box& area, Level level,
                             std::vector<RoundedBox>& holes) {
    const Metres berth = obstructions.walker.radius + path_margin;
    const Box reached = Box::spanning(area.low, area.high, berth);
    obstructions.for_each(reached, [&](const StandingBody& body) {
        if (!body.reaches(obstructions.world.map(), level, berth)) return;
        holes.push_back(body.shape.grown(berth));
        met_ = box_round_both(met_.value_or(body.shape.bounds()), body.shape.bounds());
        met_one_to_shove_ = met_one_to_shove_ || obstructions.can_shove(body);
    });
    if (is_wider_than_mesh(obstructions.walker)) add_walls(obstructions.world.map(), reached, level, berth, holes);
}

// The nearest place in each piece, if it is within reach and on this side of any wall.
void PathPlanner::list_places_near(const Map& map, Point at, Level level, Metres reach) {
    places_.clear();
    map.cell_index().for_each(Box::around(at, reach), [&](uint32_t cell) {
        if (map.nav_cells[cell].level != level) return;
        const Slice<MeshPiece> pieces = mesh_.pieces_of({cell});
        for (MeshPiece piece = pieces.first; piece < pieces.first + pieces.count; ++piece) {
            const Point nearest = mesh_.nearest_in(piece, at);
            if (within(at, nearest, reach) && !wall_between(map, at, nearest, level))
                places_.push_back({piece, nearest});
        }
    });
    std::ranges::sort(places_, {}, &PiecePoint::piece);
}

std::optional<PiecePoint> PathPlanner::find_start(const Obstructions& obstructions, const MeshPoint& on_mesh) {
    if (mesh_.is_whole(on_mesh.cell)) return PiecePoint{on_mesh.cell.value, on_mesh.at};
    const Body& walker = obstructions.walker;
    const Point at = walker.position;
    list_places_near(obstructions.world.map(), at, walker.level, furthest_snap + walker.radius);
    const bool is_inside_one = obstructions.stand_between(at, at, walker.level, 0_m);
    std::optional<PiecePoint> start;
    for (const PiecePoint& place : places_) {
        if (start && length_squared(place.at - at) >= length_squared(start->at - at)) continue;
        if (is_inside_one || !obstructions.stand_between(at, place.at, walker.level, walker.radius / 2) ||
            within(at, place.at, walker.radius))
            start = place;
    }
    return start;
}

// Anywhere near enough will do. A goal that is covered is reached by coming as near as a body can.
void PathPlanner::list_ends(const Obstructions& obstructions, const PathRequest& request, const MeshPoint& on_mesh) {
    if (mesh_.is_whole(on_mesh.cell)) return places_.assign(1, {on_mesh.cell.value, on_mesh.at});
    const Metres wanted = min(request.near_enough, widest_goal) - 0.15_m;
    const Metres reach = max(wanted, furthest_snap + obstructions.walker.radius - 0.25_m);
    list_places_near(obstructions.world.map(), on_mesh.at, request.goal_level, reach);
    Metres least = reach;
    for (const PiecePoint& place : places_) least = min(least, distance(place.at, on_mesh.at));
    const Metres enough = max(wanted, least + 0.02_m);
    std::erase_if(places_, [&](const PiecePoint& place) { return !within(place.at, on_mesh.at, enough); });
}

}  // namespace borough
