// Every crossing lies within a junction, so cars that wait do so clear of it.

#include "content/bake/walks/walk_net.hpp"

namespace borough::bake {
namespace {

constexpr double crossing_half_width = 1.5;
constexpr double stop_line_gap = 1;    // before a crossing
constexpr double waiting_depth = 1.3;  // behind the kerb
constexpr double refuge_half_width = 1.4;
constexpr double widest_refuge = 50;

struct CrossingEnd {
    Vec kerb;
    Vec waiting;
};

class CrossingPlacer {
public:
    CrossingPlacer(RoadPlan& plan, WalkNet& net) : plan_(plan), net_(net), roads_(index_roads(plan)) {}

    void place_at(uint32_t index) {
        const JunctionPlan& junction = plan_.junctions[index];
        const auto is_street = [&](Arm arm) { return !plan_.roads[arm.road].shared(); };
        const bool marked =
            junction.signalled || std::any_of(junction.nodes.begin(), junction.nodes.end(),
                                              [&](uint32_t node) { return plan_.nodes[node].crossing; });
        const bool corner = std::count_if(junction.arms.begin(), junction.arms.end(), is_street) > 2;
        std::set<uint32_t> crossed_nodes;
        for (const Arm arm : junction.arms) {
            const Road& road = plan_.roads[arm.road];
            const size_t ways = plan_.nodes[plan_[arm].node].arms.size();
            if (road.street.roundabout || road.street.cars_only || junction.arms.size() < 2) continue;
            if (ways == 2 && junction.inner_roads.empty()) {
                const bool wanted = marked && !crossed_nodes.contains(plan_[arm].node);
                if (wanted && (place(index, arm, 0) || place(index, arm, plan_[arm].mouth + 1)))
                    crossed_nodes.insert(plan_[arm].node);
            } else if (marked || corner || road.shared()) {
                for (const double setback : {1.0, -0.5, -2.0, 3.0, 6.0}) {
                    if (place(index, arm, plan_[arm].mouth + plan_[arm].bus_room + setback)) break;
                }
            }
        }
    }

    // Leads people over a median, from one carriageway's crossing to the other's.
    void join_refuges() {
        for (const uint32_t refuge : refuges_) {
            if (!net_.points[refuge].pinned && net_.points[refuge].links.empty()) continue;
            const auto is_other = [&](uint32_t i) {
                return i != refuge && refuges_.contains(i) && net_.points[i].pinned;
            };
            const uint32_t other =
                net_.nearest(net_.points[refuge].at, net_.points[refuge].level, widest_refuge, is_other);
            if (other != nothing) net_.link_if_useful(refuge, other);
        }
    }

private:
    // Where people wait at one end of a crossing: on a walkway, or else in a median that has none.
    uint32_t landing(const Road& road, Vec at, Vec outward, Level level) {
        const double reach = 3 + std::max(road.walk_width(1), road.walk_width(-1)) / 2;
        uint32_t point = net_.attach(at, level, reach, 0.6);
        const int offside = plan_.drive_on == Side::right ? 1 : -1;
        if (road.street.lanes_backward > 0 || road.walk_width(offside) > 0) return point;
        if (cross(road.course.direction(road.course.project(at).along), outward) * offside < 0) return point;
        if (point == nothing) {
            const double room = net_.clearance(at, at, level, 1.5);
            const bool faces_road = net_.ground.kerbs.clearance(at, at + outward * widest_refuge, level, 0.1) < 0.1;
            if (!faces_road || room < 0.6 || !net_.standable(at, level)) return nothing;
            point = net_.add({at, room, level});
        }
        refuges_.insert(point);
        return point;
    }

    // Goes on over a strip that is too narrow to wait on.
    std::optional<CrossingEnd> find_end(Vec from, Vec outward, Level level) const {
        constexpr double step = 0.25;
        Vec kerb = from;
        for (int i = 1; i * step < 22; ++i) {
            const Vec at = from + outward * (i * step);
            if (net_.ground.driven.contains(at, level)) {
                kerb = at;
                continue;
            }
            const double depth = net_.ground.kerbs.clearance(at, level, refuge_half_width);
            if (depth < refuge_half_width) continue;
            const std::optional<SegmentHit> edge = net_.ground.kerbs.nearest(kerb + outward * (step / 2), level, step);
            return CrossingEnd{edge ? kerb + outward * dot(edge->at - kerb, outward) : kerb,
                               at - outward * (refuge_half_width - waiting_depth)};
        }
        return std::nullopt;
    }

