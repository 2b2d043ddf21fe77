#include "sim/city/places.hpp"

#include <map>
#include <queue>

#include "sim/city/traffic/road_guide.hpp"
#include "sim/map/elevation.hpp"
#include "sim/mechanics/movement/walls.hpp"

namespace borough {
namespace {

// The straight pieces of the streets' lanes.
struct StretchIndex {
    explicit StretchIndex(const World& world) {
        const Map& map = world.map();
        std::vector<Box> all;
        for (Index<Lane> lane{0}; map.lanes.has(lane); ++lane.value) {
            if (is_turn(map.lanes[lane]) || map.lanes[lane].outside) continue;
            const Slice<LanePoint> points = map.lanes[lane].points;
            for (uint32_t i = points.first; i + 1 < points.first + points.count; ++i) {
                all.push_back(Box::spanning(map.lane_points[i].at, map.lane_points[i + 1].at));
                stretches.emplace_back(lane, i);
            }
        }
        boxes = BoxIndex(all, 6);
    }

    std::vector<std::pair<Index<Lane>, uint32_t>> stretches;  // each with its first lane point
    BoxIndex boxes;
};

// In space. On a flat map a level counts as a storey.
Metres gap_in_space(const Map& map, const Place& from, Point at, Level level) {
    const Metres rise = map.has_height() ? elevation_at(map, at, level) - elevation_at(map, from.at, from.level)
                                         : 5_m * (level - from.level);
    return length(Offset{distance(from.at, at), rise});
}

struct LaneFoot {
    Metres gap;
    LaneSpot spot;
    Place place;
};

// The nearest first, and then those that are up to `slack` further.
std::vector<LaneFoot> nearest_feet(const World& world, const Place& from, Metres slack) {
    const Map& map = world.map();
    const StretchIndex& index = world.cache<StretchIndex>();
    std::vector<LaneFoot> feet;
    for (const Metres reach : {furthest_search / 16, furthest_search / 4, furthest_search}) {
        feet.clear();
        index.boxes.for_each(Box::around(from.at, reach + slack), [&](uint32_t item) {
            const auto [lane, point] = index.stretches[item];
            const LanePoint& start = map.lane_points[point];
            const Point end = map.lane_points[point + 1].at;
            const Point foot = nearest_on_segment(from.at, start.at, end);
            feet.push_back({gap_in_space(map, from, foot, start.level),
                            {lane, start.along + distance(start.at, foot)},
                            {foot, start.level, angle_of(end - start.at)}});
        });
        std::ranges::stable_sort(feet, {}, &LaneFoot::gap);
        if (feet.empty() || feet[0].gap > reach) continue;
        std::erase_if(feet, [limit = feet[0].gap + slack](const LaneFoot& foot) { return foot.gap > limit; });
        return feet;
    }
    return {};
}

// The first place off the carriageway to one side of a lane. Nothing if a wall comes first.
std::optional<Place> kerb_beside(const Map& map, const Place& on_lane, Direction side) {
    constexpr Metres step = 0.25_m;
    constexpr Metres widest_half_road = 8_m;
    for (Metres aside = step; aside <= widest_half_road; aside += step) {
        const Point at = world_box.nearest(on_lane.at + side * aside);
        const Surface surface = surface_at(map, at, on_lane.level);
        if (surface == Surface::carriageway || surface == Surface::crossing || surface == Surface::shared) continue;
        const Point clear = world_box.nearest(at + side * step);
        if (!check_place(map, clear, on_lane.level) || wall_between(map, on_lane.at, clear, on_lane.level)) break;
        return Place{clear, on_lane.level, on_lane.facing};
    }
    return std::nullopt;
}

// A* over the lanes, by length.
class RoadSearch {
public:
    RoadSearch(const Map& map, std::vector<LaneFoot> goals) : map_(map), goals_(std::move(goals)) {}

    // `along` is where the car joins the lane, and `driven` how far it has come by then.
    void enter(Index<Lane> lane, Index<RestrictionStep> progress, Metres along, int64_t driven) {
        for (const auto side : {&Lane::left, &Lane::right}) {
            // The count bounds a map whose lanes are each beside the other.
            int changes = 0;
            for (Index<Lane> beside = map_.lanes[lane].*side; beside && changes++ < 16;
                 beside = map_.lanes[beside].*side)
                drive_along(beside, progress, along, driven);
        }
        drive_along(lane, progress, along, driven);
    }

    std::optional<Metres> finish() {
        while (!open_.empty() && open_.top().estimate < shortest_) {
            const Waiting next = open_.top();
            open_.pop();
            if (next.driven == reached_.at({next.lane, next.progress}))
                enter(next.lane, next.progress, 0_m, next.driven);
        }
        return shortest_ == INT64_MAX ? std::nullopt : std::optional(Metres{saturate(shortest_)});
    }

private:
    struct Waiting {
        int64_t estimate;
        int64_t driven;
        Index<Lane> lane;
        Index<RestrictionStep> progress;

        friend auto operator<=>(const Waiting&, const Waiting&) = default;
    };

