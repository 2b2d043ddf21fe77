#include "sim/mechanics/mechanics.hpp"

#include "sim/mechanics/knockback.hpp"
#include "sim/mechanics/locomotion.hpp"
#include "sim/mechanics/placing.hpp"
#include "sim/mechanics/seats.hpp"

namespace borough {
namespace {

struct PlaceBody {
    EntityId entity;
    Point at;
    Level level = 0;

    static constexpr std::string_view label = "place";
    static constexpr auto fields() {
        using T = PlaceBody;
        return field_list(field("entity", &T::entity).required(), field("at", &T::at).required(),
                          field("level", &T::level));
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

Status place_entity(World& world, const PlaceBody& command) {
    if (!world.has<Body>(command.entity)) return Error{"the entity has no body"};
    if (Status open = check_place(world.map(), command.at, command.level); !open) return open;
    throw_out(world, command.entity);
    put_at(world, command.entity, {command.at, command.level, world.get<Body>(command.entity).facing});
    Locomotion(world).end_journey(command.entity.slot);
    return {};
}

Status push_entity(World& world, const PushBody& command) {
    if (!world.has<Body>(command.entity)) return Error{"the entity has no body"};
    shove(world, command.entity, command.velocity);
    return {};
}

}  // namespace

void register_body_commands(Registry& registry) {
    registry.command<PlaceBody>(place_entity);
    registry.command<PushBody>(push_entity);
}

}  // namespace borough
