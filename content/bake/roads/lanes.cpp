#include "content/bake/roads/lanes.hpp"

#include "content/bake/geometry/curves.hpp"
#include "content/bake/ground/ground.hpp"

namespace borough::bake {
namespace {

constexpr double smallest_lane_network = 400;  // metres of lane, beside one that is ten times as long
constexpr double cornering = 4;                // m/s2

uint32_t lane_key(Arm start, int lane) { return start.id() * max_lanes + lane; }
uint32_t key_before(const TurnPlan& turn) { return lane_key(turn.from.other_end(), turn.from_lane); }
uint32_t key_after(const TurnPlan& turn) { return lane_key(turn.to, turn.to_lane); }

double limit_of(const RoadPlan& plan, Arm start) {
    return std::clamp(plan.roads[start.road].speed_limit_from(start.end) / 3.6, 1.0, 45.0);
}

// For each lane's key, the network that it is part of, or `nothing`.
std::vector<uint32_t> lane_networks(const RoadPlan& plan) {
    Links next(plan.roads.size() * 2 * max_lanes);
    for (const JunctionPlan& junction : plan.junctions) {
        for (const TurnPlan& turn : junction.turns) next[key_before(turn)].push_back(key_after(turn));
    }
    const std::vector<uint32_t> component = strong_components(next);
    std::vector<double> lengths(next.size());
    for (uint32_t key = 0; key < next.size(); ++key) {
        if (std::any_of(next[key].begin(), next[key].end(),
                        [&](uint32_t to) { return component[to] == component[key]; }))
            lengths[key] = plan.roads[key / (2 * max_lanes)].lane_room();
    }
    Ranking networks = rank_groups(component, lengths);
    for (uint32_t& rank : networks.rank) {
        const double weight = networks.weight[rank];
        if (weight <= 0 || weight < std::min(smallest_lane_network, networks.weight[0] / 10)) rank = nothing;
    }
    return networks.rank;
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

void lay_street_lanes(const RoadPlan& plan, const std::vector<uint32_t>& network, std::vector<Index<Lane>>& rows,
                      MapData& map) {
    const auto kerbward = plan.drive_on == Side::right ? &Lane::right : &Lane::left;
    const auto inward = plan.drive_on == Side::right ? &Lane::left : &Lane::right;
    for (uint32_t key = 0; key < network.size(); ++key) {
        if (network[key] == nothing) continue;
        const int index = static_cast<int>(key % max_lanes);
        Lane lane = street_lane(plan, {key / max_lanes / 2, key / max_lanes % 2}, index, map);
        lane.network = network[key];
        rows[key] = Index<Lane>::at(map.lanes.size());
        if (index > 0 && network[key - 1] == network[key]) {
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

std::string_view why_no_lanes(const RoadPlan& plan, const Road& road) {
    if (!road.closed) return "lanes of a street with no way in, or no way out";
    const auto is_dead = [&](const RoadEnd& end) { return plan.nodes[end.node].arms.size() == 1; };
    return is_dead(road.ends[0]) || is_dead(road.ends[1]) ? "lanes of a dead end with no room to turn"
                                                          : "lanes of a street that overlaps another";
}

}  // namespace

std::vector<LaidJunction> lay_lanes(const RoadPlan& plan, MapData& map) {
    const std::vector<uint32_t> network = lane_networks(plan);
    std::vector<Index<Lane>> rows(network.size());
    lay_street_lanes(plan, network, rows, map);
    for (uint32_t i = 0; i < plan.roads.size(); ++i) {
        const auto first = rows.begin() + lane_key({i, 0}, 0);
        if (!plan.roads[i].inner &&
            std::none_of(first, first + 2 * max_lanes, [](Index<Lane> row) { return bool{row}; }))
            count_skipped(map, why_no_lanes(plan, plan.roads[i]));
    }

    std::vector<std::vector<Index<Lane>>> next(map.lanes.size());
    std::vector<LaidJunction> junctions;
    for (const JunctionPlan& junction : plan.junctions) {
        LaidJunction laid{&junction};
        for (const TurnPlan& turn : junction.turns) {
            if (network[key_before(turn)] == nothing || network[key_before(turn)] != network[key_after(turn)]) continue;
            const Line line = whole_turn(plan, turn);
            const double limit = std::max(limit_of(plan, turn.from.other_end()), limit_of(plan, turn.to));
            Lane lane{
                .speed_limit = to_fixed<Speed>(std::clamp(std::sqrt(cornering * tightest_radius(line)), 1.0, limit)),
                .network = network[key_after(turn)],
                .turn = turn.kind,
                .junction = Index<Junction>::at(junctions.size())};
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
    for (size_t i = 0; i < next.size(); ++i) {
        map.lanes[i].next = {count_of(map.lane_links), count_of(next[i])};
        for (const Index<Lane> lane : next[i]) map.lane_links.push_back({lane});
    }
    return junctions;
}

}  // namespace borough::bake
