#include "sim/city/places.hpp"

#include "sim/city/traffic/road_search.hpp"
#include "sim/map/elevation.hpp"
#include "sim/mechanics/movement/walls.hpp"

namespace borough {
namespace {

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
    const auto ends_near = [&](const Place& place) {
        std::vector<WayEnd> ends;
        for (const LaneFoot& foot : nearest_of_each_lane(nearest_feet(world, place, slack))) ends.push_back({foot, {}});
        return ends;
    };
    const RoadWay way = find_road_way(world.map(), ends_near(from), ends_near(to), {});
    return way.is_whole ? std::optional(way.length) : std::nullopt;
}

std::optional<Place> random_place(const World& world, const Place& from, Metres nearest, Metres furthest,
                                  Random& random) {
    constexpr int attempts = 256;
    const Map& map = world.map();
    const std::optional<MeshPoint> start = nearest_on_mesh(map, from.at, from.level, 3_m);
    if (!start || furthest < nearest) return std::nullopt;
    const Ratio inner = nearest / max(furthest, 0.01_m);
    std::vector<Level> levels;
    for (int attempt = 0; attempt < attempts; ++attempt) {
        // Evenly over the ring.
        const Metres away = max(furthest * sqrt(random.between(inner * inner, 1_x)), nearest);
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
