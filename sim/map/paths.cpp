#include "sim/map/paths.hpp"

#include <functional>

namespace borough {
namespace {

constexpr int64_t least_step_weight = 1;

int64_t step_weight(Surface surface, PathStyle style) {
    return style == PathStyle::civil && surface == Surface::carriageway ? 10 : least_step_weight;
}

int64_t weighted_distance(Point a, Point b, int64_t weight) {
    return weight * integer_sqrt(static_cast<uint64_t>(length_squared(b - a)));
}

// Where the shortest way from `from` to `goal` by way of the side a-b passes it.
Point best_passage(Point from, Point goal, Point a, Point b) {
    const int64_t a_side = cross_wide(goal - from, a - from) / 2;
    const int64_t b_side = cross_wide(goal - from, b - from) / 2;
    if (a_side < 0 && b_side > 0) return between(a, b, -a_side, b_side - a_side);
    const auto detour = [&](Point p) { return weighted_distance(from, p, 1) + weighted_distance(p, goal, 1); };
    const Point nearest = nearest_on_segment(from, a, b);
    const Point end = detour(a) <= detour(b) ? a : b;
    return detour(nearest) < detour(end) ? nearest : end;
}

// Among obstacles, a hair's gain is not worth leaving the place where the way may open.
bool is_nearer(Point place, Point best, Point goal, bool is_among_obstacles) {
    if (length_squared(goal - place) >= length_squared(goal - best)) return false;
    return !is_among_obstacles || distance(goal, best) - distance(goal, place) > distance(place, best) / 8;
}

const PiecePoint* end_in(const PathSearch& search, MeshPiece piece) {
    const auto end = std::partition_point(search.ends.begin(), search.ends.end(),
                                          [piece](const PiecePoint& one) { return one.piece < piece; });
    return end != search.ends.end() && end->piece == piece ? &*end : nullptr;
}

}  // namespace

PathResult PathFinder::find(const Map& map, const MeshPoint& from, const MeshPoint& to, uint32_t max_cells,
                            PathStyle style) {
    if (!connected(map, from, to)) return {};
    baked_.reset(map);
    const PiecePoint end{to.cell.value, to.at};
    return find(baked_, {{from.cell.value, from.at}, to.at, {&end, 1}, max_cells, style});
}

PathResult PathFinder::find(CarvedMesh& mesh, const PathSearch& search) {
    const PiecePoint from = search.from;
    begin_visits(mesh);
    visits_.push_back({.way_in = {from.piece}, .entry = from.at});
    // A piece that is barred between the start and the goal must be come back to from its other side.
    const PiecePoint* beside = end_in(search, from.piece);
    const bool must_leave =
        beside != nullptr && search.barred && search.barred(from.at, beside->at, mesh.cell_of(from.piece).level);
    visit_of_piece_[from.piece] = must_leave ? UINT32_MAX : 0;
    open_.assign(1, {0, 0});

    PathResult result{PathOutcome::partial};
    uint32_t best = 0;
    Point end = from.at;
    while (!open_.empty() && result.cells_spent < search.max_cells && !mesh.is_overspent()) {
        std::pop_heap(open_.begin(), open_.end(), std::greater{});
        const uint32_t current = open_.back().visit;
        open_.pop_back();
        if (visits_[current].expanded) continue;
        ++result.cells_spent;
        const MeshPiece piece = visits_[current].way_in.into;
        if (const PiecePoint* reached = end_in(search, piece); reached != nullptr && (current != 0 || !must_leave)) {
            best = current;
            end = reached->at;
            result.outcome = PathOutcome::found;
            break;
        }
        const Point nearest =
            mesh.has_holes() && !search.barred ? mesh.nearest_in(piece, search.goal) : visits_[current].entry;
        if (is_nearer(nearest, end, search.goal, mesh.has_holes())) {
            best = current;
            end = nearest;
        }
        expand(mesh, current, search);
    }
    list_portals(mesh, best, end, search.style);
    pull_taut(from.at);
    result.corners = corners_;
    if (result.outcome == PathOutcome::found || !mesh.has_holes()) return result;
    const bool start_is_enclosed = open_.empty() && !mesh.is_overspent();
    if (start_is_enclosed || ends_are_enclosed(mesh, search, result.cells_spent))
        result.outcome = PathOutcome::shut_off;
    return result;
}

void PathFinder::begin_visits(const CarvedMesh& mesh) {
    constexpr size_t usual_most = 4096;
    visits_.reserve(usual_most);
    open_.reserve(usual_most);
    portals_.reserve(usual_most / 8);
    corners_.reserve(usual_most / 8);
    visits_.clear();
    if (visit_of_piece_.size() < mesh.piece_count()) visit_of_piece_.resize(mesh.piece_count());
}

bool PathFinder::was_seen(MeshPiece piece) const {
    const uint32_t visit = visit_of_piece_[piece];
    return visit < visits_.size() && visits_[visit].way_in.into == piece;
}

void PathFinder::expand(CarvedMesh& mesh, uint32_t visit, const PathSearch& search) {
    visits_[visit].expanded = true;
    const Visit here = visits_[visit];
    const NavCell& cell = mesh.cell_of(here.way_in.into);
    const int64_t weight = step_weight(cell.surface, search.style);
    const std::span<const MeshPassage> passages = mesh.passages_from(here.way_in.into);
    if (visit_of_piece_.size() < mesh.piece_count()) visit_of_piece_.resize(mesh.piece_count());
    for (const MeshPassage& passage : passages) {
        uint32_t& next = visit_of_piece_[passage.into];
        const bool seen = was_seen(passage.into);
        if (seen && visits_[next].expanded) continue;

        // Dear ground is left by the shortest way.
        const Point entry = weight > least_step_weight
                                ? nearest_on_segment(here.entry, passage.right, passage.left)
                                : best_passage(here.entry, search.goal, passage.right, passage.left);
        const PiecePoint* end = end_in(search, passage.into);
        const auto is_barred = [&](Point a, Point b) { return search.barred && search.barred(a, b, cell.level); };
        if (is_barred(here.entry, entry) || (end != nullptr && is_barred(entry, end->at))) continue;
        const int64_t cost = here.cost + weighted_distance(here.entry, entry, weight);
        const int64_t onward =
            end != nullptr ? step_weight(mesh.cell_of(passage.into).surface, search.style) : least_step_weight;
        const int64_t estimate = cost + weighted_distance(entry, search.goal, onward);
        if (seen && estimate >= visits_[next].cost + weighted_distance(visits_[next].entry, search.goal, onward))
            continue;
        if (!seen) {
            next = static_cast<uint32_t>(visits_.size());
            visits_.emplace_back();
        }
        visits_[next] = {passage, visit, entry, cost};
        open_.push_back({estimate, next});
        std::push_heap(open_.begin(), open_.end(), std::greater{});
    }
}

// A flood from the goal's side, since from the start's only a search of the whole map would show it.
bool PathFinder::ends_are_enclosed(CarvedMesh& mesh, const PathSearch& search, uint32_t& cells_spent) {
    const uint32_t most = search.max_cells / 2;
    mesh.allow(most);
    begin_visits(mesh);
    const auto reach = [&](MeshPiece piece) {
        if (visit_of_piece_.size() < mesh.piece_count()) visit_of_piece_.resize(mesh.piece_count());
        if (was_seen(piece)) return;
        visit_of_piece_[piece] = static_cast<uint32_t>(visits_.size());
        visits_.push_back({.way_in = {piece}});
    };
    for (const PiecePoint& end : search.ends) reach(end.piece);
    for (uint32_t flooded = 0; flooded < visits_.size(); ++flooded, ++cells_spent) {
        if (flooded == most || was_seen(search.from.piece)) return false;
        for (const MeshPassage& passage : mesh.passages_from(visits_[flooded].way_in.into)) reach(passage.into);
    }
    return !mesh.is_overspent();
}

// From the end back to the start.
void PathFinder::list_portals(const CarvedMesh& mesh, uint32_t last, Point end, PathStyle style) {
    const PathCorner goal{end, mesh.cell_of(visits_[last].way_in.into).level};
    portals_.assign(1, {goal, goal});
    for (uint32_t i = last; i != 0; i = visits_[i].parent) {
        MeshPassage passage = visits_[i].way_in;
        const NavCell& before = mesh.cell_of(visits_[visits_[i].parent].way_in.into);
        const NavCell& after = mesh.cell_of(passage.into);
        // A taut path would run along the very kerb, so ends that touch a carriageway are drawn in.
        if (style == PathStyle::civil && before.surface != Surface::carriageway &&
            after.surface != Surface::carriageway) {
            const Metres width = distance(passage.left, passage.right);
            const Offset inset = direction_of(passage.left - passage.right, width) * min(0.5_m, width / 2);
            if (passage.right_at_kerb) passage.right += inset;
            if (passage.left_at_kerb) passage.left -= inset;
        }
        portals_.push_back({{passage.left, after.level}, {passage.right, after.level}});
    }
}

// The funnel algorithm.
void PathFinder::pull_taut(Point start) {
    corners_.clear();
    Point apex = start;
    size_t next = portals_.size();
    while (next > 0) {
        size_t left = --next;
        size_t right = next;
        std::optional<PathCorner> corner;
        while (!corner && next > 0) {
            const Portal& portal = portals_[--next];
            const auto turn = [&](const PathCorner& a, const PathCorner& b) {
                return cross_wide(a.at - apex, b.at - apex);
            };
            if (turn(portals_[left].left, portal.right) > 0) {
                corner = portals_[next = left].left;
            } else if (turn(portals_[right].right, portal.left) < 0) {
                corner = portals_[next = right].right;
            } else {
                if (turn(portals_[right].right, portal.right) >= 0) right = next;
                if (turn(portals_[left].left, portal.left) <= 0) left = next;
            }
        }
        if (!corner) break;
        if (corner->at != apex) corners_.push_back(*corner);
        apex = corner->at;
    }
    if (corners_.empty() || corners_.back().at != portals_[0].left.at) corners_.push_back(portals_[0].left);
}

}  // namespace borough
