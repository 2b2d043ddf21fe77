#include "sim/mechanics/regions.hpp"

#include "sim/map/elevation.hpp"
#include "sim/mechanics/health.hpp"
#include "sim/mechanics/neighbours.hpp"
#include "sim/mechanics/players.hpp"
#include "sim/mechanics/seats.hpp"

namespace borough {
namespace {

// Rows are in rising order.
struct Presence {
    EntityId region;
    EntityId entity;

    friend auto operator<=>(const Presence&, const Presence&) = default;

    static constexpr std::string_view label = "presences";
    static constexpr auto fields() {
        return field_list(field("region", &Presence::region), field("entity", &Presence::entity));
    }
};

constexpr uint32_t max_presences = max_entities;

struct PresenceScratch {
    std::vector<std::pair<EntityId, EntityId>> riders;  // each after its vehicle, in rising order
    std::vector<Presence> before;
    std::vector<Presence> now;
};

bool is_noticed(const World& world, Noticed notices, Slot slot) {
    switch (notices) {
        case Noticed::players: return world.table<Playable>().has(slot);
        case Noticed::people: return world.table<Character>().has(slot) && !world.table<Animal>().has(slot);
        case Noticed::cars: return world.table<Body>()[&Body::kind][slot] == BodyKind::driven;
        default: return true;
    }
}

bool is_level_with(const Map& map, const Region& region, const Body& centre, const Body& other) {
    if (!map.has_height()) return centre.level == other.level;
    const auto feet_of = [&map](const Body& body) {
        return elevation_at(map, body.position, body.level) + body.height;
    };
    return abs(feet_of(other) - feet_of(centre)) <= region.height;
}

void find_presences(const World& world, EntityId id, PresenceScratch& scratch) {
    const Region region = world.get<Region>(id);
    const Body centre = world.get<Body>(id);
    const auto consider = [&](EntityId entity) {
        if (entity == id || !world.has<Body>(entity) || !is_noticed(world, region.notices, entity.slot)) return;
        const Body body = world.get<Body>(entity);
        if (covers(region, centre, body.position) && is_level_with(world.map(), region, centre, body))
            scratch.now.push_back({id, entity});
    };
    const auto consider_riders = [&](EntityId vehicle) {
        auto rider = std::ranges::lower_bound(scratch.riders, std::pair(vehicle, EntityId{}));
        for (; rider != scratch.riders.end() && rider->first == vehicle; ++rider) consider(rider->second);
    };
    const auto visit = [&](const Neighbour& other) {
        if (is_noticed(world, region.notices, other.slot)) consider(world.id_of(other.slot));
        if (other.kind == BodyKind::driven) consider_riders(world.id_of(other.slot));
    };
    const Metres radius = region.size == Offset{} ? region.radius : length(region.size / 2);
    const Box reach = Box::around(centre.position, radius);
    const Box area{world_box.nearest(reach.low), world_box.nearest(reach.high)};
    const Columns<const Playable> players = world.table<Playable>();
    // A large region holds more of the crowd than the world has players.
    if (region.notices == Noticed::players && players.size() < squared(radius) / squared(4_m)) {
        for (uint32_t row = 0; row < players.size(); ++row) {
            const EntityId player = world.id_of(players.slot_of(row));
            const bool is_about = !world.get<Body>(player).indoors || world.has<Rider>(player);
            if (is_about && is_living(world, player)) consider(player);
        }
        return;
    }
    if (region.notices == Noticed::cars) return neighbours_of(world).for_each_vehicle(area, visit);
    neighbours_of(world).for_each(area, visit);
    neighbours_of(world).for_each_surplus(area, visit);
    // Those whose car has just been removed are not outdoors yet.
    consider_riders({});
}

template <bool Enters>
void announce_those_only_in(World& world, const std::vector<Presence>& list, const std::vector<Presence>& other) {
    auto next = other.begin();
    for (const Presence& presence : list) {
        while (next != other.end() && *next < presence) ++next;
        if (next != other.end() && *next == presence) continue;
        const EntityId placed = world.has<Body>(presence.entity) ? presence.entity : presence.region;
        const Point at = world.has<Body>(placed) ? world.get<Body>(placed).position : Point{};
        world.emit(Act::of(RegionCrossed<Enters>{presence.region}, presence.entity, at));
    }
}

void watch_regions(World& world) {
    const Columns<const Region> regions = world.table<Region>();
    const Columns<Presence> presences = world.table<Presence>();
    if (regions.size() == 0 && presences.size() == 0) return;
    PresenceScratch& scratch = world.cache<PresenceScratch>();
    const Columns<const Rider> riders = world.table<Rider>();
    scratch.riders.clear();
    for (uint32_t row = 0; row < riders.size(); ++row) {
        const EntityId rider = world.id_of(riders.slot_of(row));
        scratch.riders.emplace_back(vehicle_of(world, rider), rider);
    }
    std::sort(scratch.riders.begin(), scratch.riders.end());

    scratch.now.clear();
    for (uint32_t row = 0; row < regions.size() && scratch.now.size() <= max_presences; ++row)
        find_presences(world, world.id_of(regions.slot_of(row)), scratch);
    if (scratch.now.size() > max_presences)
        return world.refuse(
            {}, {}, "regions hold more than " + std::to_string(max_presences) + " entities in all, so none is watched");
    std::sort(scratch.now.begin(), scratch.now.end());

    scratch.before.clear();
    for (uint32_t row = 0; row < presences.size(); ++row) scratch.before.push_back(presences.get(row));
    if (scratch.before == scratch.now) return;
    announce_those_only_in<false>(world, scratch.before, scratch.now);
    announce_those_only_in<true>(world, scratch.now, scratch.before);
    presences.untyped().resize(static_cast<uint32_t>(scratch.now.size()));
    for (uint32_t row = 0; row < presences.size(); ++row) presences.set(row, scratch.now[row]);
}

// One that is nothing but a region is not sent to clients, unless it is revealed.
Status hide_region(Spawning& spawning) {
    const Columns<Body> bodies = spawning.world.table<Body>();
    const Slot slot = spawning.entity.slot;
    if (bodies[&Body::kind][slot] == BodyKind::intangible) bodies[&Body::indoors][slot] = true;
    return {};
}

}  // namespace

bool covers(const Region& region, const Body& centre, Point at) {
    if (region.size == Offset{}) return within(centre.position, at, region.radius);
    const Direction ahead = direction_of(centre.facing);
    const Offset apart = at - centre.position;
    return abs(dot(apart, ahead)) <= region.size.x / 2 && abs(cross(ahead, apart)) <= region.size.y / 2;
}

std::vector<EntityId> those_inside(const World& world, EntityId region) {
    const Columns<const Presence> presences = world.table<Presence>();
    const EntityId* regions = presences[&Presence::region];
    const auto [first, last] = std::equal_range(regions, regions + presences.size(), region);
    const EntityId* entities = presences[&Presence::entity];
    return {entities + (first - regions), entities + (last - regions)};
}

void register_regions(Registry& registry) {
    registry.component<Region, Body>();
    registry.table<Presence>(max_presences);
    registry.act<RegionCrossed<true>>();
    registry.act<RegionCrossed<false>>();
    registry.on_spawn<Region>(hide_region);
    registry.prefab("region", {{"kind", "region"}, {"body.kind", "intangible"}, {"region", {}}});
    registry.system(Stage::sense, "regions", watch_regions);
}

}  // namespace borough
