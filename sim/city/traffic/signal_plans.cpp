#include "sim/city/traffic/signal_plans.hpp"

namespace borough {
namespace {

constexpr uint32_t max_signals_at_junction = 64;
constexpr int32_t min_green_for_cars = 5;
constexpr int32_t min_green_for_people = 4;
constexpr Speed design_walking_speed = 1.3_mps;

int32_t seconds_rounded_up(Seconds time) {
    return static_cast<int32_t>((int64_t{time.raw} + fixed_one - 1) / fixed_one);
}

Rows<SignalPlan> plans_in_seconds(const Map& map) {
    Rows<SignalPlan> plans;
    for (const Signal& signal : map.signals) {
        const int32_t green = seconds_rounded_up(signal.green);
        plans.push_back({seconds_rounded_up(signal.cycle), seconds_rounded_up(signal.green_from), green,
                         seconds_rounded_up(signal.amber), std::min(green, min_green_for_cars)});
    }
    for (const Crossing& crossing : map.crossings) {
        if (!crossing.signal) continue;
        SignalPlan& plan = plans.at(crossing.signal.value);
        plan.walking_time = seconds_rounded_up(distance(crossing.from, crossing.to) / design_walking_speed) + 1;
        plan.min_green = std::min(plan.green, min_green_for_people);
    }
    return plans;
}

// Baking writes a junction's signals in a row, and one for cars comes first. None if the map is not made so.
std::vector<Slice<Signal>> signals_by_junction(const Map& map) {
    std::vector<Index<Junction>> junction_of(map.signals.size());
    for (const Lane& lane : map.lanes) {
        if (!lane.signal) continue;
        Index<Junction>& junction = junction_of[lane.signal.value];
        if (junction && junction != lane.junction) return {};
        junction = lane.junction;
    }
    std::vector<Slice<Signal>> runs;
    std::vector<bool> has_run(map.junctions.size());
    for (uint32_t signal = 0; signal < junction_of.size(); ++signal) {
        const Index<Junction> junction = junction_of[signal];
        if (junction && (runs.empty() || junction != junction_of[runs.back().first])) {
            if (has_run[junction.value]) return {};
            has_run[junction.value] = true;
            runs.push_back({signal, 0});
        }
        if (!runs.empty()) ++runs.back().count;
    }
    return runs;
}

bool can_be_actuated(std::span<const Signal> signals) {
    const auto is_regular = [&](const Signal& signal) {
        const int32_t all_times = signal.cycle.raw | signal.green_from.raw | signal.green.raw | signal.amber.raw;
        return all_times % fixed_one == 0 && signal.green > 0_s && signal.cycle == signals[0].cycle;
    };
    return signals.size() <= max_signals_at_junction && std::ranges::all_of(signals, is_regular);
}

// From the end of one's green to the next start of the other's. Negative if that starts during the green.
int32_t planned_intergreen(const SignalPlan& from, const SignalPlan& to) {
    return static_cast<int32_t>(to.green_from - from.latest_green(to.green_from).until);
}

bool are_rivals(const SignalPlan& a, const SignalPlan& b) {
    return planned_intergreen(a, b) >= a.amber && planned_intergreen(b, a) >= b.amber;
}

// The plan's own intergreen is longer than need be where other phases come between. Whichever phase is next, a
// signal needs the time that the plan gives it before its nearest rival, and people need the time to cross.
int32_t clearance_of(const SignalPlan& plan, std::span<const SignalPlan> at_junction) {
    int32_t nearest = plan.cycle;
    for (const SignalPlan& other : at_junction) {
        if (are_rivals(plan, other)) nearest = std::min(nearest, planned_intergreen(plan, other));
    }
    return std::max(nearest, plan.walking_time);
}

void list_rivals(Slice<Signal> junction, Rows<SignalPlan>& all, Rows<RivalSignal>& rivals) {
    const std::span<SignalPlan> plans = std::span(all).subspan(junction.first, junction.count);
    std::array<int32_t, max_signals_at_junction> clearances{};
    for (uint32_t i = 0; i < plans.size(); ++i) clearances[i] = clearance_of(plans[i], plans);
    const auto intergreen = [&](uint32_t from, uint32_t to) {
        return std::min(clearances[from], planned_intergreen(plans[from], plans[to]));
    };
    for (uint32_t i = 0; i < plans.size(); ++i) {
        const auto first = static_cast<uint32_t>(rivals.size());
        for (uint32_t k = 0; k < plans.size(); ++k) {
            if (are_rivals(plans[i], plans[k]))
                rivals.push_back({junction.first + k, intergreen(i, k), intergreen(k, i)});
        }
        plans[i].rivals = {first, static_cast<uint32_t>(rivals.size()) - first};
    }
}

// The turns that leave one lane share a line.
Rows<StopLine> stop_lines_of(const Map& map) {
    Rows<StopLine> lines;
    for (const Lane& lane : map.lanes) {
        const Index<Signal> signal = map.lanes[map.lane_links[lane.next.first].lane].signal;
        if (!signal) continue;
        const std::span<const LanePoint> end = map.lane_points[lane.points].last(2);
        const Offset last_stretch = end[1].at - end[0].at;
        lines.push_back({end[1].at, direction_of(last_stretch, length(last_stretch)), end[0].level, signal});
    }
    return lines;
}

}  // namespace

SignalPlans::SignalPlans(const World& world)
    : plans(plans_in_seconds(world.map())),
      junctions(signals_by_junction(world.map())),
      stop_lines(stop_lines_of(world.map())) {
    constexpr int cells_of_64_m = 6;
    const Map& map = world.map();
    std::erase_if(junctions, [&](Slice<Signal> junction) { return !can_be_actuated(map.signals[junction]); });
    for (const Slice<Signal> junction : junctions) list_rivals(junction, plans, rivals);

    std::vector<Box> boxes;
    for (const StopLine& line : stop_lines) boxes.push_back({line.at, line.at});
    stop_line_index = BoxIndex(boxes, cells_of_64_m);
    for (const Walkway& way : map.walkways)
        signal_of_walkway.push_back(way.crossing ? map.crossings[way.crossing].signal : Index<Signal>{});
}

}  // namespace borough
