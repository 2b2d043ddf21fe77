#include "content/bake/roads/lanes.hpp"

#include "content/bake/geometry/curves.hpp"
#include "content/bake/roads/networks.hpp"

namespace borough::bake {
namespace {

constexpr double cornering = 4;  // m/s2

double limit_of(const RoadPlan& plan, Arm start) {
    return std::clamp(plan.roads[start.road].speed_limit_from(start.end) / 3.6, 1.0, 45.0);
}

void append_points(const Line& line, Level level, Lane& lane, MapData& map) {
    if (lane.points.count == 0) lane.points.first = count_of(map.lane_points);
    for (const Vec p : line) {
        if (lane.points.count > 0) {
            LanePoint& last = map.lane_points.back();
            last.level = level;
            if (distance(to_vec(last.at), p) < 0.02) continue;
            lane.length += distance(last.at, to_point(p));
        }
        map.lane_points.push_back({to_point(p), lane.length, level});
        ++lane.points.count;
    }
}

Lane street_lane(const RoadPlan& plan, Arm start, int index, MapData& map) {
    const Road& road = plan.roads[start.road];
    Lane lane{.width = to_fixed(road.street.lane_width), .speed_limit = to_fixed<Speed>(limit_of(plan, start))};
    std::vector<double> cuts{road.ends[0].stop};
    const double last = road.length() - road.ends[1].stop;
    for (const LevelSpan& span : road.levels) {
        if (span.from > cuts.back() && span.from < last) cuts.push_back(span.from);
    }
    cuts.push_back(last);
    if (start.end == 1) std::reverse(cuts.begin(), cuts.end());
    for (size_t i = 1; i < cuts.size(); ++i) {
        append_points(road.course.part(cuts[i - 1], cuts[i], road.lane_offset(start.end, index, plan.drive_on)),
                      road.level_at((cuts[i - 1] + cuts[i]) / 2), lane, map);
    }
    return lane;
}

void lay_street_lanes(const RoadPlan& plan, const std::vector<LaneRole>& roles, std::vector<Index<Lane>>& rows,
                      MapData& map) {
    const auto kerbward = plan.drive_on == Side::right ? &Lane::right : &Lane::left;
    const auto inward = plan.drive_on == Side::right ? &Lane::left : &Lane::right;
    for (uint32_t key = 0; key < roles.size(); ++key) {
        if (roles[key].network == nothing) continue;
        const int index = static_cast<int>(key % max_lanes);
        Lane lane = street_lane(plan, start_of(key), index, map);
        lane.network = roles[key].network;
        lane.circuit = roles[key].circuit;
        rows[key] = Index<Lane>::at(map.lanes.size());
        lane.buses_only = index == bus_lane_number && plan.roads[start_of(key).road].has_bus_lane[start_of(key).end];
        if (lane.buses_only) {
            lane.width = to_fixed(bus_lane_width);
            lane.*inward = rows[key - bus_lane_number];
            map.lanes[rows[key - bus_lane_number].value].*kerbward = rows[key];
        } else if (index > 0 && roles[key - 1].network == lane.network) {
            lane.*kerbward = rows[key - 1];
            map.lanes.back().*inward = rows[key];
        }
        map.lanes.push_back(lane);
    }
}

// The curve, with the stretches from the stop lines to the mouths.
Line whole_turn(const RoadPlan& plan, const TurnPlan& turn) {
    const Road& in = plan.roads[turn.from.road];
    const Road& out = plan.roads[turn.to.road];
    Line line = in.course.part(in.from_end(turn.from.end, plan[turn.from].stop),
                               in.from_end(turn.from.end, plan[turn.from].mouth),
                               in.lane_offset(1 - turn.from.end, turn.from_lane, plan.drive_on));
    const Line exit =
        out.course.part(out.from_end(turn.to.end, plan[turn.to].mouth), out.from_end(turn.to.end, plan[turn.to].stop),
                        out.lane_offset(turn.to.end, turn.to_lane, plan.drive_on));
    line.insert(line.end(), turn.curve.begin(), turn.curve.end());
    line.insert(line.end(), exit.begin(), exit.end());
    return simplified(line, 0.01);
}

using LaneLinks = std::vector<std::vector<Index<Lane>>>;

// It is a copy of the longest lane. None if the map has no exits.
Index<Lane> lay_outside(const std::vector<LaneRole>& roles, MapData& map) {
    const auto exit = std::ranges::find_if(roles, [](LaneRole role) { return role.exit && role.network != nothing; });
    if (exit == roles.end()) return {};
    const Lane model = std::ranges::max(map.lanes, {}, &Lane::length);
    map.lanes.push_back({.points = {count_of(map.lane_points), model.points.count},
                         .length = model.length,
                         .width = model.width,
                         .speed_limit = model.speed_limit,
                         .network = exit->network,
                         .circuit = no_circuit,
                         .outside = true});
    for (uint32_t i = 0; i < model.points.count; ++i)
        map.lane_points.push_back(LanePoint(map.lane_points[model.points.first + i]));
    return Index<Lane>::at(map.lanes.size() - 1);
}

std::vector<LaidJunction> lay_turns(const RoadPlan& plan, const std::vector<LaneRole>& roles,
                                    const std::vector<Index<Lane>>& rows, LaneLinks& next, MapData& map) {
    std::vector<LaidJunction> junctions;
    for (const JunctionPlan& junction : plan.junctions) {
        LaidJunction laid{&junction};
        for (const TurnPlan& turn : junction.turns) {
            const LaneRole& before = roles[key_before(turn)];
            const LaneRole& after = roles[key_after(turn)];
            if (before.network == nothing || before.network != after.network) continue;
            const Line line = whole_turn(plan, turn);
            const double limit = std::max(limit_of(plan, turn.from.other_end()), limit_of(plan, turn.to));
            Lane lane{
                .speed_limit = to_fixed<Speed>(std::clamp(std::sqrt(cornering * tightest_radius(line)), 1.0, limit)),
                .network = after.network,
                .circuit = before.circuit == after.circuit ? after.circuit : no_circuit,
                .turn = turn.kind,
                .junction = Index<Junction>::at(junctions.size())};
            lane.buses_only = turn.buses_only;
            lane.stop_sign = plan[turn.from].sign == Sign::stop && !junction.signalled;
            append_points(line, junction.level, lane, map);
            laid.turns.push_back({Index<Lane>::at(map.lanes.size()), &turn, Polyline(line)});
            next[rows[key_before(turn)].value].push_back(laid.turns.back().lane);
            next.push_back({rows[key_after(turn)]});
            map.lanes.push_back(lane);
        }
        if (laid.turns.empty()) continue;
        map.junctions.push_back(
            {to_point(junction.at), junction.level, {laid.turns[0].lane.value, count_of(laid.turns)}});
        junctions.push_back(std::move(laid));
    }
    return junctions;
}

}  // namespace

std::vector<LaidJunction> lay_lanes(const Layout& layout, const RoadPlan& plan, MapData& map) {
    const std::vector<LaneRole> roles = lane_roles(plan);
    std::vector<Index<Lane>> rows(roles.size());
    lay_street_lanes(plan, roles, rows, map);
    const Index<Lane> outside = lay_outside(roles, map);
    LaneLinks next(map.lanes.size());
    std::vector<LaidJunction> junctions = lay_turns(plan, roles, rows, next, map);

    std::vector<bool> has_lanes(plan.roads.size());
    for (uint32_t key = 0; key < roles.size(); ++key) {
        if (!rows[key]) continue;
        has_lanes[start_of(key).road] = true;
        if (roles[key].entrance) next[outside.value].push_back(rows[key]);
        if (roles[key].exit) next[rows[key].value].push_back(outside);
    }
    list_omissions(layout, plan, junctions, has_lanes, map);
    for (size_t i = 0; i < next.size(); ++i) {
        map.lanes[i].next = {count_of(map.lane_links), count_of(next[i])};
        for (const Index<Lane> lane : next[i]) map.lane_links.push_back({lane});
    }
    return junctions;
}

}  // namespace borough::bake
