// Which ways lead through each junction, from which lanes, and along what curves.

#include "content/bake/geometry/curves.hpp"
#include "content/bake/geometry/parallel.hpp"
#include "content/bake/roads/arrows.hpp"
#include "content/bake/roads/movement.hpp"
#include "content/bake/roads/restrictions.hpp"

namespace borough::bake {
namespace {

constexpr double sharpest_corner = 140 * degree;  // that is worth a larger junction, where there is another way

// Searches the inner roads outward from `from`, nearest first.
void list_movements_from(const RoadPlan& plan, const ForbiddenPaths& forbidden, Arm from,
                         std::vector<Movement>& movements) {
    std::multimap<double, std::vector<Arm>> frontier{{0, {}}};
    std::set<Arm> reached;
    while (!frontier.empty()) {
        const auto way = frontier.extract(frontier.begin());
        const std::vector<Arm>& through = way.mapped();
        const Arm arrival = through.empty() ? from : through.back().other_end();
        for (const Arm next : plan.nodes[plan[arrival].node].arms) {
            const Road& road = plan.roads[next.road];
            if (road.closed || road.lanes_from(next.end) == 0 || (road.inner && next == arrival)) continue;
            if (!rules_allow(plan, arrival, next) || !forbidden.progress({from.other_end()}, through, next)) continue;
            if (!reached.insert(next).second) continue;
            if (road.inner) {
                frontier.emplace(way.key() + road.length(), through)->second.push_back(next);
            } else if (rules_allow(plan, from, next) && !plan.is_barred(from, next)) {
                movements.push_back({from, next, through});
            }
        }
    }
}

// A turn from an approach straight to an exit is needed only where the whole ring lies within the junction.
bool is_needed_on_ring(const RoadPlan& plan, const JunctionPlan& junction, const Movement& movement) {
    const auto on_ring = [&](Arm arm) { return plan.roads[arm.road].street.roundabout; };
    if (on_ring(movement.from) || on_ring(movement.to)) return true;
    return std::ranges::any_of(movement.through, on_ring) && std::ranges::none_of(junction.arms, on_ring);
}

std::vector<Movement> list_movements(const RoadPlan& plan, const ForbiddenPaths& forbidden,
                                     const JunctionPlan& junction) {
    std::vector<Movement> movements;
    for (const Arm arm : junction.arms) {
        if (!plan.roads[arm.road].closed && plan.roads[arm.road].lanes_to(arm.end) > 0 && !plan[arm].no_loop)
            list_movements_from(plan, forbidden, arm, movements);
    }
    for (Movement& movement : movements) {
        const double left = angle_between(-plan.leaving(movement.from, plan[movement.from].mouth).direction,
                                          plan.leaving(movement.to, plan[movement.to].mouth).direction);
        const double away_from_kerb = plan.drive_on == Side::right ? left : -left;
        movement.angle = std::abs(left) > 155 * degree ? pi : away_from_kerb;
        const bool circles = junction.roundabout && movement.from != movement.to;
        movement.smooth = (movement.angle < pi || circles) && is_smooth(plan, movement);
        movement.used = movement.smooth || (circles && is_needed_on_ring(plan, junction, movement));
    }
    return movements;
}

// Brings in as few tight turns as will let every road be entered and left.
void choose_movements(const RoadPlan& plan, std::vector<std::vector<Movement>>& junctions) {
    // A road in one direction is named by the arm that it starts at.
    const auto source = [](const Movement& movement) { return movement.from.other_end().id(); };
    const auto components = [&](bool only_used) {
        Links next(2 * plan.roads.size());
        for (const std::vector<Movement>& movements : junctions) {
            for (const Movement& movement : movements) {
                if (movement.used || !only_used) next[source(movement)].push_back(movement.to.id());
            }
        }
        return strong_components(next);
    };
    const std::vector<uint32_t> possible = components(false);
    for (std::vector<Movement>& movements : junctions) {
        std::ranges::stable_sort(movements, {}, [](const Movement& movement) { return std::abs(movement.angle); });
        for (const auto arm : {&Movement::from, &Movement::to}) {
            for (Movement& movement : movements) {
                movement.used |= std::none_of(movements.begin(), movements.end(), [&](const Movement& other) {
                    return other.used && other.*arm == movement.*arm;
                });
            }
        }
    }
    const std::vector<uint32_t> actual = components(true);
    std::set<std::pair<uint32_t, uint32_t>> bridged;
    for (std::vector<Movement>& movements : junctions) {
        for (const bool used : {true, false}) {
            for (Movement& m : movements) {
                if (m.used == used && possible[source(m)] == possible[m.to.id()] &&
                    actual[source(m)] != actual[m.to.id()])
                    m.used |= bridged.emplace(actual[source(m)], actual[m.to.id()]).second;
            }
        }
    }
}

Turn turn_kind(const Movement& movement, Side drive_on) {
    if (movement.angle == pi) return Turn::back;
    if (std::abs(movement.angle) < 40 * degree) return Turn::straight;
    return (movement.angle > 0) == (drive_on == Side::right) ? Turn::left : Turn::right;
}

// A car that is midway through a restriction may fail to change lane, so each lane needs a way that it may take.
void widen_for_restrictions(const ForbiddenPaths& forbidden, const std::vector<Movement>& ways, int lanes,
                            std::vector<LaneRange>& ranges) {
    for (const ForbiddenPaths::Path& driven : forbidden.beginnings_on(ways[0].from.other_end())) {
        std::vector<LaneRange*> allowed;
        for (size_t i = 0; i < ways.size(); ++i) {
            if (forbidden.progress(driven, ways[i].through, ways[i].to)) allowed.push_back(&ranges[i]);
        }
        for (int lane = 0; lane < lanes && !allowed.empty(); ++lane) {
            const auto gap = [lane](const LaneRange* range) {
                return std::max(range->first - lane, lane - range->last);
            };
            LaneRange& nearest = *std::ranges::min(allowed, {}, gap);
            nearest = {std::min(nearest.first, lane), std::max(nearest.last, lane)};
        }
    }
}

// `ways` leave one arm, in order from the kerb.
void assign_lanes(const RoadPlan& plan, const ForbiddenPaths& forbidden, const std::vector<Movement>& ways,
                  std::vector<TurnPlan>& turns) {
    std::vector<double> angles;
    angles.reserve(ways.size());
    for (const Movement& way : ways) angles.push_back(way.angle);
    const Arm from = ways[0].from;
    std::vector<LaneRange> ranges = lanes_for_ways(plan, from, angles);
    widen_for_restrictions(forbidden, ways, plan.roads[from.road].lanes_to(from.end), ranges);
    for (auto way = ways.begin(); way != ways.end(); ++way) {
        const auto [first, last] = ranges[way - ways.begin()];
        const int exits = plan.roads[way->to.road].lanes_from(way->to.end);
        for (int k = 0; k < std::max(last - first + 1, exits); ++k) {
            const int from_lane = std::min(first + k, last);
            const int to_lane = std::min(k, exits - 1);
            const auto covers = [&](const TurnPlan& turn) {
                return turn.from == way->from && turn.from_lane == from_lane;
            };
            const bool needed = to_lane == exits - 1 && (way->from == way->to || k == exits - 1 ||
                                                         std::none_of(turns.begin(), turns.end(), covers));
            if (const auto curve = turn_curve(plan, *way, from_lane, to_lane, needed || way->from == way->to))
                turns.push_back({way->from, way->to, from_lane, to_lane, turn_kind(*way, plan.drive_on),
                                 simplified(*curve, 0.02), way->through});
        }
    }
}

// Where several lanes only turn round, a middle one would be a ring of its own, which no turn leaves.
void let_middle_lanes_out(const RoadPlan& plan, const Movement& way, std::vector<TurnPlan>& turns) {
    if (way.from != way.to && !plan.roads[way.to.road].invented) return;
    const int exits = plan.roads[way.to.road].lanes_from(way.to.end);
    for (int lane = 1; lane + 1 < std::min(plan.roads[way.from.road].lanes_to(way.from.end), exits); ++lane) {
        const Line curve = turn_curve(plan, way, lane, lane - 1, true).value();
        turns.push_back(
            {way.from, way.to, lane, lane - 1, turn_kind(way, plan.drive_on), simplified(curve, 0.02), way.through});
    }
}

// Sets mouths back for the corners that are too tight. False if there are none that it would help.
bool make_room(RoadPlan& plan, const std::vector<std::vector<Movement>>& junctions) {
    const auto find = [&](size_t i) {
        std::vector<Movement> found;
        for (const Movement& movement : junctions[i]) {
            if (movement.smooth || movement.from == movement.to) continue;
            if (std::abs(movement.angle) > sharpest_corner && (!movement.used || movement.angle == pi)) continue;
            if (const std::optional<Movement> roomy = with_room(plan, movement)) found.push_back(*roomy);
        }
        return found;
    };
    bool changed = false;
    const auto set_back = [](RoadEnd& end, double by) { end.least_mouth = std::max(end.least_mouth, end.mouth + by); };
    for (const std::vector<Movement>& movements : made_in_parallel(junctions.size(), find)) {
        for (const Movement& movement : movements) {
            set_back(plan[movement.from], movement.from_setback);
            set_back(plan[movement.to], movement.to_setback);
            changed = true;
        }
    }
    return changed;
}

}  // namespace

bool plan_turns(RoadPlan& plan, bool may_enlarge) {
    const ForbiddenPaths forbidden(plan);
    auto movements = made_in_parallel(plan.junctions.size(),
                                      [&](size_t i) { return list_movements(plan, forbidden, plan.junctions[i]); });
    choose_movements(plan, movements);
    if (may_enlarge && make_room(plan, movements)) return false;
    in_parallel(plan.junctions.size(), [&](size_t i) {
        JunctionPlan& junction = plan.junctions[i];
        junction.turns.clear();
        for (const Arm arm : junction.arms) {
            std::vector<Movement> ways = movements[i];
            std::erase_if(ways, [&](const Movement& way) { return way.from != arm || !way.used; });
            std::stable_sort(ways.begin(), ways.end(), [](auto& a, auto& b) { return a.angle < b.angle; });
            if (!ways.empty()) assign_lanes(plan, forbidden, ways, junction.turns);
            for (const Movement& way : ways) let_middle_lanes_out(plan, way, junction.turns);
        }
    });
    return true;
}

}  // namespace borough::bake
