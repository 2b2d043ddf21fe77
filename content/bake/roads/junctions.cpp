// Which nodes are one junction, how far it reaches along each road, and on what level it lies.

#include "content/bake/geometry/parallel.hpp"
#include "content/bake/roads/road_plan.hpp"

namespace borough::bake {
namespace {

constexpr double joining_distance = 20;
constexpr double widest_joined = 45;  // unless a road is too short to hold a car
constexpr double corner_room = 3.2;   // lets a car round the corner
constexpr double loop_room = 13.5;    // lets a car turn round within a dead end
constexpr double ramp_room = 5.5;     // keeps a change of level clear of a junction's crossing

void join_near_nodes(const RoadPlan& plan, Groups& groups) {
    std::vector<std::pair<double, uint32_t>> short_roads;
    for (uint32_t i = 0; i < plan.roads.size(); ++i) {
        const Road& road = plan.roads[i];
        const auto busy = [&](const RoadEnd& end) {
            const std::vector<Arm>& arms = plan.nodes[end.node].arms;
            return arms.size() > 2 && std::none_of(arms.begin(), arms.end(),
                                                   [&](Arm arm) { return plan.roads[arm.road].street.roundabout; });
        };
        if (road.length() < joining_distance && busy(road.ends[0]) && busy(road.ends[1]))
            short_roads.emplace_back(road.length(), i);
    }
    std::sort(short_roads.begin(), short_roads.end());
    std::vector<Bounds> extents;
    extents.reserve(plan.nodes.size());
    for (const RoadNode& node : plan.nodes) extents.push_back({node.at, node.at});
    for (const auto& [length, i] : short_roads) {
        const uint32_t a = groups.of(plan.roads[i].ends[0].node);
        const uint32_t b = groups.of(plan.roads[i].ends[1].node);
        const Bounds both = Bounds(extents[a]).add(extents[b].low).add(extents[b].high);
        if (distance(both.low, both.high) > widest_joined) continue;
        groups.join(a, b);
        extents[groups.of(a)] = both;
    }
}

// One crossing over both halves of a dual carriageway has one set of lights.
void join_twin_crossings(const RoadPlan& plan, Groups& groups) {
    SpatialGrid crossings(32);
    const auto half_width = [&](uint32_t node) { return plan.roads[plan.nodes[node].arms[0].road].half_width(); };
    for (uint32_t i = 0; i < plan.nodes.size(); ++i) {
        const RoadNode& node = plan.nodes[i];
        if (!node.crossing || node.arms.size() != 2) continue;
        const Road& road = plan.roads[node.arms[0].road];
        const Level level = level_in(road.mapped_levels, road.from_end(node.arms[0].end, 0));
        for (const uint32_t other : crossings.near(Bounds::around(node.at, 24), level)) {
            if (distance(node.at, plan.nodes[other].at) < half_width(i) + half_width(other) + 4) groups.join(i, other);
        }
        crossings.add(i, {node.at, node.at}, level);
    }
}

void list_junctions(RoadPlan& plan, Groups& groups) {
    plan.junctions.clear();
    std::vector<uint32_t> junction_of(plan.nodes.size());
    for (uint32_t i = 0; i < plan.nodes.size(); ++i) {
        if (plan.nodes[i].arms.empty()) continue;
        junction_of[i] = groups.of(i) == i ? count_of(plan.junctions) : junction_of[groups.of(i)];
        JunctionPlan& junction = groups.of(i) == i ? plan.junctions.emplace_back() : plan.junctions[junction_of[i]];
        junction.nodes.push_back(i);
        junction.at = mix(junction.at, plan.nodes[i].at, 1.0 / count_of(junction.nodes));
        junction.signalled |= plan.nodes[i].signalled;
        for (const Arm arm : plan.nodes[i].arms) {
            plan[arm].junction = junction_of[i];
            junction.roundabout |= plan.roads[arm.road].street.roundabout;
            if (!plan.roads[arm.road].inner) junction.arms.push_back(arm);
            if (plan.roads[arm.road].inner && arm.end == 0) junction.inner_roads.push_back(arm.road);
        }
    }
}

// How far along `arm` it has parted from a strip. Zero for roads that run side by side for good.
double parting_distance(const RoadPlan& plan, Arm arm, const Line& other, double other_half_width) {
    const Road& road = plan.roads[arm.road];
    const double furthest = std::min(60.0, std::max(road.length() * 0.6, std::min(road.length(), 20.0)));
    for (int step = 0; step * 0.5 <= furthest; ++step) {
        const LinePose pose = plan.leaving(arm, step * 0.5);
        const Vec across = left_of(pose.direction) * road.half_width();
        bool clear = true;
        for (size_t i = 1; clear && i < other.size(); ++i)
            clear = segment_distance(pose.at - across, pose.at + across, other[i - 1], other[i]) >= other_half_width;
        if (clear) return step * 0.5;
    }
    return road.length() < 20 ? road.length() : 0;
}

double mouth_distance(const RoadPlan& plan, const JunctionPlan& junction, Arm arm) {
    const Road& road = plan.roads[arm.road];
    if (junction.arms.size() == 1 && junction.inner_roads.empty())
        return road.lanes_from(arm.end) * road.lanes_to(arm.end) > 0 && !plan[arm].no_loop ? loop_room : 0;
    // Cars may have to change lane on their way into a link.
    double mouth = road.invented && road.street.lanes_forward > 2 ? 12 : 2;
    bool corner = junction.arms.size() > 2;
    for (const Arm other : junction.arms) {
        if (other == arm) continue;
        const Road& beside = plan.roads[other.road];
        const double reach = other.road == arm.road ? beside.length() / 3 : std::min(beside.length(), 70.0);
        const Line line = beside.course.part(beside.from_end(other.end, 0), beside.from_end(other.end, reach));
        mouth = std::max(mouth, parting_distance(plan, arm, line, beside.half_width()));
        corner |= dot(plan.leaving(arm, 0).direction, plan.leaving(other, 0).direction) > -0.8;
    }
    for (const uint32_t inner : junction.inner_roads)
        mouth = std::max(
            mouth, parting_distance(plan, arm, plan.roads[inner].course.points(), plan.roads[inner].half_width()));
    // A roundabout's own roads give only what they can spare.
    const double room = road.street.roundabout ? std::clamp((road.length() - 18) / 4, 0.0, corner_room) : corner_room;
    return mouth + (corner ? room : 0);
}

// A main road that is too short was cut off by the map's edge, and goes on far enough for a lane and a turning loop.
// Any other does without the loop, and is closed if it still has no room for a car.
void end_short_road(RoadPlan& plan, Arm dead_end) {
    Road& road = plan.roads[dead_end.road];
    RoadEnd& dead = plan[dead_end];
    RoadEnd& other = plan[dead_end.other_end()];
    if (plan.is_dead_end(dead_end.other_end())) {
        other.no_loop = true;
        other.mouth = 0;
    }
    other.stop = other.mouth = std::min(other.mouth, road.length());
    const double room = road.length() - other.mouth;
    if (road.street.rank >= Rank::tertiary && (room >= ramp_room || dead.at_edge) && !road.closed) {
        dead.stop = dead.mouth = room - ramp_room - shortest_lane - 1;
        return;
    }
    dead.no_loop = true;
    dead.stop = dead.mouth = 0;
    road.closed |= !road.holds_a_car(road.ends[0].stop, road.ends[1].stop);
}

// With room for one car between two lights of one junction, it would pass a single car in each cycle.
bool is_signalled_pocket(const RoadPlan& plan, const Road& road) {
    const uint32_t junction = road.ends[0].junction;
    return junction == road.ends[1].junction && plan.junctions[junction].signalled &&
           road.lane_room() < 2 * shortest_lane;
}

// Returns whether any road was too short and joined its junctions.
bool absorb_short_roads(RoadPlan& plan, Groups& groups) {
    bool absorbed = false;
    for (uint32_t i = 0; i < plan.roads.size(); ++i) {
        Road& road = plan.roads[i];
        if (road.inner) continue;
        if (road.holds_a_car(road.ends[0].stop, road.ends[1].stop) && !is_signalled_pocket(plan, road)) continue;
        if (plan.is_dead_end({i, 0}) || plan.is_dead_end({i, 1})) {
            end_short_road(plan, {i, plan.is_dead_end({i, 0}) ? 0U : 1U});
            continue;
        }
        road.inner = absorbed = true;
        groups.join(road.ends[0].node, road.ends[1].node);
    }
    return absorbed;
}

// The level of most of its arms, and of those the nearest to the ground. Where a road only runs into a bridge or
// a tunnel it is theirs, as they may need their whole length to clear another road.
Level junction_level(const RoadPlan& plan, const JunctionPlan& junction) {
    std::map<Level, int> votes;
    for (const uint32_t node : junction.nodes) {
        for (const Arm arm : plan.nodes[node].arms) {
            const Road& road = plan.roads[arm.road];
            ++votes[level_in(road.mapped_levels, road.from_end(arm.end, 0))];
        }
    }
    const int outward = junction.arms.size() == 2 ? 1 : -1;
    const auto merit = [&](const auto& vote) { return std::pair(vote.second, outward * std::abs(vote.first)); };
    return std::max_element(votes.begin(), votes.end(), [&](auto& a, auto& b) { return merit(a) < merit(b); })->first;
}

void settle_levels(Road& road, Level first, Level last) {
    road.levels = {{0, first}};
    if (road.inner) return;
    const double room = std::clamp(road.lane_room() / 2, 0.0, ramp_room);
    const double low = road.ends[0].mouth + room;
    const double high = std::max(low, road.length() - road.ends[1].mouth - room);
    const auto change = [&](double along, Level level) {
        along = std::clamp(along, low, high);
        if (road.levels.size() > 1 && along - road.levels.back().from < 6) {
            along = road.levels.back().from;
            road.levels.pop_back();
        }
        if (road.levels.back().level != level) road.levels.push_back({along, level});
    };
    for (const LevelSpan& span : road.mapped_levels) change(span.from, span.level);
    change(high, last);
}

}  // namespace

void form_junctions(RoadPlan& plan) {
    Groups groups(plan.nodes.size());
    join_near_nodes(plan, groups);
    join_twin_crossings(plan, groups);
    for (const auto& [a, b] : plan.joined_nodes) groups.join(a, b);
    for (Road& road : plan.roads) road.inner = false;
    do {
        for (Road& road : plan.roads)
            road.inner |=
                road.length() < 1.5 * joining_distance && groups.of(road.ends[0].node) == groups.of(road.ends[1].node);
        list_junctions(plan, groups);
        in_parallel(plan.junctions.size(), [&](size_t i) {
            for (const Arm arm : plan.junctions[i].arms)
                plan[arm].stop = plan[arm].mouth =
                    std::max(mouth_distance(plan, plan.junctions[i], arm), plan[arm].least_mouth);
        });
    } while (absorb_short_roads(plan, groups));
    for (JunctionPlan& junction : plan.junctions) junction.level = junction_level(plan, junction);
    for (Road& road : plan.roads)
        settle_levels(road, plan.junctions[road.ends[0].junction].level, plan.junctions[road.ends[1].junction].level);
}

}  // namespace borough::bake
