// A bus lane is added outside the lanes of a road that is already planned, so cars have the same ways as without it.

#include "content/bake/kerbside/kerbside.hpp"
#include "content/bake/kerbside/roadside.hpp"
#include "content/bake/roads/movement.hpp"
#include "content/bake/roads/networks.hpp"

namespace borough::bake {
namespace {

constexpr double shortest_bus_lane = 30;
constexpr double plot_length = 4;

int kerb_side(const RoadPlan& plan, Arm start) { return (start.end == 0) == (plan.drive_on == Side::left) ? 1 : -1; }

std::vector<Plot> plots_along(const RoadPlan& plan, Arm start) {
    const Road& road = plan.roads[start.road];
    const double room = road.length() - road.ends[0].mouth - road.ends[1].mouth;
    const int count = static_cast<int>(std::ceil(room / plot_length));
    std::vector<Plot> plots;
    plots.reserve(std::max(count, 0));
    for (int i = 0; i < count; ++i)
        plots.push_back(plot_beside(road, road.ends[0].mouth + room * (i + 0.5) / count, kerb_side(plan, start),
                                    room / count / 2, bus_lane_width));
    return plots;
}

bool has_room_for_bus_lane(const RoadPlan& plan, Arm start, const std::vector<Plot>& plots, const Roadside& roadside) {
    const Road& road = plan.roads[start.road];
    const bool is_on_the_ground = road.levels.size() == 1 && road.levels[0].level == 0;
    if (!is_on_the_ground || road.lane_room() < shortest_bus_lane || road.lanes_from(start.end) >= max_lanes)
        return false;
    for (size_t i = 0; i < plots.size(); ++i) {
        // At its ends the other roads of the junction are near, and their stop lines make way.
        const bool is_at_end = i == 0 || i + 1 == plots.size();
        if (is_at_end ? roadside.is_claimed(plots[i], start.road, 1)
                      : !roadside.has_room(plots[i], start.road, road.walk_width(plots[i].side), true))
            return false;
    }
    return true;
}

// How far each arm's stop line must go back for cars to wait clear of the turn. Nothing if one cannot.
std::optional<std::map<Arm, double>> room_for_turn(const RoadPlan& plan, const JunctionPlan& junction,
                                                   const TurnPlan& turn) {
    constexpr double most = 4;
    const Polyline curve(turn.curve);
    std::map<Arm, double> setbacks;
    for (const Arm arm : junction.arms) {
        const Road& road = plan.roads[arm.road];
        if (arm == turn.from || arm == turn.to || road.closed) continue;
        const auto is_clear = [&](double setback) {
            const LinePose line = plan.leaving(arm, plan[arm].mouth + setback);
            return std::ranges::all_of(std::array{-0.8, 0.0, 0.8}, [&](double share) {
                return curve.project(line.at + left_of(line.direction) * (share * road.half_width())).gap >
                       touching_gap;
            });
        };
        double setback = 0;
        while (setback <= most && !is_clear(setback)) setback += 0.5;
        const double spare = road.lane_room() - shortest_lane - most - 1;
        if (setback > most || (setback > 0 && setback > spare)) return std::nullopt;
        setbacks[arm] = setback;
    }
    return setbacks;
}

// Those beside each of the cars' turns from kerb lane to kerb lane.
std::vector<TurnPlan> bus_turns_at(const RoadPlan& plan, const JunctionPlan& junction,
                                   const std::vector<LaneRole>& roles) {
    std::vector<TurnPlan> turns;
    for (const TurnPlan& model : junction.turns) {
        const LaneRole& before = roles[key_before(model)];
        const bool is_sound = before.circuit != no_circuit && before.circuit == roles[key_after(model)].circuit;
        if (model.from_lane != 0 || model.to_lane != 0 || model.kind == Turn::back || !is_sound) continue;
        for (const auto& [from, to] :
             {std::pair{bus_lane_number, bus_lane_number}, {bus_lane_number, 0}, {0, bus_lane_number}}) {
            if (from != 0 && !plan.roads[model.from.road].has_bus_lane[1 - model.from.end]) continue;
            if (to != 0 && !plan.roads[model.to.road].has_bus_lane[model.to.end]) continue;
            const std::optional<Line> curve = turn_curve(plan, {model.from, model.to, model.through}, from, to, false);
            if (!curve || length(*curve) > length(model.curve) + 8) continue;
            const TurnPlan turn{model.from,    model.to, from, to, model.kind, simplified(*curve, 0.02),
                                model.through, true};
            if (room_for_turn(plan, junction, turn)) turns.push_back(turn);
        }
    }
    return turns;
}

// Takes away each bus lane that has no way in from the cars' lanes, or none out to them.
bool drop_unjoined(RoadPlan& plan, const std::vector<std::vector<TurnPlan>>& turns) {
    std::set<Arm> entered;
    std::set<Arm> left;
    for (size_t known = SIZE_MAX; known != entered.size() + left.size();) {
        known = entered.size() + left.size();
        for (const std::vector<TurnPlan>& some : turns) {
            for (const TurnPlan& turn : some) {
                if (turn.to_lane != 0 && (turn.from_lane == 0 || entered.contains(turn.from.other_end())))
                    entered.insert(turn.to);
                if (turn.from_lane != 0 && (turn.to_lane == 0 || left.contains(turn.to)))
                    left.insert(turn.from.other_end());
            }
        }
    }
    bool has_dropped = false;
    for (uint32_t id = 0; id < 2 * plan.roads.size(); ++id) {
        const Arm start{id / 2, id % 2};
        if (!entered.contains(start) || !left.contains(start))
            has_dropped |= std::exchange(plan.roads[start.road].has_bus_lane[start.end], false);
    }
    return has_dropped;
}

}  // namespace

void plan_bus_lanes(RoadPlan& plan, Roadside& roadside, MapData& map) {
    const std::vector<LaneRole> roles = lane_roles(plan);
    uint32_t lost = 0;
    for (uint32_t id = 0; id < 2 * plan.roads.size(); ++id) {
        const Arm start{id / 2, id % 2};
        if (roles[lane_key(start, 0)].network == nothing) continue;
        const std::vector<Plot> plots = plots_along(plan, start);
        const auto tagged =
            std::ranges::count_if(plots, [&](const Plot& plot) { return roadside.tags_at(plot).bus_lane; });
        if (2 * tagged <= std::ssize(plots)) continue;
        ++lost;
        if (!has_room_for_bus_lane(plan, start, plots, roadside)) continue;
        plan.roads[start.road].has_bus_lane[start.end] = true;
        for (const Plot& plot : plots) roadside.claim(plot, start.road);
    }
    if (lost == 0) return;
    std::vector<std::vector<TurnPlan>> turns;
    do {
        turns.clear();
        for (const JunctionPlan& junction : plan.junctions) turns.push_back(bus_turns_at(plan, junction, roles));
    } while (drop_unjoined(plan, turns));

    std::map<Arm, double> setbacks;
    for (size_t i = 0; i < turns.size(); ++i) {
        for (const TurnPlan& turn : turns[i]) {
            const std::optional<std::map<Arm, double>> room = room_for_turn(plan, plan.junctions[i], turn);
            for (const auto& [arm, setback] : *room) setbacks[arm] = std::max(setbacks[arm], setback);
            plan.junctions[i].turns.push_back(turn);
        }
    }
    for (const auto& [arm, setback] : setbacks) {
        plan[arm].bus_room = setback;
        plan[arm].stop = std::max(plan[arm].stop, plan[arm].mouth + setback);
    }
    for (uint32_t id = 0; id < 2 * plan.roads.size(); ++id) {
        Road& road = plan.roads[id / 2];
        if (!road.has_bus_lane[id % 2]) continue;
        road.laybys.push_back({kerb_side(plan, {id / 2, id % 2}), road.ends[0].mouth,
                               road.length() - road.ends[1].mouth, bus_lane_width});
        --lost;
    }
    count_skipped(map, "bus lane that is short, off the ground or without room", lost);
}

}  // namespace borough::bake
