// Turns that run into a lane, or into the turns of another junction.

#include "content/bake/geometry/parallel.hpp"
#include "content/bake/roads/mending.hpp"

namespace borough::bake {
namespace {

struct Straying {
    const TurnPlan* turn = nullptr;
    const TurnPlan* other_turn = nullptr;
    uint32_t road = nothing;  // whose lane it runs into, if it is no turn
    double first = HUGE_VAL;  // along that road
    double last = 0;
};

// A turn joins its own two lanes, so its ends are near them by rights.
void find_lanes_in_the_way(const RoadPlan& plan, const TurnPlan& turn, const std::vector<Segment>& lanes,
                           std::vector<Straying>& found) {
    const Polyline curve(turn.curve);
    const Line middle = curve.length() > 6 ? curve.part(3, curve.length() - 3) : Line{};
    std::map<uint32_t, Straying> by_road;
    for (const Segment& lane : lanes) {
        const Line& line = lane.owner == turn.from.road || lane.owner == turn.to.road ? middle : turn.curve;
        if (!comes_near(line, lane)) continue;
        Straying& straying = by_road.emplace(lane.owner, Straying{&turn, nullptr, lane.owner}).first->second;
        for (const Vec p : Polyline(line).samples(0.5)) {
            const Vec foot = nearest_on_segment(p, lane.from, lane.to);
            if (distance(p, foot) > touching_gap) continue;
            const double along = plan.roads[lane.owner].course.project(foot).along;
            straying.first = std::min(straying.first, along);
            straying.last = std::max(straying.last, along);
        }
    }
    for (const auto& [road, straying] : by_road) found.push_back(straying);
}

void find_turns_in_the_way(const TurnPlan& turn, const JunctionPlan& other, std::vector<Straying>& found) {
    for (const TurnPlan& theirs : other.turns) {
        bool touches = false;
        for (size_t i = 1; i < theirs.curve.size() && !touches; ++i)
            touches = comes_near(turn.curve, {theirs.curve[i - 1], theirs.curve[i]});
        if (touches) found.push_back({&turn, &theirs});
    }
}

std::vector<std::vector<Straying>> find_straying_turns(const RoadPlan& plan, const Segments& lanes) {
    std::vector<Bounds> extents;
    SpatialGrid junctions(32);
    for (const JunctionPlan& junction : plan.junctions) {
        Bounds extent;
        for (const TurnPlan& turn : junction.turns) {
            for (const Vec p : turn.curve) extent.add(p);
        }
        junctions.add(count_of(extents), extent.grown(touching_gap), junction.level);
        extents.push_back(extent.grown(touching_gap));
    }
    return made_in_parallel(plan.junctions.size(), [&](size_t index) {
        const JunctionPlan& junction = plan.junctions[index];
        const std::vector<Segment> near = lanes.near(extents[index], junction.level);
        std::vector<Straying> found;
        for (const TurnPlan& turn : junction.turns) find_lanes_in_the_way(plan, turn, near, found);
        for (const uint32_t other : junctions.near(extents[index], junction.level)) {
            if (other >= index || !extents[index].overlaps(extents[other])) continue;
            for (const TurnPlan& turn : junction.turns) find_turns_in_the_way(turn, plan.junctions[other], found);
        }
        return found;
    });
}

// Cars can leave the map instead.
bool only_turns_round(const RoadPlan& plan, const TurnPlan& turn) {
    const bool on_link = plan.roads[turn.from.road].invented || plan.roads[turn.to.road].invented;
    return turn.from == turn.to || on_link ||
           (turn.kind == Turn::back && !plan.junctions[plan[turn.from].junction].roundabout);
}

bool enlarge_junction(RoadPlan& plan, const Straying& straying) {
    const TurnPlan& turn = *straying.turn;
    const std::optional<Arm> other = straying.other_turn != nullptr
                                         ? straying.other_turn->from
                                         : set_mouth_back(plan, straying.road, straying.first, straying.last);
    if (other && plan[*other].junction != plan[turn.from].junction)
        plan.joined_nodes.emplace(plan[*other].node, plan[turn.from].node);
    return other.has_value();
}

}  // namespace

bool comes_near(const Line& line, const Segment& segment) {
    const Bounds reach = Bounds::of(segment.from, segment.to).grown(touching_gap);
    for (size_t i = 1; i < line.size(); ++i) {
        if (reach.overlaps(Bounds::of(line[i - 1], line[i])) &&
            segment_distance(line[i - 1], line[i], segment.from, segment.to) < touching_gap - 0.2)
            return true;
    }
    return false;
}

bool mend_straying_turns(RoadPlan& plan, const Segments& lanes, bool may_enlarge) {
    bool any = false;
    for (const std::vector<Straying>& found : find_straying_turns(plan, lanes)) {
        for (const Straying& straying : found) {
            any = true;
            if (straying.other_turn != nullptr && only_turns_round(plan, *straying.other_turn)) {
                plan.bar(straying.other_turn->from, straying.other_turn->to);
            } else if (!may_enlarge || only_turns_round(plan, *straying.turn) || !enlarge_junction(plan, straying)) {
                plan.bar(straying.turn->from, straying.turn->to);
            }
        }
    }
    return any;
}

}  // namespace borough::bake
