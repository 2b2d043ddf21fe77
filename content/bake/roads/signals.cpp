// Fixed-time plans. Arms that face each other share a phase, and people cross while only turning cars pass them.

#include "content/bake/roads/lanes.hpp"

namespace borough::bake {
namespace {

constexpr double common_cycle = 42;
constexpr double amber_time = 3;
constexpr double shortest_walk = 6;  // seconds of green for people
constexpr double early_walk = 4;
constexpr double shortest_green = 8;
constexpr double crossing_pace = 1.3;

struct Phase {
    std::vector<const LaidTurn*> turns;
    std::vector<uint32_t> crossings;
    // Crossings that no phase leaves free come first in one, and the arms that lead over them start late.
    std::vector<uint32_t> early_crossings;
    std::map<Arm, double> late_starts;
    double green = 0;
    double wanted_green = 0;  // by its cars
    double least_green = 0;
    double clearing = 0;  // all red, after the amber
};

bool has_cars(const Phase& phase) { return !phase.turns.empty(); }

class SignalPlanner {
public:
    SignalPlanner(const RoadPlan& plan, const LaidJunction& junction, const std::vector<double>& flows, MapData& map)
        : plan_(plan), junction_(junction), flows_(flows), map_(map) {}

    void plan(const Segments& crossings) {
        for (const Arm arm : junction_.plan->arms) add_arm(arm);
        std::set<uint32_t> crossed;
        for (const LaidTurn& turn : junction_.turns) {
            for (const Segment& crossing : crossings.near(Bounds::of(turn.course.points()), junction_.plan->level)) {
                if (passes(turn, crossing.owner) && !map_.crossings[crossing.owner].signal)
                    crossed.insert(crossing.owner);
            }
        }
        for (const uint32_t crossing : crossed) add_crossing(crossing);
        if (phases_.size() < 2) return;  // nobody would wait for anybody
        double cycle = 0;
        for (Phase& phase : phases_) cycle += time(phase);
        cycle = fit_common_cycle(cycle);
        double start = 0;
        for (const Phase& phase : phases_) {
            write(phase, std::fmod(start, cycle), cycle);
            start += phase.green + amber_time + phase.clearing;
        }
    }

private:
    // Only lights with the same cycle can be kept in step. Cars' phases share the difference, as far as people allow.
    double fit_common_cycle(double cycle) {
        while (cycle != common_cycle) {
            const double step = cycle < common_cycle ? 1 : -1;
            const auto need = [&](const Phase& phase) {
                const bool can_change = has_cars(phase) && phase.green + step >= phase.least_green;
                return can_change ? step * phase.wanted_green / phase.green : -HUGE_VAL;
            };
            Phase& phase =
                *std::max_element(phases_.begin(), phases_.end(), [&](auto& a, auto& b) { return need(a) < need(b); });
            if (need(phase) == -HUGE_VAL) break;
            phase.green += step;
            cycle += step;
        }
        return cycle;
    }

    // How far along the turn it passes over the crossing.
    std::optional<double> passes(const LaidTurn& turn, uint32_t index) const {
        const Vec a = to_vec(map_.crossings[index].from);
        const Vec b = to_vec(map_.crossings[index].to);
        const Line& line = turn.course.points();
        for (size_t i = 1; i < line.size(); ++i) {
            if (const auto share = crossing_share(a, b, line[i - 1], line[i]))
                return turn.course.project(mix(a, b, *share)).along;
        }
        return std::nullopt;
    }

    bool compatible(const LaidTurn& a, const LaidTurn& b) const {
        const std::span<const Conflict> conflicts =
            std::as_const(map_).conflicts[std::as_const(map_).lanes[a.lane].conflicts];
        if (std::none_of(conflicts.begin(), conflicts.end(), [&](const Conflict& c) { return c.other == b.lane; }))
            return true;
        const bool opposed = dot(a.course.direction(0), b.course.direction(0)) < -0.7;
        return opposed && (a.plan->kind != Turn::straight || b.plan->kind != Turn::straight);
    }

    void add_arm(Arm arm) {
        std::vector<const LaidTurn*> turns;
        for (const LaidTurn& turn : junction_.turns) {
            if (turn.plan->from == arm) turns.push_back(&turn);
        }
        if (turns.empty()) return;
        auto phase = std::find_if(phases_.begin(), phases_.end(), [&](const Phase& other) {
            return std::all_of(other.turns.begin(), other.turns.end(), [&](const LaidTurn* theirs) {
                return std::all_of(turns.begin(), turns.end(),
                                   [&](const LaidTurn* mine) { return compatible(*mine, *theirs); });
            });
        });
        if (phase == phases_.end()) phase = phases_.insert(phase, Phase{});
        phase->turns.insert(phase->turns.end(), turns.begin(), turns.end());
    }

    // Cars may turn over a crossing on their way out. They may not go straight over it, or set off over it.
    bool bars(const LaidTurn& turn, uint32_t crossing) const {
        const std::optional<double> along = passes(turn, crossing);
        return along && (turn.plan->kind == Turn::straight || *along < turn.course.length() / 2 ||
                         junction_.plan->arms.size() == 2);
    }

