#include "content/bake/geometry/curves.hpp"
#include "content/bake/geometry/grid.hpp"
#include "sim/map/queries.hpp"
#include "tests/content/bake/audit.hpp"

namespace borough::test {
namespace {

using namespace borough::bake;

constexpr double car_half_width = 0.9;
constexpr double tightest_allowed = 2.5;

void audit_lane(const Map& map, const Lane& lane, Faults& faults) {
    const std::span<const LanePoint> points = map.lane_points[lane.points];
    const Polyline course = course_of(map, lane);
    const Vec start = course.at(0);
    faults.expect(lane.turn != Turn::none || lane.length >= 5_m, "a lane cannot hold a car", start, points[0].level);
    faults.expect(tightest_radius(course.points()) >= tightest_allowed,
                  lane.turn == Turn::none ? "a lane is too tight" : "a turn is too tight", start, points[0].level);
    for (size_t i = 1; i < points.size(); ++i) {
        const Vec a = to_vec(points[i - 1].at);
        const Vec b = to_vec(points[i].at);
        const Level level = points[i - 1].level;
        faults.expect(wall_clearance(map, a, b, level, 1.3, true) >= 1.3, "a wall or a prop stands in a lane", a,
                      level);
        for (const double side : {-car_half_width, car_half_width}) {
            const Vec shift = left_of(unit(b - a)) * side;
            for (const Vec at : Polyline({a + shift, b + shift}).samples(6)) {
                const Surface surface = surface_at(map, to_point(at), level);
                faults.expect(
                    surface == Surface::carriageway || surface == Surface::crossing || surface == Surface::shared,
                    "a lane is off the road", at, level);
            }
        }
    }
    Level level = points[0].level;
    for (size_t i = 1; i < points.size(); ++i)
        level = level_after(map, mix(to_vec(points[i - 1].at), to_vec(points[i].at), -0.001),
                            mix(to_vec(points[i - 1].at), to_vec(points[i].at), 1.001), level);
    faults.expect(level == points.back().level, "a lane and the ramps disagree", start, points[0].level);
    for (const LaneLink& link : map.lane_links[lane.next]) {
        const Lane& next = map.lanes[link.lane];
        if (next.outside) continue;
        const Polyline onward = course_of(map, next);
        const Vec end = course.at(course.length());
        faults.expect(
            distance(end, onward.at(0)) < 0.05 && map.lane_points[next.points][0].level == points.back().level,
            "a lane does not meet the next", end, level);
        faults.expect(dot(course.direction(course.length()), onward.direction(0)) > std::cos(30 * degree),
                      "a lane meets the next at an angle", end, level);
    }
}

bool leads_to(const Map& map, uint32_t from, uint32_t to) {
    const std::span<const LaneLink> next = map.lane_links[map.lanes[from].next];
    return std::any_of(next.begin(), next.end(), [&](const LaneLink& link) { return link.lane.value == to; });
}

// Lanes whose cars could touch follow one another, or leave one lane, or have a conflict.
void audit_overlaps(const Map& map, const std::vector<uint32_t>& before, const Segments& lines, Faults& faults) {
    for (uint32_t i = 0; i < map.lanes.size(); ++i) {
        const Lane& lane = map.lanes[i];
        if (lane.outside) continue;
        const std::span<const LanePoint> points = map.lane_points[lane.points];
        const std::span<const Conflict> conflicts = map.conflicts[lane.conflicts];
        for (size_t k = 1; k < points.size(); ++k) {
            const Vec a = to_vec(points[k - 1].at);
            const Vec b = to_vec(points[k].at);
            for (const Segment& near : lines.near(Bounds::of(a, b).grown(2.1), points[k - 1].level)) {
                const uint32_t other = near.owner;
                if (other >= i || leads_to(map, i, other) || leads_to(map, other, i) ||
                    segment_distance(a, b, near.from, near.to) > 2.1)
                    continue;
                const bool turns = lane.junction && lane.junction == map.lanes[other].junction;
                const bool known = std::any_of(conflicts.begin(), conflicts.end(),
                                               [&](const Conflict& c) { return c.other.value == other; });
                faults.expect(
                    known || (turns && before[i] == before[other]),
                    turns ? "a conflict is missing" : (lane.junction ? "a turn overlaps a lane" : "lanes overlap"), a,
                    points[k - 1].level);
            }
        }
    }
}

// Whether they are ever both anything but red.
bool lit_together(const Map& map, Index<Signal> a, Index<Signal> b) {
    for (Tick tick = 0; tick < 2 * to_double(map.signals[a].cycle); ++tick) {
        if (signal_state(map.signals[a], tick, 2).light != Light::red &&
            signal_state(map.signals[b], tick, 2).light != Light::red)
            return true;
    }
    return false;
}

void audit_conflicts(const Map& map, const std::vector<uint32_t>& before, uint32_t row, Faults& faults) {
    const Lane& lane = map.lanes[row];
    for (const Conflict& conflict : map.conflicts[lane.conflicts]) {
        const Lane& other = map.lanes[conflict.other];
        const Junction& junction = map.junctions[lane.junction];
        const std::span<const Conflict> theirs = map.conflicts[other.conflicts];
        const int yielding = before[row] == before[conflict.other.value] ? 0 : 1;
        const auto mirrors = [&](const Conflict& c) {
            return c.other.value == row && int{c.gives_way} + int{conflict.gives_way} == yielding &&
                   c.along == conflict.other_along;
        };
        faults.expect(std::count_if(theirs.begin(), theirs.end(), mirrors) == 1, "a conflict is one-sided",
                      to_vec(junction.at), junction.level);
        faults.expect(bool{lane.signal} == bool{other.signal}, "only some turns have lights", to_vec(junction.at),
                      junction.level);
        if (lane.signal && other.signal && lane.signal != other.signal && lane.turn == Turn::straight &&
            other.turn == Turn::straight)
            faults.expect(!lit_together(map, lane.signal, other.signal), "two streams that cross are green together",
                          to_vec(junction.at), junction.level);
    }
}

void audit_crossing(const Map& map, const Crossing& crossing, const Segments& lines, Faults& faults) {
    const Vec a = to_vec(crossing.from);
    const Vec b = to_vec(crossing.to);
    for (const Segment& near : lines.near(Bounds::of(a, b).grown(2), crossing.level)) {
        const Lane& lane = map.lanes[near.owner];
        const double gap = segment_distance(a, b, near.from, near.to);
        faults.expect(lane.turn != Turn::none || gap >= to_double(crossing.half_width),
                      "a crossing lies over a stop line or a lane", a, crossing.level);
        if (gap > 0 || lane.turn == Turn::none) continue;
        faults.expect(bool{lane.signal} == bool{crossing.signal}, "a crossing and a turn disagree on having lights", a,
                      crossing.level);
        if (lane.turn == Turn::straight && lane.signal && crossing.signal)
            faults.expect(!lit_together(map, lane.signal, crossing.signal),
                          "people and straight-on cars are green together", a, crossing.level);
    }
}

// Only a crossing leads people over a lane, on a shared street too.
void audit_walkway_against_lanes(const Map& map, const Walkway& way, const Segments& lines, Faults& faults) {
    const Vec a = to_vec(map.walk_nodes[way.from].at);
    const double reach = to_double(way.half_width) + 1.2;
    faults.expect(way.crossing || lines.clearance(a, to_vec(map.walk_nodes[way.to].at), way.level, reach) >= reach,
                  "a walkway is within reach of cars", a, way.level);
}

}  // namespace

void audit_roads(const Map& map, Faults& faults) {
    std::vector<uint32_t> before(map.lanes.size());
    for (uint32_t i = 0; i < map.lanes.size(); ++i) {
        for (const LaneLink& link : map.lane_links[map.lanes[i].next]) before[link.lane.value] = i;
    }
    Segments lines;
    for (uint32_t i = 0; i < map.lanes.size(); ++i) {
        if (map.lanes[i].outside) continue;
        const std::span<const LanePoint> points = map.lane_points[map.lanes[i].points];
        for (size_t k = 1; k < points.size(); ++k)
            lines.add(to_vec(points[k - 1].at), to_vec(points[k].at), points[k - 1].level, i);
        audit_lane(map, map.lanes[i], faults);
        audit_conflicts(map, before, i, faults);
    }
    audit_overlaps(map, before, lines, faults);
    for (const Crossing& crossing : map.crossings) audit_crossing(map, crossing, lines, faults);
    for (const Walkway& way : map.walkways) audit_walkway_against_lanes(map, way, lines, faults);
}

}  // namespace borough::test
