#include "content/bake/roads/movement.hpp"

#include "content/bake/geometry/curves.hpp"

namespace borough::bake {
namespace {

constexpr double tightest_turn = 3.8;  // unless there is no other way
constexpr double crossing_room = 4;

LinePose lane_pose(const RoadPlan& plan, Arm arm, double setback, int lane, bool arriving) {
    const Road& road = plan.roads[arm.road];
    const double offset = road.lane_offset(arriving ? 1 - arm.end : arm.end, lane, plan.drive_on);
    return {road.course.beside(road.from_end(arm.end, plan[arm].mouth + setback), offset),
            plan.leaving(arm, plan[arm].mouth + setback).direction * (arriving ? -1 : 1)};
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

}  // namespace

std::optional<Line> turn_curve(const RoadPlan& plan, const Movement& movement, int from_lane, int to_lane,
                               bool may_swing) {
    const LinePose from = lane_pose(plan, movement.from, movement.from_setback, from_lane, true);
    const LinePose to = lane_pose(plan, movement.to, movement.to_setback, to_lane, false);
    const Line bend = bend_between(from, to);
    if (auto curve = curve_along_roads(plan, movement, bend, from, to)) return curve;
    if (tightest_radius(bend) >= (may_swing ? tightest_allowed_turn : tightest_turn) && length(bend) > 1 &&
        meets_squarely(bend, from, to))
        return bend;
    const Line swing = swing_between(from, to, movement.from == movement.to ? turning_radius : tightest_turn + 0.4);
    return may_swing || length(swing) < length(bend) + 4 ? std::optional(swing) : std::nullopt;
}

bool is_smooth(const RoadPlan& plan, const Movement& movement) {
    const int outermost = plan.roads[movement.to.road].lanes_from(movement.to.end) - 1;
    return turn_curve(plan, movement, 0, outermost, false).has_value();
}

std::optional<Movement> with_room(const RoadPlan& plan, Movement movement) {
    static const std::vector<std::pair<double, double>> setbacks{{1, 0}, {0, 1}, {1, 1}, {2, 0}, {0, 2},  {2, 2},
                                                                 {4, 0}, {0, 4}, {4, 2}, {2, 4}, {4, 4},  {7, 0},
                                                                 {0, 7}, {7, 4}, {4, 7}, {7, 7}, {12, 2}, {2, 12}};
    const auto can_spare = [&](Arm arm, double setback) {
        const Road& road = plan.roads[arm.road];
        return setback == 0 ||
               road.lane_room() - setback > shortest_lane + (road.street.roundabout ? 0.5 : crossing_room);
    };
    for (const bool sparing : {true, false}) {
        for (const auto& [from, to] : setbacks) {
            if (!movement.used && (!sparing || std::max(from, to) > 7)) continue;
            if ((can_spare(movement.from, from) && can_spare(movement.to, to)) != sparing) continue;
            movement.from_setback = from;
            movement.to_setback = to;
            if (is_smooth(plan, movement)) return movement;
        }
    }
    return std::nullopt;
}

}  // namespace borough::bake
