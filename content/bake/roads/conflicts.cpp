// Where the cars of two turns could touch, and which gives way.

#include "content/bake/geometry/parallel.hpp"
#include "content/bake/roads/lanes.hpp"

namespace borough::bake {
namespace {

constexpr double conflict_gap = touching_gap + 0.2;  // for the corners of a car that is turning

// The stretch of one turn that is near another.
struct Approach {
    double enter = HUGE_VAL;
    double leave = 0;
    double nearest = 0;
    double other_nearest = 0;

    // No more than the place where they are nearest.
    Approach from_other_side() const { return {other_nearest, other_nearest, other_nearest, nearest}; }
};

// For turns that leave one lane, only what comes after they have parted counts.
std::optional<Approach> approach(const Polyline& course, const Line& samples, const Polyline& other,
                                 bool from_one_lane) {
    const Bounds reach = Bounds::of(other.points()).grown(conflict_gap);
    Approach found;
    double least = conflict_gap;
    size_t first = 0;
    while (from_one_lane && first < samples.size() && other.project(samples[first]).gap < conflict_gap + 0.3) ++first;
    for (size_t i = first; i < samples.size(); ++i) {
        if (!reach.contains(samples[i])) continue;
        const Projection foot = other.project(samples[i]);
        if (foot.gap >= conflict_gap) continue;
        const double along = course.length() * static_cast<double>(i) / static_cast<double>(samples.size() - 1);
        found.enter = std::min(found.enter, along);
        found.leave = along;
        // Turns that merge are taken to meet where they first come together.
        if (foot.gap < least && least > 0.3)
            std::tie(least, found.nearest, found.other_nearest) = std::tuple(foot.gap, along, foot.along);
    }
    return found.enter <= found.leave ? std::optional(found) : std::nullopt;
}

class Priorities {
public:
    Priorities(const RoadPlan& plan, const LaidJunction& junction) : plan_(plan), junction_(*junction.plan) {
        for (const LaidTurn& turn : junction.turns) {
            if (turn.plan->kind == Turn::straight) through_.insert(turn.plan->from);
        }
    }

    // Exactly one of two turns gives way. On a tie it is `a`.
    bool gives_way(const LaidTurn& a, double a_along, const LaidTurn& b, double b_along) const {
        const TurnPlan& mine = *a.plan;
        const TurnPlan& theirs = *b.plan;
        if (mine.from == theirs.from)
            return std::abs(mine.from_lane - mine.to_lane) >= std::abs(theirs.from_lane - theirs.to_lane);
        if (junction_.roundabout && !junction_.signalled) {
            const bool circling = plan_.roads[mine.from.road].street.roundabout;
            const bool has_sign = plan_[mine.from].sign != Sign::none;
            if (circling != plan_.roads[theirs.from.road].street.roundabout)
                return has_sign != (plan_[theirs.from].sign != Sign::none) ? has_sign : !circling;
            return a_along <= b_along;  // who has come further is on the ring already
        }
        if (standing(mine) != standing(theirs)) return standing(mine) < standing(theirs);
        const double from_the_right = cross(a.course.direction(0), b.course.direction(0));
        if (std::abs(from_the_right) > 0.5) return (from_the_right > 0) == (plan_.drive_on == Side::right);
        if (across_traffic(mine) != across_traffic(theirs)) return across_traffic(mine);
        return mine.kind != Turn::straight || theirs.kind == Turn::straight;
    }

private:
    bool across_traffic(const TurnPlan& turn) const {
        return turn.kind == Turn::back || turn.kind == (plan_.drive_on == Side::right ? Turn::left : Turn::right);
    }

    // Lights come before signs, and signs before the rank of the streets.
    std::tuple<bool, bool, int, bool> standing(const TurnPlan& turn) const {
        const bool goes_on = turn.kind != Turn::back;
        if (junction_.signalled) return {goes_on, true, across_traffic(turn) ? 0 : 1, turn.kind == Turn::straight};
        const bool has_no_sign = plan_[turn.from].sign == Sign::none;
        return {goes_on, has_no_sign, static_cast<int>(plan_.roads[turn.from.road].street.rank),
                through_.contains(turn.from)};
    }

    const RoadPlan& plan_;
    const JunctionPlan& junction_;
    std::set<Arm> through_;
};

std::vector<std::vector<Conflict>> junction_conflicts(const RoadPlan& plan, const LaidJunction& junction,
                                                      const MapData& map) {
    const std::vector<LaidTurn>& turns = junction.turns;
    const Priorities priorities(plan, junction);
    std::vector<Line> samples;
    samples.reserve(turns.size());
    for (const LaidTurn& turn : turns) samples.push_back(turn.course.samples(0.5));
    std::vector<std::vector<Conflict>> conflicts(turns.size());
    for (size_t i = 0; i < turns.size(); ++i) {
        for (size_t k = 0; k < i; ++k) {
            const LaidTurn& a = turns[i];
            const LaidTurn& b = turns[k];
            const bool one_lane = a.plan->from == b.plan->from && a.plan->from_lane == b.plan->from_lane;
            std::optional<Approach> mine = approach(a.course, samples[i], b.course, one_lane);
            if (!mine && !one_lane) continue;
            const std::optional<Approach> found = approach(b.course, samples[k], a.course, one_lane);
            if (!mine && found) mine = found->from_other_side();
            if (!mine) continue;
            const double at = mine->other_nearest;
            const Approach theirs = found.value_or(mine->from_other_side());
            const auto on = [&](const LaidTurn& turn, double along) {
                return std::min(to_fixed(along), map.lanes[turn.lane].length);
            };
            // Cars from one lane keep their order, so neither turn gives way.
            const bool yields = !one_lane && priorities.gives_way(a, mine->nearest, b, at);
            conflicts[i].push_back(
                {b.lane, on(a, mine->nearest), on(b, at), yields, on(a, mine->enter), on(a, mine->leave)});
            conflicts[k].push_back({a.lane, on(b, at), on(a, mine->nearest), !one_lane && !yields,
                                    on(b, std::min(theirs.enter, at)), on(b, std::max(theirs.leave, at))});
        }
    }
    return conflicts;
}

}  // namespace

void find_conflicts(const RoadPlan& plan, const std::vector<LaidJunction>& junctions, MapData& map) {
    const auto found =
        made_in_parallel(junctions.size(), [&](size_t i) { return junction_conflicts(plan, junctions[i], map); });
    for (size_t i = 0; i < junctions.size(); ++i) {
        for (size_t k = 0; k < found[i].size(); ++k) {
            map.lanes[junctions[i].turns[k].lane.value].conflicts = {count_of(map.conflicts), count_of(found[i][k])};
            map.conflicts.insert(map.conflicts.end(), found[i][k].begin(), found[i][k].end());
        }
    }
}

}  // namespace borough::bake
