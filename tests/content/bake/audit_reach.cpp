// Whether the streets that went in can be driven.

#include "content/bake/geometry/grid.hpp"
#include "tests/content/bake/audit.hpp"
#include "tests/content/bake/road_shapes.hpp"

namespace borough::test {
namespace {

using namespace borough::bake;

constexpr double lane_reach = 7;

// The lane that is nearest to the place, of those that run that way there.
Index<Lane> lane_running(const Map& map, Vec at, Vec way) {
    Index<Lane> best;
    double least = lane_reach;
    for (uint32_t i = 0; i < map.lanes.size(); ++i) {
        const Polyline course = course_of(map, map.lanes[i]);
        const Projection foot = course.project(at);
        if (map.lanes[i].outside || foot.gap >= least || dot(course.direction(foot.along), way) < 0.9) continue;
        least = foot.gap;
        best = {i};
    }
    return best;
}

std::vector<bool> lanes_reached(const Map& map, Index<Lane> start, bool may_turn_round) {
    const auto turns_back = [](const Lane& turn) { return turn.turn == Turn::back; };
    std::vector<bool> reached(map.lanes.size());
    for (std::vector<Index<Lane>> waiting{start}; !waiting.empty();) {
        const Index<Lane> index = waiting.back();
        waiting.pop_back();
        if (!index || reached[index.value]) continue;
        const Lane& lane = map.lanes[index];
        const bool is_loop =
            lane.turn == Turn::back && std::ranges::all_of(map.lanes[map.junctions[lane.junction].turns], turns_back);
        if (lane.outside || (is_loop && !may_turn_round)) continue;
        reached[index.value] = true;
        waiting.insert(waiting.end(), {lane.left, lane.right});
        for (const LaneLink& link : map.lane_links[lane.next]) waiting.push_back(link.lane);
    }
    return reached;
}

}  // namespace

double covered_share(const Map& map, const Layout& layout, Rank least_rank) {
    Segments lanes;
    for (const Lane& lane : map.lanes) lanes.add(course_of(map, lane).points(), 0);
    double all = 0;
    double covered = 0;
    for (const Street& street : layout.streets) {
        if (street.rank < least_rank) continue;
        const Line points = Polyline(street.points).samples(5);
        for (size_t i = 1; i < points.size(); ++i) {
            const double step = distance(points[i - 1], points[i]);
            all += step;
            if (lanes.clearance(mix(points[i - 1], points[i], 0.5), 0, lane_reach) < lane_reach) covered += step;
        }
    }
    return all > 0 ? covered / all : 1;
}

void audit_arms(const Map& map, const RoadShape& shape, Faults& faults) {
    for (const RoadShape::Tip& from : shape.tips) {
        const std::vector<bool> reached = lanes_reached(map, lane_running(map, from.in, -from.outward), !shape.direct);
        for (const RoadShape::Tip& to : shape.tips) {
            const Index<Lane> goal = lane_running(map, to.out, to.outward);
            faults.expect(&from == &to || (goal && reached[goal.value]), "an arm cannot be reached from another",
                          to.out, 0);
        }
    }
    for (const Omission& omission : map.omissions)
        faults.expect(false, omission.reason.view(), to_vec(map.omission_points[omission.points][0].at), 0);
    for (const Lane& lane : map.lanes) {
        const Vec end = to_vec(map.lane_points[lane.points].back().at);
        const bool is_at_a_tip =
            std::ranges::any_of(shape.tips, [&](const RoadShape::Tip& tip) { return distance(tip.out, end) < 45; });
        faults.expect(is_at_a_tip || !map.lanes[map.lane_links[lane.next].back().lane].outside,
                      "cars leave the map at the junction", end, 0);
    }
}

}  // namespace borough::test
