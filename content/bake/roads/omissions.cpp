// Nothing is dropped in silence: the map keeps the line of each street that it lacks, or that has no lanes.

#include "content/bake/ground/ground.hpp"
#include "content/bake/roads/lanes.hpp"

namespace borough::bake {
namespace {

void add_omission(std::string_view reason, int64_t way, const Line& line, MapData& map) {
    const Line points = simplified(line, 0.25);
    const Metres metres = to_fixed(std::min(length(line), 2 * max_coordinate));
    map.omissions.push_back({Name::of(reason), way, metres, {count_of(map.omission_points), count_of(points)}});
    for (const Vec p : points) map.omission_points.push_back({world_box.nearest(to_point(p))});
}

int lane_count(const Street& street) { return street.lanes_forward + street.lanes_backward; }

std::string_view why_no_lanes(const RoadPlan& plan, uint32_t index) {
    if (plan.roads[index].inner) return "lanes of a street in a junction that no turn takes";
    if (!plan.roads[index].closed) return "lanes of a street with no way in, or no way out";
    const bool is_dead_end = plan.is_dead_end({index, 0}) || plan.is_dead_end({index, 1});
    return is_dead_end && plan.roads[index].lane_room() < shortest_lane + 1 ? "lanes of a dead end with no room to turn"
                                                                            : "lanes of a street that overlaps another";
}

// A street within a junction needs no turn of its own, as long as some turn passes near.
bool is_passed(const Road& road, const std::vector<LaidTurn>& turns) {
    constexpr double reach = 7;
    return std::ranges::all_of(road.course.samples(reach), [&](Vec p) {
        return std::ranges::any_of(turns, [&](const LaidTurn& turn) { return turn.course.project(p).gap < reach; });
    });
}

}  // namespace

void list_omissions(const Layout& layout, const RoadPlan& plan, const std::vector<LaidJunction>& junctions,
                    std::vector<bool> has_lanes, MapData& map) {
    for (const LeftOut& each : layout.left_out) add_omission(each.reason, each.way, each.points, map);
    count_skipped(map, "stop or give-way sign with no junction ahead", plan.stray_signs);
    for (const LaidJunction& junction : junctions) {
        for (const uint32_t inner : junction.plan->inner_roads)
            has_lanes[inner] = is_passed(plan.roads[inner], junction.turns);
    }
    for (uint32_t i = 0; i < plan.roads.size(); ++i) {
        const Road& road = plan.roads[i];
        if (road.invented) continue;
        if (has_lanes[i] && lane_count(road.street) < lane_count(layout.streets[road.ends[0].source]))
            count_skipped(map, "spare lanes of a street with no room for them");
        if (has_lanes[i]) continue;
        count_skipped(map, why_no_lanes(plan, i));
        add_omission(why_no_lanes(plan, i), road.street.way, road.course.points(), map);
    }
}

}  // namespace borough::bake
