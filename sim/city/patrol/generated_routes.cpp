#include "sim/city/patrol/route_patrol.hpp"
#include "sim/city/population.hpp"
#include "sim/map/queries.hpp"
#include "sim/mechanics/health.hpp"
#include "sim/mechanics/movement/walls.hpp"
#include "sim/mechanics/placing.hpp"
#include "sim/world/blueprint.hpp"
#include "sim/world/prefabs.hpp"

namespace borough {
namespace {

constexpr size_t beat_points = 4;
constexpr Metres beat_spacing = 20_m;
constexpr int beat_attempts = 20;

void add_if_walkable(const Map& map, const Place& place, std::vector<RoutePoint>& points) {
    const std::optional<MeshPoint> on_mesh = nearest_on_mesh(map, place.at, place.level, 1_m);
    if (!on_mesh) return;
    if (!points.empty()) {
        const std::optional<MeshPoint> first = nearest_on_mesh(map, points[0].at, points[0].level, 1_m);
        if (!first || !connected(map, *first, *on_mesh) || within(points.back().at, on_mesh->at, beat_spacing / 4))
            return;
    }
    // Wide, so that a passer-by on the point does not keep the guard from it.
    points.push_back({.at = on_mesh->at, .level = place.level, .wait = 2_s, .radius = 0.8_m});
}

// As straight on as the pavement goes, and never over a crossing.
Index<Walkway> straight_on(const Map& map, const Walkway& way) {
    const Slice<Walkway> out = map.walk_nodes[way.to].out;
    std::pair<Ratio, Index<Walkway>> best{-2_x, {}};
    for (uint32_t i = 0; i < out.count; ++i) {
        const Walkway& next = map.walkways[out[i]];
        if (out[i] != way.back && !next.crossing) best = std::max(best, {dot(way.direction, next.direction), out[i]});
    }
    return best.second;
}

std::vector<RoutePoint> beat_along_pavement(const Map& map, Pavements::Spot spot) {
    constexpr int most_steps = 200;
    std::vector<RoutePoint> points;
    for (int steps = 0; steps < most_steps && spot.walkway && points.size() < beat_points; ++steps) {
        const Walkway& way = map.walkways[spot.walkway];
        if (spot.along > way.length) {
            spot = {straight_on(map, way), spot.along - way.length};
            continue;
        }
        const Metres aside = way.surface == Surface::shared ? max(way.half_width - 0.4_m, 0_m) : 0_m;
        add_if_walkable(map, place_on(map, spot.walkway, spot.along, aside), points);
        spot.along += beat_spacing;
    }
    return points;
}

std::vector<RoutePoint> beat_on_open_ground(const Map& map, Random& random) {
    const Point centre{random.between(map.facts.low.x, map.facts.high.x),
                       random.between(map.facts.low.y, map.facts.high.y)};
    std::vector<RoutePoint> points;
    Offset corner = direction_of(random.angle()) * (beat_spacing * 0.7_x);
    for (size_t i = 0; i < beat_points; ++i, corner = left_of(corner))
        add_if_walkable(map, {world_box.nearest(centre + corner)}, points);
    return points;
}

// Of the floors that are there and can be reached, one on another level if there is one, so that beats use stairs.
std::optional<Place> floor_at(const Map& map, Point at, Level last, Random& random) {
    std::vector<Level> levels;
    map.cell_index().for_each({at, at}, [&](uint32_t i) {
        const NavCell& cell = map.nav_cells[i];
        if (cell.region == 0 && cell_at(map, at, cell.level) == Index<NavCell>{i}) levels.push_back(cell.level);
    });
    if (levels.size() > 1) std::erase(levels, last);
    if (levels.empty()) return std::nullopt;
    return Place{at, levels[random.below(levels.size())]};
}

std::vector<RoutePoint> beat_over_floors(const Map& map, const FloorSpace& floors, Random& random) {
    constexpr int most_draws = 200;
    const auto has_room = [&](const Place& place) { return clearance(map, place.at, place.level, 1_m) >= 0.5_m; };
    std::vector<RoutePoint> points;
    for (int draws = 0; draws < most_draws && points.size() < beat_points; ++draws) {
        std::optional<Place> place;
        if (points.empty()) {
            const MeshPoint drawn = floors.draw(random);
            place = Place{drawn.at, map.nav_cells[drawn.cell].level};
        } else {
            const Offset leg{random.between(-beat_spacing, beat_spacing), random.between(-beat_spacing, beat_spacing)};
            place = floor_at(map, world_box.nearest(points.back().at + leg), points.back().level, random);
        }
        if (place && has_room(*place)) add_if_walkable(map, *place, points);
    }
    return points;
}

// Where there are pavements, it starts on the `part`th of `parts` shares of them.
std::vector<RoutePoint> draw_beat(const World& world, Random& random, uint32_t part, uint32_t parts) {
    const Map& map = world.map();
    if (const FloorSpace& floors = floor_space_of(world); !floors.empty()) return beat_over_floors(map, floors, random);
    const Pavements& pavements = world.cache<Pavements>();
    if (pavements.empty()) return beat_on_open_ground(map, random);
    return beat_along_pavement(map, pavements.draw(map, random, part, parts));
}

Name generated_name(uint32_t number) {
    return Name::of(std::string(generated_route_prefix) + std::to_string(number + 1));
}

Result<Blueprint> guard_blueprint(const World& world) {
    const Result<Index<Prefab>> prefab = built_in_prefab(world, "guard");
    if (!prefab) return prefab.error();
    Blueprint guard(world, *prefab);
    if (!guard.has<RoutePatrol>())
        return Error{"population.patrollers needs the prefab \"guard\" to have \"route_patrol\""};
    RoutePatrol patrol = guard.get<RoutePatrol>();
    patrol.route = {};
    guard.put(patrol);
    return guard;
}

// Of `count` in all. It is made if the world does not have it yet.
Result<Index<Route>> generated_route(World& world, uint32_t number, uint32_t count, Random& random) {
    const Columns<Route> routes = world.table<Route>();
    if (const uint32_t row = routes.find_row(generated_name(number).view()); row != no_row) return Index<Route>{row};
    std::vector<RoutePoint> points;
    for (int attempt = 0; attempt < beat_attempts && points.size() < (attempt < beat_attempts / 2 ? beat_points : 2);
         ++attempt) {
        points = attempt == 0 ? draw_beat(world, random, number, count) : draw_beat(world, random, 0, 1);
    }
    if (points.size() < 2) return Error{"population.patrollers needs room for routes, and the map has none"};
    if (routes.size() >= max_routes) return Error{"population.patrollers makes too many routes"};
    const Slice<RoutePoint> slice{world.table<RoutePoint>().size(), static_cast<uint32_t>(points.size())};
    for (const RoutePoint& point : points) world.table<RoutePoint>().append(point);
    return Index<Route>{routes.append({.name = generated_name(number), .points = slice})};
}

// At one of the route's points. False if a player can see that one.
Result<bool> post_guard(World& world, Blueprint& guard, Index<Route> route, uint32_t turn) {
    const Slice<RoutePoint> points = world.table<Route>()[&Route::points][route.value];
    // A game has cleared the route, so there is nothing to guard.
    if (points.count == 0) return true;
    const RoutePoint post = world.table<RoutePoint>().get(points.first + turn % points.count);
    if (world.tick() > 0 && in_sight_of_a_player(world, post.at, post.level)) return false;
    Body body = guard.get<Body>();
    body.position = post.at;
    body.level = post.level;
    guard.put(body);
    const Result<EntityId> made = guard.spawn(world, true);
    if (!made) return made.error();
    assign_route(world, *made, RouteStop{route, (turn + 1) % points.count});
    return true;
}

// False if a player can see it.
bool withdraw_guard(World& world, uint32_t number) {
    const Index<Route> route{world.table<Route>().find_row(generated_name(number).view())};
    const Columns<const RoutePatrol> patrols = world.table<RoutePatrol>();
    for (uint32_t row = 0; route && row < patrols.size(); ++row) {
        const EntityId guard = world.id_of(patrols.slot_of(row));
        if (patrols[&RoutePatrol::linked][row] != route || world.has<Named>(guard)) continue;
        const Body body = world.get<Body>(guard);
        if (in_sight_of_a_player(world, body.position, body.level)) return false;
        world.destroy(guard);
        break;
    }
    return true;
}

Status change_patrols(World& world, uint32_t most_changes) {
    const uint32_t wanted = world.single<Population>().patrollers;
    uint32_t& patrols = world.table<Population>()[&Population::patrols][0];
    if (patrols == UINT32_MAX) {
        patrols = 0;
        while (world.table<Route>().find_row(generated_name(patrols).view()) != no_row) ++patrols;
    }
    for (uint32_t i = 0; i < most_changes && patrols > wanted && withdraw_guard(world, patrols - 1); ++i) --patrols;
    if (patrols >= wanted) return {};
    Result<Blueprint> guard = guard_blueprint(world);
    if (!guard) return guard.error();
    Random random = world.random({}, "patrol.generated");
    for (uint32_t i = 0; i < most_changes && patrols < wanted; ++i, ++patrols) {
        const Result<Index<Route>> route = generated_route(world, patrols, wanted, random);
        if (!route) return route.error();
        const Result<bool> posted = post_guard(world, *guard, *route, world.tick() / world.tick_rate());
        if (!posted) return posted.error();
        if (!*posted) break;
    }
    return {};
}

}  // namespace

Status has_room_for_patrollers(const World& world, uint32_t count) {
    if (count == 0) return {};
    const FloorSpace& floors = floor_space_of(world);
    const Pavements& pavements = world.cache<Pavements>();
    const int64_t area = floors.empty() ? pavements.area_m2() : floors.area_m2();
    if ((floors.empty() && pavements.empty()) || count <= area / 2) return {};
    return Error{"population.patrollers is " + std::to_string(count) + ", and they do not fit on the map's " +
                 std::to_string(area) + (floors.empty() ? " m2 of pavement" : " m2 of floor")};
}

Status add_generated_patrols(World& world) {
    if (Status room = has_room_for_patrollers(world, world.single<Population>().patrollers); !room) return room;
    return change_patrols(world, UINT32_MAX);
}

void keep_generated_patrols(World& world) {
    constexpr uint32_t most_at_once = 8;
    const Population population = world.single<Population>();
    if (population.patrols == population.patrollers || world.tick() % world.ticks(0.5_s) != 0) return;
    const Status changed = change_patrols(world, most_at_once);
    if (changed) return;
    world.refuse({}, {}, changed.error().message);
    world.table<Population>()[&Population::patrollers][0] = world.single<Population>().patrols;
}

}  // namespace borough
