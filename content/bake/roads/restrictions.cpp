#include "content/bake/roads/restrictions.hpp"

#include "content/bake/roads/lanes.hpp"

namespace borough::bake {
namespace {

using NodesBySpot = std::multimap<Spot, uint32_t>;

// A joint in the middle of a road offers no choice, so it is left out.
ViaRule via_rule(const Layout& layout, const TurnRule& rule, const RoadPlan& plan, const NodesBySpot& nodes) {
    ViaRule via{.only = rule.only};
    std::vector<uint32_t> streets = rule.through;
    streets.push_back(rule.to);
    Vec at = rule.via;
    uint32_t from = rule.from;
    for (const uint32_t to : streets) {
        for (auto [node, end] = nodes.equal_range(spot_of(at)); node != end; ++node) {
            if (plan.nodes[node->second].arms.size() > 2) via.joints.push_back({node->second, from, to});
        }
        const Line& points = layout.streets[to].points;
        at = distance(points.front(), at) < distance(points.back(), at) ? points.back() : points.front();
        from = to;
    }
    return via;
}

std::optional<Arm> arm_of_street(const RoadPlan& plan, uint32_t node, uint32_t street) {
    const std::vector<Arm>& arms = plan.nodes[node].arms;
    const auto found = std::ranges::find(arms, street, [&](Arm arm) { return plan[arm].source; });
    return found != arms.end() ? std::optional(*found) : std::nullopt;
}

// Drives on where there is no choice, and along the same street where there is. False if that misses the node.
bool follow_to(const RoadPlan& plan, uint32_t node, ForbiddenPaths::Path& path) {
    while (plan[path.back().other_end()].node != node) {
        const Arm arrival = path.back().other_end();
        const std::vector<Arm>& arms = plan.nodes[plan[arrival].node].arms;
        const auto onward = std::ranges::find_if(arms, [&](Arm arm) {
            return arm != arrival && (arms.size() == 2 || plan[arm].source == plan[arrival].source);
        });
        if (onward == arms.end() || path.size() > plan.roads.size()) return false;
        path.push_back(*onward);
    }
    return true;
}

// Numbers each stage of progress by the first step that reaches it.
class StepWriter {
public:
    using Path = ForbiddenPaths::Path;

    explicit StepWriter(const RoadPlan& plan) : forbidden_(plan) {}

    void write(const std::vector<LaidJunction>& junctions, MapData& map) {
        for (const LaidJunction& junction : junctions) {
            for (const LaidTurn& turn : junction.turns) turns_from_[turn.plan->from.other_end()].push_back(&turn);
        }
        for (const auto& [road, turns] : turns_from_) list_steps({road});
        while (!waiting_.empty()) list_steps(waiting_.extract(waiting_.begin()).value());

        uint32_t row = 0;
        for (const auto& [lane, steps] : steps_) {
            map.lanes[lane].restrictions = {row, count_of(steps)};
            for (const Step& step : steps) {
                if (step.after && step.after->size() > 1) rows_.emplace(*step.after, Index<RestrictionStep>::at(row));
                ++row;
            }
        }
        for (const auto& [lane, steps] : steps_) {
            for (const Step& step : steps)
                map.restriction_steps.push_back(
                    {row_of(step.before), row_of(step.after.value_or(Path{})), !step.after});
        }
    }

private:
    struct Step {
        Path before;
        std::optional<Path> after;
    };

    void list_steps(const Path& before) {
        for (const LaidTurn* turn : turns_from_.at(before.back())) {
            const TurnPlan& plan = *turn->plan;
            const std::optional<Path> after = forbidden_.progress(before, plan.through, plan.to);
            const std::optional<Path> otherwise =
                before.size() == 1 ? Path{plan.to} : forbidden_.progress({before.back()}, plan.through, plan.to);
            if (after == otherwise) continue;
            steps_[turn->lane.value].push_back({before, after});
            if (after && after->size() > 1 && seen_.insert(*after).second) waiting_.insert(*after);
        }
    }

    Index<RestrictionStep> row_of(const Path& progress) const {
        return progress.size() > 1 ? rows_.at(progress) : Index<RestrictionStep>{};
    }

