// World: what is where, and moving characters.

#include "game-sdk/src/access.hpp"
#include "sim/city/enemies/perception.hpp"
#include "sim/city/places.hpp"
#include "sim/map/elevation.hpp"
#include "sim/mechanics/figures.hpp"
#include "sim/mechanics/impacts.hpp"
#include "sim/mechanics/locomotion.hpp"
#include "sim/mechanics/movement/ramps.hpp"
#include "sim/mechanics/path_planner.hpp"

namespace borough::game {
namespace {

// No body is faster, so this covers how far any has moved since the grid was made.
constexpr Speed fastest_body = 100_mps;
constexpr Speed fastest_character = 45_mps;
constexpr uint32_t most_path_cells = 20'000;

// Apart from the tick's own, so that a path takes account of what was spawned or removed a moment ago.
struct GamePaths {
    StandingBodies standing;
    PathPlanner planner;
};

// A game's sums may lead anywhere, and the sim's only hold within the world.
Point in_world(Point at) { return world_box.nearest(at); }

Point3 in_world(Position3 position) {
    return {in_world(position.at), std::clamp(position.elevation, -max_elevation, max_elevation)};
}

Level level_of(const Map& map, const Place& place) {
    if (!place.elevation || !map.has_height()) return place.level;
    const std::optional<Footing> ground = ground_nearest(map, in_world(Position3{place.at, *place.elevation}));
    return ground ? ground->level : place.level;
}

Place place_at(const Map& map, Point at, Level level) {
    return map.has_height() ? Place{at, level, elevation_at(map, at, level)} : Place{at, level};
}

borough::Place sim_place(const Map& map, const Place& place) { return {in_world(place.at), level_of(map, place)}; }

using SpotFinder = std::optional<borough::Place> (*)(const SimWorld&, const borough::Place&);

std::optional<World::Spot> spot_near(const SimWorld& world, const Place& place, SpotFinder find) {
    const std::optional<borough::Place> found = find(world, sim_place(world.map(), place));
    if (!found) return std::nullopt;
    return World::Spot{place_at(world.map(), found->at, found->level), found->facing};
}

// One who stands at the start, and one who has walked straight to the end.
std::pair<Figure, Figure> people_at_ends(const Map& map, const Place& from, Point to) {
    const Figure first = person_at(map, in_world(from.at), level_of(map, from));
    const Level level = map.has_height() ? level_after(map, first.feet.at, in_world(to), first.level) : first.level;
    Figure second = person_at(map, in_world(to), level);
    if (map.has_height() && second.feet.elevation == map.bottom()) second.feet.elevation = first.feet.elevation;
    return {first, second};
}

RayEnd end_of_ray(const SimWorld& world, const Line& line, EntityId ignored) {
    make_neighbours_if_stale(world);
    const Impact impact = trace_line(world, line, ignored);
    return {impact.at, impact.stopped, impact.body, impact.elevation};
}

Locomotion locomotion_of(SimWorld& world) {
    make_neighbours_if_stale(world);
    return Locomotion(world);
}

}  // namespace

std::vector<EntityId> World::near(Place place, Metres radius) const {
    const SimWorld& world = Access::inner(*this);
    make_neighbours_if_stale(world);
    const Point centre = in_world(place.at);
    radius = std::clamp(radius, 0_m, world_limit);
    const Box area = Box::around(centre, radius + fastest_body * world.dt());
    const Map& map = world.map();
    const Level level = level_of(map, place);
    const bool is_aloft = place.level == no_floor && place.elevation && map.has_height();
    const Point3 middle =
        is_aloft ? in_world(Position3{centre, *place.elevation}) : Point3{centre, elevation_at(map, centre, level)};
    std::vector<std::pair<int64_t, EntityId>> found;
    const auto consider = [&](const Neighbour& other) {
        const EntityId entity = world.id_of(other.slot);
        if (!world.has<Body>(entity) || !is_living(world, entity)) return;
        const Body body = world.get<Body>(entity);
        if (body.indoors || !share_space(map, level, body.level) || !within(centre, body.position, radius)) return;
        const Point3 feet = figure_of(world, entity.slot, body).feet;
        if (within(middle, feet, radius))
            found.emplace_back(length_squared(feet.at - centre) + squared(feet.elevation - middle.elevation), entity);
    };
    const Box searched{in_world(area.low), in_world(area.high)};
    for_each_in_space(map, neighbours_of(world), searched, level, consider);
    neighbours_of(world).for_each_surplus(searched, consider);
    std::sort(found.begin(), found.end());
    std::vector<EntityId> entities;
    entities.reserve(found.size());
    for (const auto& [squared_distance, entity] : found) entities.push_back(entity);
    return entities;
}

RayEnd World::ray(Place from, Point to, EntityId ignored) const {
    const SimWorld& world = Access::inner(*this);
    const auto [first, second] = people_at_ends(world.map(), from, to);
    return end_of_ray(world, {first.part(figure_parts[0]), second.part(figure_parts[0]), first.level}, ignored);
}

RayEnd World::cast(Position3 from, Position3 to, EntityId ignored) const {
    return end_of_ray(Access::inner(*this), {in_world(from), in_world(to)}, ignored);
}

bool World::can_see(Place from, Point to) const {
    const Barriers barriers(Access::inner(*this));
    const auto [first, second] = people_at_ends(barriers.map(), from, to);
    if (!barriers.map().has_height()) return barriers.can_see(first.feet.at, second.feet.at, first.level);
    return !barriers.cast(first.eye(), second.eye());
}

bool World::sees(EntityId viewer, EntityId other) const {
    const SimWorld& world = Access::inner(*this);
    return world.has<Body>(viewer) && world.has<Body>(other) && !world.get<Body>(other).indoors &&
           borough::sees(Barriers(world), figure_of(world, viewer.slot), figure_of(world, other.slot));
}

bool World::notices(EntityId viewer, EntityId other) const {
    const SimWorld& world = Access::inner(*this);
    return world.has<Perception>(viewer) && world.has<Body>(other) && borough::notices(world, viewer.slot, other.slot);
}

Position3 World::eye(EntityId entity) const {
    const SimWorld& world = Access::inner(*this);
    if (!world.has<Body>(entity)) return {};
    const Point3 place = figure_of(world, entity.slot).eye();
    return {place.at, place.elevation};
}

std::optional<Place> World::ground(Place place) const {
    const Map& map = Access::inner(*this).map();
    const Point at = in_world(place.at);
    const Level level = level_of(map, place);
    bool is_found = !map.has_height();
    for_each_footing(map, at, 1_m, [&](const Footing& footing) { is_found = is_found || footing.level == level; });
    return is_found ? std::optional(place_at(map, at, level)) : std::nullopt;
}

std::string_view World::surface(Place place) const {
    const Map& map = Access::inner(*this).map();
    return name_of(surface_at(map, in_world(place.at), level_of(map, place)));
}

std::vector<Place> World::props(std::string_view kind) const {
    const Map& map = Access::inner(*this).map();
    const auto is_it = [kind](const PropKind& known) { return same_keyword(known.name.view(), kind); };
    const auto wanted =
        Index<PropKind>::at(std::find_if(map.prop_kinds.begin(), map.prop_kinds.end(), is_it) - map.prop_kinds.begin());
    std::vector<Place> places;
    for (const Prop& prop : map.props) {
        if (prop.kind == wanted) places.push_back(place_at(map, prop.at, prop.level));
    }
    return places;
}

std::optional<std::vector<Place>> World::path(Place from, Place to) {
    const SimWorld& world = Access::inner(*this);
    GamePaths& paths = world.cache<GamePaths>();
    make_neighbours_if_stale(world);
    paths.standing.refresh(world);
    const Body person{.position = in_world(from.at), .level = level_of(world.map(), from)};
    const PathResult found =
        paths.planner
            .plan({world, paths.standing, person, in_world(to.at)}, {level_of(world.map(), to), 0_m, most_path_cells})
            .path;
    if (found.outcome != PathOutcome::found) return std::nullopt;
    std::vector<Place> corners;
    for (const PathCorner& corner : found.corners) corners.push_back(place_at(world.map(), corner.at, corner.level));
    return corners;
}

std::optional<World::Spot> World::nearest_lane(Place place) {
    return spot_near(Access::inner(*this), place, borough::nearest_lane);
}

std::optional<World::Spot> World::nearest_kerb(Place place) {
    return spot_near(Access::inner(*this), place, borough::nearest_kerb);
}

std::optional<World::Spot> World::nearest_door(Place place) {
    return spot_near(Access::inner(*this), place, borough::nearest_door);
}

std::optional<Metres> World::road_distance(Place from, Place to) {
    const SimWorld& world = Access::inner(*this);
    return borough::road_distance(world, sim_place(world.map(), from), sim_place(world.map(), to));
}

std::optional<Place> World::random_place(Place from, Metres nearest, Metres furthest, Random& random) {
    const SimWorld& world = Access::inner(*this);
    const auto bounded = [](Metres metres) { return std::clamp(metres, 0_m, world_limit); };
    const std::optional<borough::Place> found =
        borough::random_place(world, sim_place(world.map(), from), bounded(nearest), bounded(furthest), random);
    return found ? std::optional(place_at(world.map(), found->at, found->level)) : std::nullopt;
}

Journey World::travel(EntityId entity, const Goal& goal) {
    SimWorld& world = Access::inner(*this);
    if (!world.has<Character>(entity)) return Journey::failed;
    if (!world.has<Navigator>(entity) && !is_settled_) world.put(entity, Navigator{});
    const borough::Journey journey =
        locomotion_of(world).travel(entity.slot, {in_world(goal.to.at), level_of(world.map(), goal.to),
                                                  std::clamp(goal.near_enough, 0.05_m, 1000_m),
                                                  std::clamp(goal.speed, 0_mps, fastest_character), goal.hurrying});
    if (journey == borough::Journey::failed) return Journey::failed;
    return journey == borough::Journey::arrived ? Journey::arrived : Journey::under_way;
}

void World::walk(EntityId entity, Velocity velocity) {
    SimWorld& world = Access::inner(*this);
    if (!world.has<Character>(entity)) return;
    if (velocity == Velocity{}) return locomotion_of(world).stand(entity.slot);
    locomotion_of(world).walk(entity.slot, {direction_of(velocity), std::min(length(velocity), fastest_character)});
}

void World::face(EntityId entity, Angle facing) {
    SimWorld& world = Access::inner(*this);
    if (world.has<Character>(entity)) locomotion_of(world).face(entity.slot, facing);
}

bool World::claim(EntityId entity) {
    return exists(entity) && locomotion_of(Access::inner(*this)).claims.take(entity.slot);
}

}  // namespace borough::game
