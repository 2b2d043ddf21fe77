// Roads whose lanes overlap.

#include "content/bake/roads/mending.hpp"

namespace borough::bake {
namespace {

constexpr double longest_setback = 20;
constexpr double car_overhang = 2.2;  // from its centre, which decides its level

struct LaneLine {
    uint32_t road;
    Level level;
    Line line;
};

// Where a ramp was moved onto a bridge or into a tunnel, a car that has left it still reaches back over the ramp.
double overhang_at(const Road& road, size_t span, double along) {
    const bool is_cut_short = std::abs(level_in(road.mapped_levels, along)) > std::abs(road.levels[span].level);
    return is_cut_short ? car_overhang : 0;
}

// Between the mouths.
std::vector<LaneLine> list_lane_lines(const RoadPlan& plan) {
    std::set<std::pair<Arm, int>> driven;
    for (const JunctionPlan& junction : plan.junctions) {
        for (const Arm arm : junction.arms) {
            const Road& road = plan.roads[arm.road];
            for (int lane = 0; lane < road.lanes_from(arm.end) && !road.closed; ++lane) driven.emplace(arm, lane);
        }
    }
    std::vector<LaneLine> lines;
    for (const auto& [arm, lane] : driven) {
        const Road& road = plan.roads[arm.road];
        for (size_t k = 0; k < road.levels.size(); ++k) {
            const double start = road.levels[k].from;
            const double end = road.span_end(k);
            const double from = std::max(start - overhang_at(road, k, start + 0.1), road.ends[0].mouth);
            const double to = std::min(end + overhang_at(road, k, end - 0.1), road.length() - road.ends[1].mouth);
            lines.push_back({arm.road, road.levels[k].level,
                             road.course.part(from, to, road.lane_offset(arm.end, lane, plan.drive_on))});
        }
    }
    return lines;
}

// Where one road of a pair is too near the other.
struct Overlap {
    uint32_t road = 0;
    double first = HUGE_VAL;
    double last = 0;
};
using Clash = std::array<Overlap, 2>;
using Clashes = std::map<std::pair<uint32_t, uint32_t>, Clash>;

void note_clash(const RoadPlan& plan, const Segment& mine, const Segment& theirs, Clashes& clashes) {
    const Clash fresh{Overlap{theirs.owner}, Overlap{mine.owner}};
    Clash& clash = clashes.emplace(std::pair(theirs.owner, mine.owner), fresh).first->second;
    for (const Vec p : Polyline({mine.from, mine.to}).samples(0.5)) {
        const Vec foot = nearest_on_segment(p, theirs.from, theirs.to);
        if (distance(p, foot) > touching_gap + 0.1) continue;
        for (Overlap& overlap : clash) {
            const double along = plan.roads[overlap.road].course.project(overlap.road == mine.owner ? p : foot).along;
            overlap = {overlap.road, std::min(overlap.first, along), std::max(overlap.last, along)};
        }
    }
}

// A ramp is moved clear of a junction, which can bring a bridge down on the road that it should pass over.
// Then the junction goes on the bridge, and its other roads climb to it.
bool raise_junction(RoadPlan& plan, const Overlap& overlap) {
    const Road& road = plan.roads[overlap.road];
    const double middle = (overlap.first + overlap.last) / 2;
    const Level level = level_in(road.mapped_levels, middle);
    const JunctionPlan& junction = plan.junctions[road.ends[middle < road.length() / 2 ? 0 : 1].junction];
    const bool is_displaced =
        road.level_at(overlap.first - car_overhang) != level || road.level_at(overlap.last + car_overhang) != level;
    if (!is_displaced || std::abs(level) <= std::abs(junction.level)) return false;
    for (const uint32_t node : junction.nodes) {
        for (const Arm arm : plan.nodes[node].arms) {
            Road& each = plan.roads[arm.road];
            std::vector<LevelSpan>& spans = each.mapped_levels;
            if (arm.end == 1) {
                spans.push_back({std::max(each.length() - 0.01, spans.back().from), level});
                continue;
            }
            spans.front().from = 0.01;
            spans.insert(spans.begin(), {0, level});
        }
    }
    return true;
}

// A junction keeps both of two roads open that have come to cross on one level.
bool join_where_crossing(RoadPlan& plan, uint32_t first, uint32_t second) {
    const Line mine = plan.roads[first].course.points();
    const Line theirs = plan.roads[second].course.points();
    for (size_t i = 1; i < mine.size(); ++i) {
        for (size_t k = 1; k < theirs.size(); ++k) {
            const std::optional<double> share = crossing_share(mine[i - 1], mine[i], theirs[k - 1], theirs[k]);
            if (!share) continue;
            const Road& a = plan.roads[first];
            const Road& b = plan.roads[second];
            const double on_a = a.course.project(mix(mine[i - 1], mine[i], *share)).along;
            const double on_b = b.course.project(a.course.at(on_a)).along;
            if (a.level_at(on_a) != b.level_at(on_b) ||
                std::min({on_a, on_b, a.length() - on_a, b.length() - on_b}) < 2)
                continue;
            split_road(plan, first, on_a);
            split_road(plan, second, on_b);
            plan.nodes.pop_back();
            plan[{second, 1}].node = plan.roads.back().ends[0].node = plan[{first, 1}].node;
            plan.list_arms();
            plan.barred_turns.clear();
            return true;
        }
    }
    return false;
}

// Roads that part slowly overlap just beyond their junction.
bool take_into_junction(RoadPlan& plan, const Clash& clash) {
    const auto junction_near = [&](const Overlap& overlap) {
        const Road& road = plan.roads[overlap.road];
        if (overlap.last < road.ends[0].mouth + longest_setback) return road.ends[0].junction;
        return overlap.first > road.length() - road.ends[1].mouth - longest_setback ? road.ends[1].junction : nothing;
    };
    if (junction_near(clash[0]) == nothing || junction_near(clash[0]) != junction_near(clash[1])) return false;
    bool changed = false;
    for (const Overlap& each : clash) changed |= set_mouth_back(plan, each.road, each.first, each.last).has_value();
    return changed;
}

bool reshape(RoadPlan& plan, const Clash& clash) {
    const auto [first, second] = std::pair(clash[0].road, clash[1].road);
    if (raise_junction(plan, clash[0]) || raise_junction(plan, clash[1])) return true;
    if (take_into_junction(plan, clash) || join_where_crossing(plan, first, second)) return true;
    if (part_roads(plan, first, second)) return true;
    const bool narrowed = make_narrower(plan.roads[first].street);
    return make_narrower(plan.roads[second].street) || narrowed;
}

// What is left of the road on either side keeps its lanes.
void close_stretch(RoadPlan& plan, const Overlap& overlap) {
    constexpr double margin = 6;
    constexpr double shortest_rest = 20;
    const Road road = plan.roads[overlap.road];
    const bool keeps_start = overlap.first - margin > road.ends[0].mouth + shortest_rest;
    const bool keeps_end = overlap.last + margin < road.length() - road.ends[1].mouth - shortest_rest;
    if (keeps_end) split_road(plan, overlap.road, overlap.last + margin);
    if (keeps_start) split_road(plan, overlap.road, overlap.first - margin);
    (keeps_start ? plan.roads.back() : plan.roads[overlap.road]).closed = true;
    plan.list_arms();
    plan.barred_turns.clear();
}

}  // namespace

std::optional<Arm> set_mouth_back(RoadPlan& plan, uint32_t road, double first, double last) {
    const Road& whole = plan.roads[road];
    const std::array<double, 2> wanted{last + 1, whole.length() - first + 1};
    const Arm arm{road, wanted[0] - whole.ends[0].mouth < wanted[1] - whole.ends[1].mouth ? 0U : 1U};
    if (plan.is_dead_end(arm) || wanted.at(arm.end) > plan[arm].mouth + longest_setback + 1) return std::nullopt;
    plan[arm].least_mouth = std::max({plan[arm].least_mouth, wanted.at(arm.end), plan[arm].mouth + 1});
    return arm;
}

bool separate_traffic(RoadPlan& plan, Remedy remedy) {
    Segments lanes;
    Clashes clashes;
    for (const LaneLine& lane : list_lane_lines(plan)) {
        for (size_t i = 1; i < lane.line.size(); ++i) {
            const Line step{lane.line[i - 1], lane.line[i]};
            for (const Segment& other : lanes.near(Bounds::of(step).grown(touching_gap), lane.level)) {
                if (other.owner != lane.road && comes_near(step, other))
                    note_clash(plan, {step[0], step[1], lane.road}, other, clashes);
            }
        }
        lanes.add(lane.line, lane.level, lane.road);
    }
    // Turns are judged once the roads have stopped changing.
    if (clashes.empty()) return mend_straying_turns(plan, lanes, remedy == Remedy::reshape);

    const auto worth = [&](const Overlap& overlap) {
        const Road& road = plan.roads[overlap.road];
        return std::tuple(!road.invented, road.street.rank, road.length());
    };
    std::set<uint32_t> changed;
    for (const auto& [roads, clash] : clashes) {
        if (changed.contains(roads.first) || changed.contains(roads.second)) continue;
        const Overlap lesser = std::ranges::min(clash, {}, worth);
        changed.insert(lesser.road);
        if (remedy == Remedy::close || plan.roads[lesser.road].invented) {
            plan.roads[lesser.road].closed = true;
        } else if (remedy == Remedy::reshape && reshape(plan, clash)) {
            changed.insert({roads.first, roads.second});
        } else {
            close_stretch(plan, lesser);
        }
    }
    return true;
}

}  // namespace borough::bake
