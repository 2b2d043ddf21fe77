#include "sim/city/traffic/pursuit_way.hpp"

#include "sim/city/traffic/road_search.hpp"
#include "sim/mechanics/movement/walls.hpp"
#include "sim/mechanics/path_planner.hpp"

namespace borough {
namespace {

constexpr Metres longest_way = way_spacing * static_cast<int32_t>(way_points + 2);
constexpr Metres longest_dash = 45_m;
constexpr Metres round_a_wall = 150_m;
// For a car that changes lane, or joins one from the side.
constexpr Metres merging_run = 9_m;

using Corners = std::vector<Point>;

void store_way(Pursuer& pursuer, const Corners& corners) {
    pursuer.count = 0;
    Metres next;
    for (size_t i = 1; i < corners.size(); ++i) {
        const Metres size = distance(corners[i - 1], corners[i]);
        for (; next < size && pursuer.count < way_points; next += way_spacing)
            pursuer.way[pursuer.count++] = between(corners[i - 1], corners[i], next.raw, size.raw);
        next -= size;
    }
    if (!corners.empty() && pursuer.count < way_points) pursuer.way[pursuer.count++] = corners.back();
}

bool can_drive_straight(const Car& car, const Place& to, EntityId but_for, const Streets& streets) {
    const Metres radius = car.chassis.half_width + 0.2_m;
    if (level_after(streets.map, car.place.at, to.at, car.place.level) != to.level) return false;
    // The target may stand against a wall.
    const Point near = to.at - clamp_length(to.at - car.place.at, radius + 0.5_m);
    bool is_clear = way_is_clear(streets.map, car.place.at, near, car.place.level, radius) &&
                    !wall_between(streets.map, car.place.at, to.at, car.place.level);
    streets.standing.for_each(Box::spanning(car.place.at, near, radius), [&](const StandingBody& body) {
        const bool counts = body.slot != car.id.slot && streets.world.id_of(body.slot) != but_for;
        is_clear =
            is_clear && !(counts && body.is_in_the_way(streets.map, car.place.at, near, car.place.level, radius));
    });
    return is_clear;
}

struct GroundWay {
    Corners corners;  // none if there is no way
    bool is_whole = false;
    bool is_roomy = false;
};

GroundWay way_over_ground(const Car& car, const Place& to, Metres margin, const Streets& streets) {
    constexpr uint32_t most_cells = 3000;
    Body walker{.position = car.place.at, .level = car.place.level, .radius = car.chassis.half_width + margin};
    // Its own body would be a hole in the ground that it starts from.
    const StandingBodies none;
    const bool stands = is_at_rest(streets.bodies[&Body::velocity][car.id.slot]);
    const PathRequest request{
        .goal_level = to.level, .near_enough = 4_m, .max_cells = most_cells, .style = PathStyle::direct};
    const PathResult path = streets.world.cache<PathPlanner>()
                                .plan({streets.world, stands ? none : streets.standing, walker, to.at}, request)
                                .path;
    if (path.corners.empty() || (path.outcome != PathOutcome::found && path.outcome != PathOutcome::partial)) return {};
    GroundWay way{{car.place.at}, path.outcome == PathOutcome::found};
    for (const PathCorner& corner : path.corners) way.corners.push_back(corner.at);
    return way;
}

Metres length_of(const Corners& corners) {
    Metres total;
    for (size_t i = 1; i < corners.size(); ++i) total = min(total + distance(corners[i - 1], corners[i]), world_limit);
    return total;
}

// With room to steer, unless a tight way is far shorter.
GroundWay way_over_ground(const Car& car, const Place& to, const Streets& streets) {
    GroundWay tight = way_over_ground(car, to, 0.2_m, streets);
    if (!tight.is_whole) return tight;
    GroundWay roomy = way_over_ground(car, to, 0.9_m, streets);
    roomy.is_roomy = true;
    return roomy.is_whole && length_of(roomy.corners) < length_of(tight.corners) + 80_m ? roomy : tight;
}

bool is_open_between(const Map& map, const Place& from, const Place& to) {
    return !wall_between(map, from.at, to.at, from.level) && level_after(map, from.at, to.at, from.level) == to.level;
}

// A lane that runs the other way costs a turn, which is the dearer the faster the car is going.
std::vector<WayEnd> starts_for(const Car& car, const Streets& streets) {
    std::vector<WayEnd> starts;
    for (const LaneFoot& foot :
         nearest_of_each_lane(nearest_feet(streets.world, car.place, 7_m, LaneKinds::with_turns))) {
        const Ratio astray = 1_x - dot(direction_of(foot.place.facing), direction_of(car.place.facing));
        if (is_open_between(streets.map, car.place, foot.place))
            starts.push_back({foot, foot.gap * 2 + (20_m + car.speed * 2_s) * astray});
    }
    return starts;
}

std::vector<WayEnd> goals_for(const Place& target, const Streets& streets) {
    std::vector<WayEnd> goals;
    for (const LaneFoot& foot : nearest_of_each_lane(nearest_feet(streets.world, target, 9_m, LaneKinds::with_turns)))
        goals.push_back({foot, foot.gap * 3 + (is_open_between(streets.map, target, foot.place) ? 0_m : round_a_wall)});
    return goals;
}

Corners corners_of(const RoadWay& way, const Streets& streets) {
    const Map& map = streets.map;
    Corners corners;
    Metres total;
    const auto add = [&](Point at) {
        if (!corners.empty()) total += distance(corners.back(), at);
        corners.push_back(at);
    };
    for (size_t i = 0; i < way.joins.size() && total < longest_way; ++i) {
        const Lane& lane = map.lanes[way.joins[i].lane];
        const Metres last = i + 1 == way.joins.size() ? way.end_along : lane.length;
        Metres first = way.joins[i].along;
        if (i > 0 && !within(corners.back(), streets.guide.place_at(map, way.joins[i]).at, 1_m))
            first = min(first + merging_run, last);
        add(streets.guide.place_at(map, {way.joins[i].lane, first}).at);
        for (const LanePoint& point : map.lane_points[lane.points]) {
            if (point.along > first && point.along < last && total < longest_way) add(point.at);
        }
        if (total < longest_way) add(streets.guide.place_at(map, {way.joins[i].lane, last}).at);
    }
    return corners;
}

}  // namespace

void plan_way_to(Pursuer& pursuer, const Car& car, const Place& target, EntityId target_id, const Streets& streets) {
    constexpr RoadRules rules{.is_lawful = false, .most_lanes = 1500};
    if (within(car.place.at, target.at, longest_dash) && can_drive_straight(car, target, target_id, streets))
        return store_way(pursuer, {car.place.at, target.at});
    const std::vector<WayEnd> starts = starts_for(car, streets);
    const std::vector<WayEnd> goals = goals_for(target, streets);
    const RoadWay road = find_road_way(streets.map, starts, goals, rules);
    // Once no road leads much nearer, and from far off the road, it goes across country.
    const Metres away = gap_in_space(streets.map, car.place, target.at, target.level);
    const bool is_lost = starts.empty() || starts[0].foot.gap > 12_m || road.joins.empty();
    // Once it has left the road it keeps off it for longer, or it would swing between the two.
    const bool must_leave = is_lost || away < goals[0].foot.gap + (pursuer.is_off_road ? 40_m : 12_m);
    const bool may_leave = pursuer.is_off_road || (away < round_a_wall && road.length > away * 2 + 60_m);
    const GroundWay ground = must_leave || may_leave ? way_over_ground(car, target, streets) : GroundWay{};
    const Ratio slowness = pursuer.is_off_road ? 1_x : 1.8_x;
    const bool is_short_cut = ground.is_roomy && length_of(ground.corners) * slowness < road.length;
    pursuer.is_off_road = is_short_cut || (must_leave && !ground.corners.empty());
    store_way(pursuer, pursuer.is_off_road ? ground.corners : corners_of(road, streets));
}

void plan_way_to_road(Pursuer& pursuer, const Car& car, const Streets& streets) {
    const std::vector<WayEnd> starts = starts_for(car, streets);
    if (starts.empty() || starts[0].foot.gap > 8_m) {
        const std::vector<LaneFoot> feet = nearest_feet(streets.world, car.place, 0_m);
        return store_way(pursuer, feet.empty() ? Corners{} : way_over_ground(car, feet[0].place, streets).corners);
    }
    RoadWay way{.joins = {std::ranges::min(starts, {}, &WayEnd::penalty).foot.spot}};
    for (Index<Lane> next; way.joins.size() < 3; way.joins.push_back({next, 0_m})) {
        next = streets.map.lane_links[streets.map.lanes[way.joins.back().lane].next.first].lane;
        if (streets.map.lanes[next].outside) break;
    }
    way.end_along = streets.map.lanes[way.joins.back().lane].length;
    store_way(pursuer, corners_of(way, streets));
}

}  // namespace borough