    ForbiddenPaths forbidden_;
    std::map<Arm, std::vector<const LaidTurn*>> turns_from_;
    std::map<uint32_t, std::vector<Step>> steps_;  // by the turn's lane
    std::set<Path> seen_;
    std::set<Path> waiting_;
    std::map<Path, Index<RestrictionStep>> rows_;
};

}  // namespace

void place_turn_rules(const Layout& layout, RoadPlan& plan) {
    NodesBySpot nodes;
    for (uint32_t i = 0; i < plan.nodes.size(); ++i) nodes.emplace(spot_of(plan.nodes[i].at), i);
    for (const TurnRule& rule : layout.turn_rules) {
        if (!rule.through.empty()) {
            plan.via_rules.push_back(via_rule(layout, rule, plan, nodes));
            continue;
        }
        for (auto [node, end] = nodes.equal_range(spot_of(rule.via)); node != end; ++node)
            plan.nodes[node->second].rules.push_back(rule);
    }
}

bool rules_allow(const RoadPlan& plan, Arm from, Arm to) {
    const RoadNode& node = plan.nodes[plan[from].node];
    return std::none_of(node.rules.begin(), node.rules.end(), [&](const TurnRule& rule) {
        if (rule.from != plan[from].source) return false;
        if (!rule.only) return rule.to == plan[to].source && (rule.from != rule.to || from == to);
        const auto leads_there = [&](Arm arm) { return plan[arm].source == rule.to; };
        return plan[to].node == plan[from].node && !leads_there(to) &&
               std::any_of(node.arms.begin(), node.arms.end(), leads_there);
    });
}

ForbiddenPaths::ForbiddenPaths(const RoadPlan& plan) {
    for (const ViaRule& rule : plan.via_rules) add(plan, rule);
}

void ForbiddenPaths::add(const RoadPlan& plan, const ViaRule& rule) {
    Path path;
    std::vector<size_t> choices;  // the length of the path at each joint
    for (const ViaRule::Joint& joint : rule.joints) {
        const std::optional<Arm> in = arm_of_street(plan, joint.node, joint.from);
        const std::optional<Arm> out = arm_of_street(plan, joint.node, joint.to);
        if (!in || !out) return;
        if (path.empty()) path.push_back(in->other_end());
        if (!follow_to(plan, joint.node, path)) return;
        choices.push_back(path.size());
        path.push_back(*out);
    }
    if (path.empty()) return;
    if (!rule.only) return forbid({path.begin(), path.end() - 1}, path.back());
    for (const size_t length : choices) {
        for (const Arm other : plan.nodes[plan[path[length]].node].arms) {
            if (other != path[length]) forbid({path.begin(), path.begin() + static_cast<ptrdiff_t>(length)}, other);
        }
    }
}

void ForbiddenPaths::forbid(Path path, Arm last) {
    for (auto end = path.begin() + 1; end != path.end(); ++end) beginnings_[*end].emplace(path.begin(), end + 1);
    path.push_back(last);
    forbidden_.insert(std::move(path));
}

const std::set<ForbiddenPaths::Path>& ForbiddenPaths::beginnings_on(Arm road) const {
    static const std::set<Path> none;
    const auto found = beginnings_.find(road);
    return found != beginnings_.end() ? found->second : none;
}

bool ForbiddenPaths::drive_on(Path& driven, Arm next) const {
    driven.push_back(next);
    for (auto first = driven.begin(); first != driven.end(); ++first) {
        if (forbidden_.contains({first, driven.end()})) return false;
    }
    while (driven.size() > 1 && !beginnings_on(next).contains(driven)) driven.erase(driven.begin());
    return true;
}

std::optional<ForbiddenPaths::Path> ForbiddenPaths::progress(Path driven, const Path& through, Arm to) const {
    for (const Arm inner : through) {
        if (!drive_on(driven, inner)) return std::nullopt;
    }
    return drive_on(driven, to) ? std::optional(std::move(driven)) : std::nullopt;
}

void lay_restrictions(const RoadPlan& plan, const std::vector<LaidJunction>& junctions, MapData& map) {
    if (!plan.via_rules.empty()) StepWriter(plan).write(junctions, map);
}

}  // namespace borough::bake
