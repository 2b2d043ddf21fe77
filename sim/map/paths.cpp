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

}  // namespace

PathResult PathFinder::find(const Map& map, const MeshPoint& from, const MeshPoint& to, uint32_t max_cells,
                            PathStyle style, Barred barred) {
    if (!connected(map, from, to)) return {};
    if (visit_of_cell_.size() < map.nav_cells.size()) visit_of_cell_.resize(map.nav_cells.size());
    constexpr size_t usual_most = 4096;
    visits_.reserve(usual_most);
    open_.reserve(usual_most);
    portals_.reserve(usual_most / 8);
    corners_.reserve(usual_most / 8);
    visits_.assign(1, {.cell = from.cell, .entry = from.at});
    // A cell that is barred between the start and the goal must be come back to from its other side.
    const bool must_leave = from.cell == to.cell && barred && barred(from.at, to.at, map.nav_cells[to.cell].level);
    visit_of_cell_[from.cell.value] = must_leave ? UINT32_MAX : 0;
    open_.assign(1, {0, 0});

    PathResult result{PathOutcome::partial};
    uint32_t best = 0;
    while (!open_.empty() && result.cells_spent < max_cells) {
        std::pop_heap(open_.begin(), open_.end(), std::greater{});
        const uint32_t current = open_.back().visit;
        open_.pop_back();
        if (visits_[current].expanded) continue;
        ++result.cells_spent;
        if (visits_[current].cell == to.cell && (current != 0 || !must_leave)) {
            best = current;
            result.outcome = PathOutcome::found;
            break;
        }
        if (length_squared(to.at - visits_[current].entry) < length_squared(to.at - visits_[best].entry))
            best = current;
        expand(map, current, to, style, barred);
    }
    list_portals(map, best, result.outcome == PathOutcome::found ? to.at : visits_[best].entry, style);
    pull_taut(from.at);
    result.corners = corners_;
    return result;
}

void PathFinder::expand(const Map& map, uint32_t visit, const MeshPoint& goal, PathStyle style, Barred barred) {
    visits_[visit].expanded = true;
    const Visit here = visits_[visit];
    const NavCell& cell = map.nav_cells[here.cell];
    const std::span<const NavEdge> edges = map.nav_edges[cell.edges];
    const int64_t weight = step_weight(cell.surface, style);
    for (uint32_t i = 0; i < edges.size(); ++i) {
        const Index<NavCell> across = edges[i].across;
        if (!across) continue;
        uint32_t& next = visit_of_cell_[across.value];
        const bool seen = next < visits_.size() && visits_[next].cell == across;
        if (seen && visits_[next].expanded) continue;

        const Point a = edges[i].from;
        const Point b = edges[(i + 1) % edges.size()].from;
        // Dear ground is left by the shortest way.
        const bool dear = weight > least_step_weight;
        const Point entry = dear ? nearest_on_segment(here.entry, a, b) : best_passage(here.entry, goal.at, a, b);
        if (barred &&
            (barred(here.entry, entry, cell.level) || (across == goal.cell && barred(entry, goal.at, cell.level))))
            continue;
        const int64_t cost = here.cost + weighted_distance(here.entry, entry, weight);
        const int64_t onward =
            across == goal.cell ? step_weight(map.nav_cells[across].surface, style) : least_step_weight;
        const int64_t estimate = cost + weighted_distance(entry, goal.at, onward);
        if (seen && estimate >= visits_[next].cost + weighted_distance(visits_[next].entry, goal.at, onward)) continue;
        if (!seen) {
            next = static_cast<uint32_t>(visits_.size());
            visits_.emplace_back();
        }
        visits_[next] = {across, visit, i, entry, cost};
        open_.push_back({estimate, next});
        std::push_heap(open_.begin(), open_.end(), std::greater{});
    }
}

// From the end back to the start.
void PathFinder::list_portals(const Map& map, uint32_t last, Point end, PathStyle style) {
    const PathCorner goal{end, map.nav_cells[visits_[last].cell].level};
    portals_.assign(1, {goal, goal});
    for (uint32_t i = last; i != 0; i = visits_[i].parent) {
        const NavCell& before = map.nav_cells[visits_[visits_[i].parent].cell];
        const NavCell& after = map.nav_cells[visits_[i].cell];
        const std::span<const NavEdge> edges = map.nav_edges[before.edges];
        const NavEdge& first = edges[visits_[i].edge];
        const NavEdge& second = edges[(visits_[i].edge + 1) % edges.size()];
        Point right = first.from;
        Point left = second.from;
        // A taut path would run along the very kerb, so ends that touch a carriageway are drawn in.
        if (style == PathStyle::civil && before.surface != Surface::carriageway &&
            after.surface != Surface::carriageway) {
            const Metres width = distance(left, right);
            const Offset inset = direction_of(left - right, width) * std::min(0.5_m, width / 2);
            if (first.at_kerb) right += inset;
            if (second.at_kerb) left -= inset;
        }
        portals_.push_back({{left, after.level}, {right, after.level}});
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