    // In the phase where it holds up the least traffic.
    void add_crossing(uint32_t crossing) {
        const auto cost = [&](const Phase& phase) {
            std::pair<int, int> barring_and_passing;
            for (const LaidTurn* turn : phase.turns) {
                const int rank = static_cast<int>(plan_.roads[turn->plan->from.road].street.rank);
                const int weight = phase.late_starts.contains(turn->plan->from) ? 1 : 10 * (1 + rank);
                barring_and_passing.first += bars(*turn, crossing) ? weight : 0;
                barring_and_passing.second += passes(*turn, crossing) ? 1 : 0;
            }
            return barring_and_passing;
        };
        Phase& best = *std::min_element(phases_.begin(), phases_.end(),
                                        [&](const Phase& a, const Phase& b) { return cost(a) < cost(b); });
        if (cost(best).first == 0) return best.crossings.push_back(crossing);
        if (phases_.size() == 1) return phases_.push_back({.crossings = {crossing}});
        best.early_crossings.push_back(crossing);
        for (const LaidTurn* turn : best.turns) {
            if (!bars(*turn, crossing)) continue;
            double& late = best.late_starts[turn->plan->from];
            late = std::max(late, early_walk + time_to_cross(crossing));
        }
    }

    double time_to_cross(uint32_t crossing) const {
        return std::ceil(to_double(distance(map_.crossings[crossing].from, map_.crossings[crossing].to)) /
                         crossing_pace) +
               1;
    }

    // The flow on each lane of its busiest arm.
    double load_of(const Phase& phase) const {
        std::map<Arm, double> loads;
        double most = has_cars(phase) ? 1 : 0;
        for (const LaidTurn* turn : phase.turns) {
            const Arm arm = turn->plan->from;
            most = std::max(most, loads[arm] += flows_[turn->lane.value] / plan_.roads[arm.road].lanes_to(arm.end));
        }
        return most;
    }

    // Sets its times, and returns their sum.
    double time(Phase& phase) const {
        double all_loads = 0;
        for (const Phase& other : phases_) all_loads += load_of(other);
        if (has_cars(phase)) phase.green = std::max(std::round(6 + 26 * load_of(phase) / all_loads), shortest_green);
        for (const LaidTurn* turn : phase.turns)
            phase.clearing = std::clamp(std::round(turn->course.length() / 14), std::max(phase.clearing, 1.0), 5.0);
        phase.wanted_green = phase.green;
        phase.least_green = std::min(phase.green, shortest_green);
        for (const auto& [arm, late] : phase.late_starts) {
            phase.least_green = std::max(phase.least_green, late + shortest_green);
            phase.wanted_green = std::max(phase.wanted_green, late + phase.green);
        }
        for (const uint32_t crossing : phase.crossings)
            phase.least_green =
                std::max(phase.least_green, shortest_walk + time_to_cross(crossing) - amber_time - phase.clearing);
        phase.green = std::max(phase.green, phase.least_green);
        phase.green =
            std::min(std::ceil(phase.green), std::floor(590.0 / count_of(phases_)) - amber_time - phase.clearing);
        return phase.green + amber_time + phase.clearing;
    }

    void write(const Phase& phase, double start, double cycle) {
        const auto add = [&](Vec at, double late, double until, double amber) {
            map_.signals.push_back({to_point(at), junction_.plan->level, to_fixed<Seconds>(cycle),
                                    to_fixed<Seconds>(std::fmod(start + late, cycle)),
                                    to_fixed<Seconds>(std::max(until - late, 1.0)), to_fixed<Seconds>(amber)});
            return Index<Signal>::at(map_.signals.size() - 1);
        };
        std::map<Arm, Index<Signal>> lights;
        for (const LaidTurn* turn : phase.turns) {
            Index<Signal>& light = lights[turn->plan->from];
            const auto held = phase.late_starts.find(turn->plan->from);
            const double late = held == phase.late_starts.end() ? 0 : std::min(held->second, phase.green - 1);
            if (!light) light = add(turn->course.at(0), late, phase.green, amber_time);
            map_.lanes[turn->lane.value].signal = light;
        }
        for (const uint32_t index : phase.crossings) {
            const double walk = phase.green + amber_time + phase.clearing - time_to_cross(index);
            map_.crossings[index].signal = add(to_vec(map_.crossings[index].from), 0, walk, 0);
        }
        for (const uint32_t index : phase.early_crossings)
            map_.crossings[index].signal = add(to_vec(map_.crossings[index].from), 0, early_walk, 0);
    }

    const RoadPlan& plan_;
    const LaidJunction& junction_;
    const std::vector<double>& flows_;
    MapData& map_;
    std::vector<Phase> phases_;
};

}  // namespace

void plan_signals(const RoadPlan& plan, const std::vector<LaidJunction>& junctions, MapData& map) {
    Segments crossings;
    for (uint32_t i = 0; i < map.crossings.size(); ++i)
        crossings.add(to_vec(map.crossings[i].from), to_vec(map.crossings[i].to), map.crossings[i].level, i);
    const std::vector<double> flows = guess_flows(junctions, map);
    std::vector<size_t> junction_of_signal;
    for (size_t i = 0; i < junctions.size(); ++i) {
        if (junctions[i].plan->signalled) SignalPlanner(plan, junctions[i], flows, map).plan(crossings);
        junction_of_signal.resize(map.signals.size(), i);
    }
    const std::vector<int> shifts = green_wave_shifts(map);
    for (size_t i = 0; i < map.signals.size(); ++i) {
        Signal& signal = map.signals[i];
        signal.green_from.raw =
            (signal.green_from + Seconds::whole(shifts[junction_of_signal[i]])).raw % signal.cycle.raw;
    }
}

}  // namespace borough::bake
