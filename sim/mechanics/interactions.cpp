#include "sim/mechanics/interactions.hpp"

#include "sim/mechanics/crashes.hpp"
#include "sim/mechanics/figures.hpp"
#include "sim/mechanics/health.hpp"
#include "sim/mechanics/locomotion.hpp"
#include "sim/mechanics/players.hpp"

namespace borough {
namespace {

constexpr Metres alarming_distance = 40_m;

struct Interact {
    EntityId entity;
    EntityId target;
    How how = How::talk;

    static constexpr std::string_view label = "interact";
    static constexpr auto fields() {
        return field_list(field("entity", &Interact::entity).required(), field("target", &Interact::target).required(),
                          field("how", &Interact::how).required());
    }
};

bool is_person(const World& world, EntityId entity) {
    return world.has<Character>(entity) && !world.has<Animal>(entity);
}

Status suits_condition(Condition condition, How how) {
    if (how == How::search) return condition != Condition::awake ? Status{} : Error{"the target is not down"};
    if (condition == Condition::dead) return Error{"the target is dead"};
    if (how == How::wake) return condition == Condition::asleep ? Status{} : Error{"the target is awake"};
    return condition == Condition::awake ? Status{} : Error{"the target is asleep"};
}

template <How Kind>
void announce(World& world, EntityId person, EntityId target) {
    world.emit(Act::of(Interaction<Kind>{target}, person, world.get<Body>(person).position));
}

void listen(World& world) {
    const Columns<Listener> listeners = world.table<Listener>();
    const Locomotion locomotion(world);
    // Backward, as removing a row moves the last one.
    for (uint32_t row = listeners.size(); row-- > 0;) {
        const Slot slot = listeners.slot_of(row);
        const Listener listener = listeners.get(row);
        if (world.tick() >= listener.until || !world.has<Body>(listener.speaker) || !locomotion.claims.take(slot)) {
            listeners.untyped().detach(slot);
            continue;
        }
        locomotion.stand(slot);
        locomotion.face(slot, locomotion.bodies[&Body::position][listener.speaker.slot]);
    }
}

void alarm_listeners(World& world) {
    const Columns<Listener> listeners = world.table<Listener>();
    for (uint32_t row = 0; row < listeners.size(); ++row) {
        const EntityId id = world.id_of(listeners.slot_of(row));
        for (const Act& act : world.acts()) {
            const std::optional<Hit> hit = act.as<Hit>();
            const std::optional<Shot> shot = act.as<Shot>();
            if ((hit && hit->target == id) ||
                (shot && shot->loud && within(act.at, world.get<Body>(id).position, alarming_distance)))
                listeners[&Listener::until][row] = 0;
        }
    }
}

Status order_interaction(World& world, const Interact& command) {
    return interact(world, command.entity, command.target, command.how);
}

}  // namespace

Status can_act(const World& world, EntityId person) {
    if (!is_person(world, person)) return Error{"only people do that"};
    if (condition_of(world.table<Health>(), person.slot) != Condition::awake)
        return Error{"the entity is dead or asleep"};
    if (world.has<Thrown>(person)) return Error{"the entity has been thrown, and is not on its feet yet"};
    return world.get<Body>(person).indoors ? Status{Error{"the entity is indoors or in a car"}} : Status{};
}

Status can_interact(const World& world, EntityId person, EntityId target, How how) {
    if (Status able = can_act(world, person); !able) return able;
    if (!is_person(world, target) || target == person) return Error{"the target is not another person"};
    const Figure self = figure_of(world, person.slot);
    const Figure other = figure_of(world, target.slot);
    if (world.get<Body>(target).indoors || !share_space(world.map(), self.level, other.level) ||
        !within(self, other, world.single<InteractionTuning>().reach))
        return Error{"the target is out of reach"};
    if (!sees(Barriers(world), self, other)) return Error{"a wall is in the way"};
    if (how == How::knock_out && !world.has<Health>(target)) return Error{"the target has no \"health\""};
    return suits_condition(condition_of(world.table<Health>(), target.slot), how);
}

Status interact(World& world, EntityId person, EntityId target, How how) {
    if (Status able = can_interact(world, person, target, how); !able) return able;
    const InteractionTuning tuning = world.single<InteractionTuning>();
    switch (how) {
        case How::talk:
            // Whether to listen is up to a player.
            if (!is_controlled(world, target)) world.put(target, Listener{person, world.after(tuning.talk)});
            announce<How::talk>(world, person, target);
            break;
        case How::knock_out:
            put_to_sleep(world, target, tuning.knock_out);
            announce<How::knock_out>(world, person, target);
            break;
        case How::search: announce<How::search>(world, person, target); break;
        case How::wake:
            world.put(target, Health{world.get<Health>(target).points});
            announce<How::wake>(world, person, target);
            break;
    }
    return {};
}

void register_interactions(Registry& registry) {
    registry.component<Listener, Character>();
    registry.single<InteractionTuning>();
    registry.act<Interaction<How::talk>>();
    registry.act<Interaction<How::knock_out>>();
    registry.act<Interaction<How::search>>();
    registry.act<Interaction<How::wake>>();
    registry.command<Interact>(order_interaction);
    registry.system(Stage::decide, "listeners", listen);
    registry.system(Stage::upkeep, "alarms", alarm_listeners);
}

}  // namespace borough
