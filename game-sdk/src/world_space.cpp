// World: what is where, and moving characters.

#include "game-sdk/src/access.hpp"
#include "sim/mechanics/impacts.hpp"
#include "sim/mechanics/locomotion.hpp"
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
    std::vector<std::pair<int64_t, EntityId>> found;
    neighbours_of(world).for_each_with_surplus(
        {in_world(area.low), in_world(area.high)}, place.level, [&](const Neighbour& other) {
            const EntityId entity = world.id_of(other.slot);
            if (!world.has<Body>(entity) || !is_living(world, entity)) return;
            const Body body = world.get<Body>(entity);
            if (!body.indoors && body.level == place.level && within(centre, body.position, radius))
                found.emplace_back(length_squared(body.position - centre), entity);
        });
    std::sort(found.begin(), found.end());
    std::vector<EntityId> entities;
    entities.reserve(found.size());
    for (const auto& [squared_distance, entity] : found) entities.push_back(entity);
    return entities;
}

RayEnd World::ray(Place from, Point to, EntityId ignored) const {
    const SimWorld& world = Access::inner(*this);
    make_neighbours_if_stale(world);
    const Impact impact = trace_line(world, {{in_world(from.at)}, {in_world(to)}, from.level}, ignored);
    return {impact.at, impact.stopped, impact.body};
}

bool World::can_see(Place from, Point to) const {
    return Barriers(Access::inner(*this)).can_see(in_world(from.at), in_world(to), from.level);
}

std::string_view World::surface(Place place) const {
    return name_of(surface_at(Access::inner(*this).map(), in_world(place.at), place.level));
}

std::vector<Place> World::props(std::string_view kind) const {
    const Map& map = Access::inner(*this).map();
    const auto is_it = [kind](const PropKind& known) { return same_keyword(known.name.view(), kind); };
    const auto wanted =
        Index<PropKind>::at(std::find_if(map.prop_kinds.begin(), map.prop_kinds.end(), is_it) - map.prop_kinds.begin());
    std::vector<Place> places;
    for (const Prop& prop : map.props) {
        if (prop.kind == wanted) places.push_back({prop.at, prop.level});
    }
    return places;
}

std::optional<std::vector<Place>> World::path(Place from, Place to) {
    const SimWorld& world = Access::inner(*this);
    GamePaths& paths = world.cache<GamePaths>();
    paths.standing.refresh(world);
    const Body person{.position = in_world(from.at), .level = from.level};
    const PathResult found =
        paths.planner.plan({world, paths.standing, person, in_world(to.at)}, {to.level, 0_m, most_path_cells}).path;
    if (found.outcome != PathOutcome::found) return std::nullopt;
    std::vector<Place> corners;
    for (const PathCorner& corner : found.corners) corners.push_back({corner.at, corner.level});
    return corners;
}

Journey World::travel(EntityId entity, const Goal& goal) {
    SimWorld& world = Access::inner(*this);
    if (!world.has<Character>(entity)) return Journey::failed;
    if (!world.has<Navigator>(entity) && !is_settled_) world.put(entity, Navigator{});
    const borough::Journey journey = locomotion_of(world).travel(
        entity.slot, {in_world(goal.to.at), goal.to.level, std::clamp(goal.near_enough, 0.05_m, 1000_m),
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
