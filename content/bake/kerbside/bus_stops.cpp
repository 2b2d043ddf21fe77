#include "content/bake/kerbside/kerbside.hpp"

namespace borough::bake {
namespace {

constexpr double stop_reach = 30;
constexpr double bus_half_length = 6;
constexpr double one_stop_within = 12;

class StopPlacer {
public:
    StopPlacer(const Ground& ground, const Obstacles& obstacles, MapData& map)
        : ground_(ground),
          obstacles_(obstacles),
          map_(map),
          lanes_(index_street_lanes(map)),
          kerbward_(map.facts.drive_on == Side::left ? 1 : -1) {}

    // `travel` is roughly the way that the buses go there.
    Index<BusStop> place(const StopPlace& stop, Vec travel, Level level) {
        std::multimap<double, BusStop> options;
        for (const Segment& segment : lanes_.near(Bounds::around(stop.at, stop_reach), level)) {
            const Lane& lane = map_.lanes[segment.owner];
            if ((kerbward_ > 0 ? lane.left : lane.right) || to_double(lane.length) < 2 * bus_half_length + 3) continue;
            const Polyline course = course_of(map_, lane);
            const double along =
                std::clamp(course.project(stop.at).along, bus_half_length + 1, course.length() - bus_half_length - 2);
            const LinePose halt{course.at(along), course.direction(along)};
            const bool is_on_its_side = kerbward_ * cross(halt.direction, stop.at - halt.at) > -bus_lane_width;
            const double cost =
                distance(halt.at, stop.at) + (is_on_its_side ? 0 : 8) + 1.5 * (1 - dot(halt.direction, travel));
            const std::optional<Vec> waiting = waiting_place(halt, level);
            if (waiting && distance(halt.at, stop.at) < stop_reach)
                options.emplace(
                    cost, BusStop{Name::of(stop.name), to_point(*waiting), level, {segment.owner}, to_fixed(along)});
        }
        if (options.empty()) return {};
        const BusStop& best = options.begin()->second;
        for (auto [same, end] = by_lane_.equal_range(best.lane); same != end; ++same) {
            if (to_double(abs(map_.bus_stops[same->second].along - best.along)) < one_stop_within) return same->second;
        }
        map_.bus_stops.push_back(best);
        return by_lane_.emplace(best.lane, Index<BusStop>::at(map_.bus_stops.size() - 1))->second;
    }

private:
    std::optional<Vec> waiting_place(const LinePose& halt, Level level) const {
        constexpr double behind_kerb = 0.9;
        const Vec outward = left_of(halt.direction) * kerbward_;
        for (int step = 4; step < 32; ++step) {
            if (ground_.driven.contains(halt.at + outward * (step * 0.25), level)) continue;
            const Vec at = halt.at + outward * (step * 0.25 + behind_kerb);
            const bool is_paved = ground_.pavement.contains(at, level) || ground_.shared.contains(at, level);
            if (!is_paved || ground_.driven.contains(at, level) || obstacles_.blocked.contains(at, level)) break;
            return at;
        }
        return std::nullopt;
    }

    const Ground& ground_;
    const Obstacles& obstacles_;
    MapData& map_;
    Segments lanes_;
    double kerbward_;
    std::multimap<Index<Lane>, Index<BusStop>> by_lane_;
};

}  // namespace

Status lay_bus_lines(const Layout& layout, const Ground& ground, const Obstacles& obstacles, MapData& map) {
    if (layout.lines.empty()) return {};
    StopPlacer placer(ground, obstacles, map);
    for (const TransitLine& line : layout.lines) {
        std::vector<BusCall> calls;
        for (size_t i = 0; i < line.stops.size(); ++i) {
            const Vec travel =
                unit(line.stops[std::min(i + 1, line.stops.size() - 1)].at - line.stops[std::max<size_t>(i, 1) - 1].at);
            const Index<BusStop> stop = placer.place(line.stops[i], travel, line.level);
            if (!stop && !line.yields)
                return Error{"stop " + std::to_string(i + 1) + " of the line " + in_quotes(line.name) +
                             " needs a street within 30 m, with a pavement and 15 m between junctions"};
            count_skipped(map, "call at a bus stop that is by no street", stop ? 0 : 1);
            if (stop && (calls.empty() || calls.back().stop != stop)) calls.push_back({stop});
        }
        if (calls.size() < 2 && !line.yields)
            return Error{"the stops of the line " + in_quotes(line.name) + " are all at one place"};
        if (calls.size() < 2) {
            count_skipped(map, "bus line with under two stops on the map");
            continue;
        }
        map.bus_lines.push_back({Name::of(line.name),
                                 {count_of(map.bus_calls), count_of(calls)},
                                 static_cast<uint16_t>(line.buses),
                                 Name::of(line.prefab)});
        map.bus_calls.insert(map.bus_calls.end(), calls.begin(), calls.end());
    }
    return {};
}

}  // namespace borough::bake
