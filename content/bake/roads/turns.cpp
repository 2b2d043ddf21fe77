// Which ways lead through each junction, from which lanes, and along what curves.

#include "content/bake/geometry/curves.hpp"
#include "content/bake/geometry/parallel.hpp"
#include "content/bake/roads/arrows.hpp"
#include "content/bake/roads/restrictions.hpp"

namespace borough::bake {
namespace {

constexpr double tightest_turn = 3.8;  // unless there is no other way

// A way from one arm to another, before lanes are chosen.
struct Movement {
    Arm from;
    Arm to;
    std::vector<Arm> through;  // inner roads, each by the end that it is entered at
    double angle = 0;          // positive away from the kerb
    bool used = false;         // at first only those that need no swinging out
};

LinePose lane_pose(const RoadPlan& plan, Arm arm, int lane, bool arriving) {
    const Road& road = plan.roads[arm.road];
    const double offset = road.lane_offset(arriving ? 1 - arm.end : arm.end, lane, plan.drive_on);
    return {road.course.beside(road.from_end(arm.end, plan[arm].mouth), offset),
            plan.leaving(arm, plan[arm].mouth).direction * (arriving ? -1 : 1)};
}

// Whether it has no kink at either end.
bool meets_squarely(const Line& curve, LinePose from, LinePose to) {
    const Polyline course(curve);
    const double least = std::cos(18 * degree);
    return dot(unit(course.at(1) - from.at), from.direction) > least &&
           dot(unit(to.at - course.at(course.length() - 1)), to.direction) > least;
}

// Follows the roads inside a joined junction, where one bend would cut across its islands.
std::optional<Line> curve_along_roads(const RoadPlan& plan, const Movement& movement, const Line& bend, LinePose from,
                                      LinePose to) {
    Line line;
    double leeway = HUGE_VAL;
    for (const Arm arm : movement.through) {
        const Road& road = plan.roads[arm.road];
        const double offset =
            road.lanes_to(arm.end) == 0 ? 0 : road.lane_offset(arm.end, road.lanes_from(arm.end) - 1, plan.drive_on);
        const Line part = road.course.part(road.from_end(arm.end, 0), road.from_end(arm.end, road.length()), offset);
        line.insert(line.end(), part.begin(), part.end());
        leeway = std::min(leeway, road.street.roundabout ? 2.5 : road.half_width() + 5);
    }
    const Polyline direct(bend);
    if (std::all_of(line.begin(), line.end(), [&](Vec p) { return direct.project(p).gap < leeway; }))
        return std::nullopt;
    line.insert(line.begin(), {from.at, from.at + from.direction * 2});
    line.insert(line.end(), {to.at - to.direction * 2, to.at});
    for (int round = 0; round < 12; ++round) {
        line = relaxed(Polyline(line).samples(1), 8);
        if (tightest_radius(line) >= turning_radius) break;
    }
    return tightest_radius(line) >= tightest_turn && meets_squarely(line, from, to) ? std::optional(line)
                                                                                    : std::nullopt;
}

// Nothing if it would have to swing out and may not.
std::optional<Line> turn_curve(const RoadPlan& plan, const Movement& movement, int from_lane, int to_lane,
                               bool may_swing) {
    const LinePose from = lane_pose(plan, movement.from, from_lane, true);
    const LinePose to = lane_pose(plan, movement.to, to_lane, false);
    const Line bend = bend_between(from, to);
    if (auto curve = curve_along_roads(plan, movement, bend, from, to)) return curve;
    if (tightest_radius(bend) >= (may_swing ? tightest_allowed_turn : tightest_turn) && length(bend) > 1 &&
        meets_squarely(bend, from, to))
        return bend;
    const Line swing = swing_between(from, to, movement.from == movement.to ? turning_radius : tightest_turn + 0.4);
    return may_swing || length(swing) < length(bend) + 4 ? std::optional(swing) : std::nullopt;
}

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
            } else if (rules_allow(plan, from, next) && !plan.barred_turns.contains({from, next})) {
                movements.push_back({from, next, through});
            }
        }
    }
}

std::vector<Movement> list_movements(const RoadPlan& plan, const ForbiddenPaths& forbidden,
                                     const JunctionPlan& junction) {
    std::vector<Movement> movements;
    for (const Arm arm : junction.arms) {
        if (!plan.roads[arm.road].closed && plan.roads[arm.road].lanes_to(arm.end) > 0)
            list_movements_from(plan, forbidden, arm, movements);
    }
    for (Movement& movement : movements) {
        const double left = angle_between(-plan.leaving(movement.from, plan[movement.from].mouth).direction,
                                          plan.leaving(movement.to, plan[movement.to].mouth).direction);
        const double away_from_kerb = plan.drive_on == Side::right ? left : -left;
        movement.angle = std::abs(left) > 155 * degree ? pi : away_from_kerb;
        movement.used =
            (movement.angle < pi || (junction.roundabout && movement.from != movement.to)) &&
            turn_curve(plan, movement, 0, plan.roads[movement.to.road].lanes_from(movement.to.end) - 1, false);
    }
    return movements;
}

// Brings in as few tight turns as will let every road be left again, and drops the ways that lead into traps.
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
        std::erase_if(movements, [&](const Movement& m) { return possible[source(m)] != possible[m.to.id()]; });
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
                if (m.used == used && actual[source(m)] != actual[m.to.id()])
                    m.used |= bridged.emplace(actual[source(m)], actual[m.to.id()]).second;
            }
        }
        std::erase_if(movements, [](const Movement& movement) { return !movement.used; });
    }
}

Turn turn_kind(const Movement& movement, Side drive_on) {
    if (movement.angle == pi) return Turn::back;
    if (std::abs(movement.angle) < 40 * degree) return Turn::straight;
    return (movement.angle > 0) == (drive_on == Side::right) ? Turn::left : Turn::right;
}

// `ways` leave one arm, in order from the kerb.
void assign_lanes(const RoadPlan& plan, const std::vector<Movement>& ways, std::vector<TurnPlan>& turns) {
    std::vector<double> angles;
    for (const Movement& way : ways) angles.push_back(way.angle);
    const std::vector<LaneRange> ranges = lanes_for_ways(plan, ways[0].from, angles);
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

}  // namespace

void plan_turns(RoadPlan& plan) {
    const ForbiddenPaths forbidden(plan);
    auto movements = made_in_parallel(plan.junctions.size(),
                                      [&](size_t i) { return list_movements(plan, forbidden, plan.junctions[i]); });
    choose_movements(plan, movements);
    in_parallel(plan.junctions.size(), [&](size_t i) {
        JunctionPlan& junction = plan.junctions[i];
        junction.turns.clear();
        for (const Arm arm : junction.arms) {
            std::vector<Movement> ways = movements[i];
            std::erase_if(ways, [&](const Movement& way) { return way.from != arm; });
            std::stable_sort(ways.begin(), ways.end(), [](auto& a, auto& b) { return a.angle < b.angle; });
            if (!ways.empty()) assign_lanes(plan, ways, junction.turns);
        }
    });
}

}  // namespace borough::bake
