#include "sim/mechanics/mechanics.hpp"

#include "sim/mechanics/body_scan.hpp"
#include "sim/mechanics/contacts.hpp"
#include "sim/mechanics/knockback.hpp"
#include "sim/mechanics/locomotion.hpp"
#include "sim/mechanics/movement/walls.hpp"
#include "sim/mechanics/placing.hpp"
#include "sim/mechanics/seats.hpp"

namespace borough {
namespace {

struct PlaceBody {
    EntityId entity;
    Point at;
    Level level = 0;
    Metres elevation;

    static constexpr std::string_view label = "place";
    static constexpr auto fields() {
        using T = PlaceBody;
        return field_list(field("entity", &T::entity).required(), field("at", &T::at).required(),
                          field("level", &T::level), elevation_field(&T::elevation));
    }
};

struct PushBody {
    EntityId entity;
    Velocity velocity;

    static constexpr std::string_view label = "push";
    static constexpr auto fields() {
        return field_list(field("entity", &PushBody::entity).required(),
                          field("velocity", &PushBody::velocity).required());
    }
};

void teleport(World& world, EntityId entity, Point to, Level level) {
    put_at(world, entity, {to, level, world.get<Body>(entity).facing});
    Locomotion(world).end_journey(entity.slot);
    Teleported event{entity};
    world.registry().consult(world, event);
}

std::vector<EntityId> characters_on(const World& world, EntityId platform) {
    std::vector<EntityId> carried;
    const Columns<const Body> bodies = world.table<Body>();
    const Seams seams(world.map());
    const Body floor = bodies.get(platform.slot);
    for (const Slot slot : bodies_within(bodies, floor.position, max_body_radius * 2)) {
        if (!world.table<Character>().has(slot) || slot == platform.slot) continue;
        const Body body = bodies.get(slot);
        if (body.indoors || way_out(floor, body.position, 0.01_m) == Offset{}) continue;
        if (seams.let_touch(bodies, platform.slot, slot)) carried.push_back(world.id_of(slot));
    }
    return carried;
}

// Each keeps its place on the platform, as far as walls allow.
void bring_along_those_on(World& world, const PlaceBody& command) {
    const Point from = world.get<Body>(command.entity).position;
    std::vector<std::pair<EntityId, Motion>> moves;
    for (const EntityId rider : characters_on(world, command.entity)) {
        const Body body = world.get<Body>(rider);
        Motion motion{.position = command.at, .level = command.level};
        slide(motion, body.position - from, body.radius, world.map());
        moves.emplace_back(rider, motion);
    }
    for (const auto& [rider, motion] : moves) teleport(world, rider, motion.position, motion.level);
}

Status place_entity(World& world, const PlaceBody& command) {
    if (!world.has<Body>(command.entity)) return Error{"the entity has no body"};
    const BodyKind kind = world.get<Body>(command.entity).kind;
    if (Status open = check_place(world.map(), command.at, command.level, kind); !open) return open;
    throw_out(world, command.entity);
    if (world.has<Platform>(command.entity)) bring_along_those_on(world, command);
    teleport(world, command.entity, command.at, command.level);
    return {};
}

Status push_entity(World& world, const PushBody& command) {
    if (!world.has<Body>(command.entity)) return Error{"the entity has no body"};
    shove(world, command.entity, command.velocity);
    return {};
}

}  // namespace

void register_body_commands(Registry& registry) {
    register_spawning_on_ground(registry);
    register_command_at(registry, &PlaceBody::at, place_entity);
    registry.command<PushBody>(push_entity);
}

}  // namespace borough
