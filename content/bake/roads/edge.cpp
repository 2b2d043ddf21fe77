// Streets that the map's edge cuts off.

#include "content/bake/geometry/curves.hpp"
#include "content/bake/roads/mending.hpp"

namespace borough::bake {
namespace {

constexpr double longest_link = 130;
constexpr double edge_depth = 50;  // from the box round all streets

// Whether a new line, away from its ends, keeps off the roads that are there.
bool has_room(const Line& line, double half_width, Level level, const Segments& roads) {
    const Polyline course(line);
    const double margin = 2 * half_width + 2;
    if (course.length() < 2 * margin) return true;
    const Line middle = course.part(margin, course.length() - margin);
    for (size_t i = 1; i < middle.size(); ++i) {
        if (roads.clearance(middle[i - 1], middle[i], level, half_width + 2) < half_width + 2) return false;
    }
    return true;
}

}  // namespace

void mark_edge(RoadPlan& plan) {
    Bounds town;
    for (const Road& road : plan.roads) {
        for (const Vec p : road.course.points()) town.add(p);
    }
    for (const RoadNode& node : plan.nodes) {
        if (node.arms.size() != 1) continue;
        const bool is_one_way = plan.roads[node.arms[0].road].street.lanes_backward == 0;
        plan[node.arms[0]].at_edge = is_one_way || !town.grown(-edge_depth).contains(node.at);
    }
}

void link_one_way_ends(RoadPlan& plan) {
    const auto loose = [&](Arm arm) {
        return plan.roads[arm.road].street.lanes_backward == 0 && plan.nodes[plan[arm].node].arms.size() == 1;
    };
    Segments roads;
    SpatialGrid starts(64);
    for (uint32_t i = 0; i < plan.roads.size(); ++i) {
        roads.add(plan.roads[i].course.points(), plan.roads[i].street.level);
        if (loose({i, 0})) starts.add(i, Bounds::around(plan.leaving({i, 0}, 0).at, 0), plan.roads[i].street.level);
    }
    std::multimap<double, std::pair<Arm, Arm>> pairs;
    for (uint32_t i = 0; i < plan.roads.size(); ++i) {
        if (!loose({i, 1})) continue;
        const LinePose back = plan.leaving({i, 1}, 0);
        for (const uint32_t k : starts.near(Bounds::around(back.at, longest_link), plan.roads[i].street.level)) {
            const LinePose start = plan.leaving({k, 0}, 0);
            if (dot(start.direction, back.direction) > 0.3 && distance(start.at, back.at) < longest_link)
                pairs.emplace(distance(start.at, back.at), std::pair(Arm{i, 1}, Arm{k, 0}));
        }
    }
    std::set<Arm> taken;
    for (const auto& [gap, ends] : pairs) {
        const auto [from, to] = ends;
        if (taken.contains(from) || taken.contains(to)) continue;
        Road link = plan.roads[from.road];
        // Its innermost lane must not run into itself.
        const auto is_too_wide = [&link, gap = gap] {
            return gap - 2 * link.half_width() + link.street.lane_width < touching_gap;
        };
        while (is_too_wide() && make_narrower(link.street)) continue;
        if (is_too_wide()) continue;
        const LinePose back = plan.leaving(from, 0);
        const Line line =
            swing_between({back.at, -back.direction}, plan.leaving(to, 0), link.half_width() + turning_radius);
        if (!has_room(line, link.half_width(), link.street.level, roads)) continue;
        taken.insert({from, to});
        roads.add(line, link.street.level);
        link.course = Polyline(line);
        link.ends = {RoadEnd{plan[from].node, plan[from].source}, RoadEnd{plan[to].node, plan[to].source}};
        link.invented = true;
        plan.roads.push_back(link);
    }
    plan.list_arms();
}

}  // namespace borough::bake
