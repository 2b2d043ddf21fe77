#include "sim/city/enemies/perception.hpp"

#include "sim/mechanics/deciding.hpp"
#include "sim/mechanics/gates.hpp"
#include "sim/mechanics/health.hpp"
#include "sim/mechanics/interactions.hpp"
#include "sim/mechanics/neighbours.hpp"
#include "sim/mechanics/players.hpp"

namespace borough {
namespace {

bool sees(const Barriers& barriers, const Body& eye, const Body& other) {
    return other.level == eye.level && !other.indoors && barriers.can_see(eye.position, other.position, eye.level);
}

// Of two who are as near, the one in the lower slot.
EntityId nearest_foe(const World& world, const Neighbours& neighbours, const Barriers& barriers,
                     const Perception& perception, Slot self) {
    const Columns<const Body> bodies = world.table<Body>();
    const Columns<const Playable> players = world.table<Playable>();
    if (players.size() == 0 || (!perception.hostile && !perception.grudges[0])) return {};
    const Body eye = bodies.get(self);
    std::pair<int64_t, Slot> nearest{squared(perception.detect), UINT32_MAX};
    neighbours.for_each(Box::around(eye.position, perception.detect), eye.level, [&](const Neighbour& other) {
        const std::pair rank{length_squared(other.position - eye.position), other.slot};
        if (other.slot == self || !players.has(other.slot) || rank >= nearest) return;
        const bool is_foe = perception.hostile || std::count(perception.grudges.begin(), perception.grudges.end(),
                                                             world.id_of(other.slot)) > 0;
        if (is_foe && sees(barriers, eye, bodies.get(other.slot))) nearest = rank;
    });
    return world.id_of(nearest.second);
}

bool keeps_target(const World& world, const Barriers& barriers, Perception& perception, Slot self) {
    const EntityId target = target_of(world, self);
    if (!target) return false;
    const Body eye = world.table<Body>().get(self);
    const Body other = world.get<Body>(target);
    // A `lose` inside `detect` would drop and find the same target by turns.
    if (!within(eye.position, other.position, std::max(perception.lose, perception.detect))) return false;
    perception.sees_target = sees(barriers, eye, other);
    if (perception.sees_target || perception.known != target) perception.seen_at = world.tick();
    return world.tick() - perception.seen_at < world.ticks(perception.memory);
}

void look_around(World& world) {
    const Columns<Perception> perceptions = world.table<Perception>();
    const Neighbours& neighbours = neighbours_of(world);
    const Barriers barriers(world);
    for_chunks(world.executor(), perceptions.size(), [&](Chunk chunk) {
        for_due_rows(world, chunk, [&](uint32_t row) {
            const Slot slot = perceptions.slot_of(row);
            Perception perception = perceptions.get(row);
            const bool is_alert = condition_of(world.table<Health>(), slot) == Condition::awake &&
                                  !world.table<Body>()[&Body::indoors][slot];
            if (!is_alert || !keeps_target(world, barriers, perception, slot)) {
                perception.target = is_alert ? nearest_foe(world, neighbours, barriers, perception, slot) : EntityId{};
                perception.sees_target = static_cast<bool>(perception.target);
                perception.seen_at = perception.target ? world.tick() : 0;
            }
            perception.known = perception.target;
            perceptions.set(row, perception);
        });
    });
}

void note_grudge(World& world, EntityId player, EntityId victim) {
    const Columns<Perception> perceptions = world.table<Perception>();
    const Body culprit = world.get<Body>(player);
    for (uint32_t row = 0; row < perceptions.size(); ++row) {
        const Slot slot = perceptions.slot_of(row);
        const Body eye = world.table<Body>().get(slot);
        const bool is_witness = within(eye.position, culprit.position, perceptions[&Perception::detect][row]) &&
                                condition_of(world.table<Health>(), slot) == Condition::awake &&
                                sees(Barriers(world), eye, culprit);
        if (!is_witness && slot != victim.slot) continue;
        auto& grudges = perceptions[&Perception::grudges][row];
        const auto place = std::find(grudges.begin(), grudges.end() - 1, player);
        std::rotate(grudges.begin(), place, place + 1);
        grudges[0] = player;
    }
}

// Death settles a grudge.
void forgive(World& world, EntityId player) {
    const Columns<Perception> perceptions = world.table<Perception>();
    for (uint32_t row = 0; row < perceptions.size(); ++row) {
        auto& grudges = perceptions[&Perception::grudges][row];
        std::fill(std::remove(grudges.begin(), grudges.end(), player), grudges.end(), EntityId{});
    }
}

void witness_harm(World& world) {
    for (const Act& act : world.acts()) {
        if (const std::optional<Hit> hit = act.as<Hit>(); hit && world.has<Playable>(act.by))
            note_grudge(world, act.by, hit->target);
        if (const auto blow = act.as<Interaction<How::knock_out>>(); blow && world.has<Playable>(act.by))
            note_grudge(world, act.by, blow->target);
        if (const std::optional<Death> death = act.as<Death>(); death && world.has<Playable>(death->target))
            forgive(world, death->target);
    }
    // Talk does not hold up a chase.
    const Columns<Listener> listeners = world.table<Listener>();
    for (uint32_t row = 0; row < listeners.size(); ++row) {
        const Slot slot = listeners.slot_of(row);
        if (world.table<Perception>().has(slot) && target_of(world, slot)) listeners[&Listener::until][row] = 0;
    }
}

}  // namespace

EntityId target_of(const World& world, Slot slot) {
    const Columns<const Perception> perceptions = world.table<Perception>();
    const EntityId target = perceptions[&Perception::target][perceptions.row_of(slot)];
    return target && target.slot != slot && world.has<Body>(target) && is_living(world, target) ? target : EntityId{};
}

void register_perception(Registry& registry) {
    registry.component<Perception, Body>();
    registry.system(Stage::decide, "perception", look_around);
    registry.system(Stage::react, "witnesses", witness_harm);
}

}  // namespace borough