    void drive_along(Index<Lane> lane, Index<RestrictionStep> progress, Metres along, int64_t driven) {
        for (const LaneFoot& goal : goals_) {
            if (goal.spot.lane == lane && goal.spot.along >= along)
                shortest_ = std::min(shortest_, driven + (goal.spot.along - along).raw);
        }
        const int64_t at_end = driven + std::max(map_.lanes[lane].length - along, 0_m).raw;
        for (const LaneLink& link : map_.lane_links[map_.lanes[lane].next]) {
            const Lane& next = map_.lanes[link.lane];
            const RestrictionStep step = restriction_on(map_, next, progress);
            if (next.outside || step.forbidden) continue;
            int64_t& best = reached_.try_emplace({link.lane, step.after}, INT64_MAX).first->second;
            if (at_end >= best) continue;
            best = at_end;
            open_.push(
                {at_end + least_left(map_.lane_points[next.points.first].at).raw, at_end, link.lane, step.after});
        }
    }

    Metres least_left(Point from) const {
        Metres least = Metres::max();
        for (const LaneFoot& goal : goals_) least = std::min(least, distance(from, goal.place.at));
        return least;
    }

    const Map& map_;
    std::vector<LaneFoot> goals_;
    std::map<std::pair<Index<Lane>, Index<RestrictionStep>>, int64_t> reached_;
    std::priority_queue<Waiting, std::vector<Waiting>, std::greater<>> open_;
    int64_t shortest_ = INT64_MAX;
};

}  // namespace

std::optional<Place> nearest_lane(const World& world, const Place& from) {
    const std::vector<LaneFoot> feet = nearest_feet(world, from, 0_m);
    return feet.empty() ? std::nullopt : std::optional(feet[0].place);
}

std::optional<Place> nearest_kerb(const World& world, const Place& from) {
    // Some streets have walls for sides, so the search takes in the next ones too.
    constexpr Metres slack = 40_m;
    constexpr Metres widest_half_road = 9_m;
    const Map& map = world.map();
    std::optional<Place> best;
    Metres least = furthest_search;
    for (const LaneFoot& foot : nearest_feet(world, from, slack)) {
        if (foot.gap - widest_half_road > least) break;
        const Direction left = left_of(direction_of(foot.place.facing));
        for (const Direction side : {left, -left}) {
            const std::optional<Place> kerb = kerb_beside(map, foot.place, side);
            if (!kerb) continue;
            // Of two lanes that reach one kerb, the nearer to it has the say.
            const Metres gap = gap_in_space(map, from, kerb->at, kerb->level) + distance(kerb->at, foot.place.at) / 8;
            if (gap >= least) continue;
            least = gap;
            best = kerb;
        }
    }
    return best;
}

std::optional<Place> nearest_door(const World& world, const Place& from) {
    const Map& map = world.map();
    std::pair<Metres, Index<Door>> nearest{furthest_search, {}};
    map.door_index().for_each(Box::around(from.at, furthest_search), [&](uint32_t index) {
        const Door& door = map.doors[index];
        if (!within(from.at, door.at, nearest.first)) return;
        nearest = std::min(nearest, {gap_in_space(map, from, door.at, map.walkways[door.walkway].level), {index}});
    });
    if (!nearest.second) return std::nullopt;
    const Door& door = map.doors[nearest.second];
    const Walkway& way = map.walkways[door.walkway];
    const Point on_way = nearest_on_segment(door.at, map.walk_nodes[way.from].at, map.walk_nodes[way.to].at);
    return Place{door.at, way.level, angle_of(on_way - door.at)};
}

std::optional<Metres> road_distance(const World& world, const Place& from, const Place& to) {
    // Either side of a street will do.
    constexpr Metres slack = 4_m;
    const auto one_for_each_lane = [&](const Place& place) {
        std::vector<LaneFoot> kept;
        for (const LaneFoot& foot : nearest_feet(world, place, slack)) {
            const auto is_same_lane = [&](const LaneFoot& other) { return other.spot.lane == foot.spot.lane; };
            if (std::ranges::none_of(kept, is_same_lane)) kept.push_back(foot);
        }
        return kept;
    };
    std::vector<LaneFoot> goals = one_for_each_lane(to);
    if (goals.empty()) return std::nullopt;
    RoadSearch search(world.map(), std::move(goals));
    for (const LaneFoot& start : one_for_each_lane(from)) search.enter(start.spot.lane, {}, start.spot.along, 0);
    return search.finish();
}

std::optional<Place> random_place(const World& world, const Place& from, Metres nearest, Metres furthest,
                                  Random& random) {
    constexpr int attempts = 256;
    const Map& map = world.map();
    const std::optional<MeshPoint> start = nearest_on_mesh(map, from.at, from.level, 3_m);
    if (!start || furthest < nearest) return std::nullopt;
    const Ratio inner = nearest / std::max(furthest, 0.01_m);
    std::vector<Level> levels;
    for (int attempt = 0; attempt < attempts; ++attempt) {
        // Evenly over the ring.
        const Metres away = std::max(furthest * sqrt(random.between(inner * inner, 1_x)), nearest);
        const Point at = world_box.nearest(from.at + direction_of(random.angle()) * away);
        levels.assign(map.has_height() ? 0 : 1, from.level);
        for_each_footing(map, at, 0_m, [&](const Footing& footing) { levels.push_back(footing.level); });
        if (levels.empty()) continue;
        const Level level = levels[random.below(levels.size())];
        const Index<NavCell> cell = cell_at(map, at, level);
        if (!cell || !connected(map, *start, {at, cell})) continue;
        const Surface surface = surface_at(map, at, level);
        if (surface != Surface::carriageway && surface != Surface::crossing) return Place{at, level, random.angle()};
    }
    return std::nullopt;
}

}  // namespace borough
