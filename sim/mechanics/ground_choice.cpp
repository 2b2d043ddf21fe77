// From the words of a command to a level.

#include "sim/map/elevation.hpp"
#include "sim/map/queries.hpp"
#include "sim/mechanics/body.hpp"
#include "sim/mechanics/placing.hpp"
#include "sim/mechanics/seams.hpp"
#include "sim/world/spawn_order.hpp"

namespace borough {
namespace {

// As for ground_nearest().
constexpr Metres ground_reach = 1_m;

struct SpawnElevation {
    Metres elevation;

    static constexpr std::string_view label = "spawn";
    static constexpr auto fields() { return field_list(elevation_field(&SpawnElevation::elevation)); }
};

bool is_on_land(const Map& map, Point at) {
    bool is_near_land = false;
    map.for_each_underfoot({at, at}, [&](const GroundTriangle& triangle) {
        is_near_land = is_near_land || (triangle.face == Face::ground && triangle.level == 0);
    });
    return is_near_land && has_ground(map, at, 0);
}

// Roofs and the insides of boxes have ground too, but are in small regions.
std::optional<Level> likeliest_level(const Map& map, Point at) {
    if (is_on_land(map, at)) return Level{0};
    const auto rank_of = [&](const Footing& footing) {
        const std::optional<MeshPoint> on_mesh = nearest_on_mesh(map, at, footing.level, ground_reach);
        const uint32_t region = on_mesh ? map.nav_cells[on_mesh->cell].region : UINT32_MAX;
        return std::tuple(!has_ground(map, at, footing.level), region, footing.level != 0, footing.elevation);
    };
    std::optional<Footing> best;
    for_each_footing(map, at, ground_reach, [&](const Footing& footing) {
        if (!best || rank_of(footing) < rank_of(*best)) best = footing;
    });
    return best ? std::optional(best->level) : std::nullopt;
}

std::optional<Level> level_chosen(const Map& map, Point at, const GroundChoice& choice) {
    if (choice.level) return choice.level;
    if (!choice.elevation) return likeliest_level(map, at);
    const std::optional<Footing> nearest = ground_nearest(map, {at, *choice.elevation});
    return nearest ? std::optional(nearest->level) : std::nullopt;
}

// A body on the very edge of a floor would not be held by its rim, so this goes a little way in where it can.
std::optional<Point> onto_ground(const Map& map, Point at, Level level) {
    if (has_ground(map, at, level)) return at;
    std::optional<Point> edge;
    for_each_footing(map, at, ground_reach, [&](const Footing& footing) {
        if (footing.level == level) edge = footing.at;
    });
    if (!edge) return std::nullopt;
    const std::optional<MeshPoint> on_mesh = nearest_on_mesh(map, *edge, level, ground_reach);
    return on_mesh ? on_mesh->at : *edge;
}

void put_spawn_on_ground(World& world, SpawnOrder& order) {
    CommandCall& call = order.call;
    GroundChoice choice;
    if (order.elevation != nullptr) {
        Metres elevation;
        call.assign_argument(*order.elevation, schema_of<SpawnElevation>().fields[0],
                             reinterpret_cast<uint8_t*>(&elevation));
        choice.elevation = elevation;
        if (!order.placed) call.report(order.elevation->key, R"("elevation" needs a place: give "at" as well)");
    }
    if (!call.problems.empty() || !order.placed || !order.blueprint.has<Body>()) return;
    Body body = order.blueprint.get<Body>();
    const bool names_level = call.command.find("level") != nullptr || call.command.find("body.level") != nullptr;
    // An elevation outranks the level of the prefab.
    if (names_level || (body.level != 0 && !choice.elevation)) choice.level = body.level;
    const Result<Place> place = find_ground(world.map(), body.position, choice);
    if (!place) return call.report(choice.elevation ? "elevation" : "", place.error());
    body.position = place->at;
    body.level = place->level;
    order.blueprint.put(body);
}

}  // namespace

Result<Place> find_ground(const Map& map, Point at, const GroundChoice& choice) {
    if (choice.level && choice.elevation)
        return Error{R"("level" and "elevation" both choose the ground: give only one of them)"};
    if (!map.has_height()) return Place{at, choice.level.value_or(Level{0})};
    if (!map.bounds().contains(at)) return Error{"that place is beyond the edge of the map"};
    const std::optional<Level> level = level_chosen(map, at, choice);
    if (!level) return Error{"there is no ground within 1 m of that place, at any elevation"};
    const std::optional<Point> on_ground = onto_ground(map, at, *level);
    if (on_ground) return Place{*on_ground, level_at_seam(map, *on_ground, *level)};
    return Error{"level " + std::to_string(*level) + R"( has no ground at that place: give "elevation" instead)"};
}

GroundChoice ground_choice_of(const Command& command, Level level, Metres elevation) {
    GroundChoice choice;
    if (command.find("level") != nullptr) choice.level = level;
    if (command.find("elevation") != nullptr) choice.elevation = elevation;
    return choice;
}

std::optional<Place> find_ground(CommandCall& call, Point at, Level level, Metres elevation) {
    const GroundChoice choice = ground_choice_of(call.command, level, elevation);
    const Result<Place> place = find_ground(call.world.map(), at, choice);
    if (place) return *place;
    call.report(choice.elevation ? "elevation" : "", place.error());
    return std::nullopt;
}

void register_spawning_on_ground(Registry& registry) { registry.on<SpawnOrder>(put_spawn_on_ground); }

}  // namespace borough