    // Where the stop lines must be for a crossing from a to b. Nothing if it would lie over a lane.
    std::optional<std::map<Arm, double>> stop_lines(uint32_t junction, Vec a, Vec b, Level level) const {
        std::map<Arm, double> stops;
        const Bounds box = Bounds::of(a, b).grown(16);
        for (const Segment& segment : roads_.near(box, level)) {
            const Road& road = plan_.roads[segment.owner];
            if (road.inner || road.closed) continue;
            for (const double along : places_too_near(road, clipped({segment.from, segment.to}, box), a, b)) {
                const bool loop = road.ends[0].junction == road.ends[1].junction;
                const Arm arm{segment.owner,
                              (loop ? along < road.length() / 2 : road.ends[0].junction == junction) ? 0U : 1U};
                double& stop = stops.emplace(arm, plan_[arm].stop).first->second;
                stop = std::max(stop, road.from_end(arm.end, along) + 0.5);
                if (plan_[arm].junction != junction || stop > plan_[arm].mouth + 14 ||
                    road.level_at(road.from_end(arm.end, stop + 0.5)) != level)
                    return std::nullopt;
            }
        }
        const auto stop_at = [&](Arm arm) { return stops.contains(arm) ? stops.at(arm) : plan_[arm].stop; };
        for (const auto& [arm, stop] : stops) {
            if (!plan_.roads[arm.road].holds_a_car(stop_at({arm.road, 0}), stop_at({arm.road, 1}))) return std::nullopt;
        }
        return stops;
    }

    // How far along some stretches of a road its lanes are within reach of a crossing from a to b.
    static std::vector<double> places_too_near(const Road& road, const std::vector<Line>& stretches, Vec a, Vec b) {
        std::vector<double> places;
        for (const Line& stretch : stretches) {
            const double middle = road.course.project(mix(stretch.front(), stretch.back(), 0.5)).along;
            const double half = length(stretch) / 2;
            // The lanes of a road that was lengthened go on beyond its course.
            double first = road.ends[0].stop - 0.5;
            double last = road.length() - road.ends[1].stop + 0.5;
            if (middle - half > 0.01) first = std::max(first, middle - half);
            if (middle + half < road.length() - 0.01) last = std::min(last, middle + half);
            const double reach = road.half_width() - 0.7;
            for (int i = 0; first + i * 0.5 <= last; ++i) {
                const double along = first + i * 0.5;
                if (segment_distance(road.course.beside(along, reach), road.course.beside(along, -reach), a, b) <
                    crossing_half_width + stop_line_gap)
                    places.push_back(along);
            }
        }
        return places;
    }

    bool place(uint32_t junction, Arm arm, double distance) {
        const Level level = plan_.junctions[junction].level;
        const LinePose pose = plan_.leaving(arm, distance);
        if (!net_.ground.driven.contains(pose.at, level)) return false;
        const auto left = find_end(pose.at, left_of(pose.direction), level);
        const auto right = find_end(pose.at, -left_of(pose.direction), level);
        if (!left || !right || placed_.clearance(left->kerb, right->kerb, level, 3) < 3) return false;
        const uint32_t from = landing(plan_.roads[arm.road], left->waiting, left_of(pose.direction), level);
        const uint32_t to = landing(plan_.roads[arm.road], right->waiting, -left_of(pose.direction), level);
        if (from == nothing || to == nothing || from == to) return false;

        const Vec a = net_.points[from].at;
        const Vec b = net_.points[to].at;
        const Vec first = nearest_on_segment(left->kerb, a, b);
        const Vec last = nearest_on_segment(right->kerb, a, b);
        const double room = net_.ground.ramp_lines.clearance(
            a, b, level, net_.obstacles.walls.clearance(a, b, level, crossing_half_width));
        const auto stops = stop_lines(junction, first, last, level);
        if (room < 0.5 || !stops) return false;
        for (const auto& [stopped, stop] : *stops) plan_[stopped].stop = stop;
        placed_.add(first, last, level);
        net_.add_span(
            {from, to, room, Crossing{to_point(first), to_point(last), to_fixed(crossing_half_width), level}});
        return true;
    }

    RoadPlan& plan_;
    WalkNet& net_;
    Segments roads_;
    Segments placed_;
    std::set<uint32_t> refuges_;
};

}  // namespace

void add_crossings(RoadPlan& plan, WalkNet& net) {
    CrossingPlacer placer(plan, net);
    for (uint32_t i = 0; i < plan.junctions.size(); ++i) placer.place_at(i);
    placer.join_refuges();
}

}  // namespace borough::bake
