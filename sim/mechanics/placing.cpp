#include "sim/mechanics/placing.hpp"

#include "sim/map/elevation.hpp"
#include "sim/map/queries.hpp"
#include "sim/mechanics/body.hpp"
#include "sim/mechanics/movement/walls.hpp"

namespace borough {
namespace {

// Beyond this a square counts as no wider, or one square would hold a town's whole crowd.
constexpr Metres widest_counted = 3_m;

struct KeptFloorSpace : FloorSpace {
    explicit KeptFloorSpace(const World& world) : FloorSpace(world.map()) {}
};

Place draw_place(const World& world, Random& random) {
    const Map& map = world.map();
    if (const FloorSpace& floors = floor_space_of(world); !floors.empty()) {
        const MeshPoint drawn = floors.draw(random);
        return {drawn.at, map.nav_cells[drawn.cell].level, random.angle()};
    }
    if (const Pavements& pavements = world.cache<Pavements>(); !pavements.empty()) {
        const Pavements::Spot spot = pavements.draw(map, random);
        return place_on(map, spot.walkway, spot.along, spot.aside);
    }
    const Point centre = (map.facts.low + map.facts.high) / 2;
    return {map.bounds().nearest(centre + Offset{random.between(-20_m, 20_m), random.between(-20_m, 20_m)}), 0,
            random.angle()};
}

}  // namespace

Place place_on(const Map& map, Index<Walkway> walkway, Metres along, Metres aside) {
    const Walkway& way = map.walkways[walkway];
    const Point start = map.walk_nodes[way.from].at;
    const Point at = world_box.nearest(start + way.direction * along + left_of(way.direction) * aside);
    // A walkway's level is that of its start, and it may lead through a ramp.
    return {at, level_after(map, start, at, way.level), angle_of(way.direction)};
}

Pavements::Pavements(const World& world) {
    const Map& map = world.map();
    int64_t area = 0;
    for (uint32_t i = 0; i < map.walkways.size(); ++i) {
        const Walkway& way = map.walkways[i];
        if (way.back.value < i || way.crossing || map.walk_nodes[way.from].network != 0) continue;
        // People keep to the sides of a shared street, so it counts as narrow.
        const Metres width =
            clamp(way.half_width, 0.25_m, way.surface == Surface::shared ? 0.25_m : widest_counted) * 2;
        area += std::max((way.length * width).raw, 1);
        ways_.push_back({i});
        ends_.push_back(area);
    }
}

Pavements::Spot Pavements::draw(const Map& map, Random& random, uint32_t part, uint32_t parts) const {
    const int64_t share = ends_.back() / parts;
    const int64_t drawn = share * part + ((share * random.below(fixed_one)) >> fraction_bits);
    const auto i = static_cast<size_t>(std::upper_bound(ends_.begin(), ends_.end(), drawn) - ends_.begin());
    const int64_t start = i == 0 ? 0 : ends_[i - 1];
    const Walkway& way = map.walkways[ways_[i]];
    const Metres along{static_cast<int32_t>((drawn - start) * way.length.raw / (ends_[i] - start))};
    const Metres room = max(way.half_width - 0.35_m, 0_m);
    const Metres aside = random.between(-room, room);
    return random.chance(0.5_x) ? Spot{ways_[i], along, aside} : Spot{way.back, way.length - along, aside};
}

const FloorSpace& floor_space_of(const World& world) { return world.cache<KeptFloorSpace>(); }

Status check_place(const Map& map, Point at, Level level, BodyKind kind) {
    if (!map.bounds().contains(at)) return Error{"that place is beyond the edge of the map"};
    if (kind != BodyKind::intangible && surface_at(map, at, level) == Surface::indoors)
        return Error{"that place is inside a building"};
    return {};
}

void put_at(World& world, EntityId entity, const Place& place) {
    set_motion(world.table<Body>(), entity.slot, {.position = place.at, .facing = place.facing, .level = place.level});
    if (world.has<Character>(entity)) world.table<Character>()[&Character::look][entity.slot] = place.facing;
}

Status place_body(Spawning& spawning) {
    constexpr int attempts = 32;
    World& world = spawning.world;
    const Body body = world.get<Body>(spawning.entity);
    if (spawning.placed) {
        if (Status open = check_place(world.map(), body.position, body.level, body.kind); !open) return open;
        if (world.has<Character>(spawning.entity))
            world.table<Character>()[&Character::look][spawning.entity.slot] = body.facing;
        return {};
    }
    Random random = world.random(spawning.entity, "body.place");
    for (int attempt = 0; attempt < attempts; ++attempt) {
        const Place place = draw_place(world, random);
        const bool clear = clearance(world.map(), place.at, place.level, body.radius * 2) >= body.radius;
        if (!clear || !has_ground(world.map(), place.at, place.level)) continue;
        if (!check_place(world.map(), place.at, place.level)) continue;
        put_at(world, spawning.entity, place);
        spawning.placed = true;
        return {};
    }
    return Error{"no free place was found for the entity; give it one with \"at\""};
}

}  // namespace borough
