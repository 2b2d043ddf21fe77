#include "sim/city/enemies/perception.hpp"

#include "sim/mechanics/deciding.hpp"
#include "sim/mechanics/figures.hpp"
#include "sim/mechanics/health.hpp"
#include "sim/mechanics/interactions.hpp"
#include "sim/mechanics/players.hpp"

namespace borough {
namespace {

bool can_make_out(const World& world, const Barriers& barriers, const Figure& viewer, Slot slot, const Figure& other) {
    return !world.table<Body>()[&Body::indoors][slot] && sees(barriers, viewer, other);
}

// Of two who are as near, the one in the lower slot.
EntityId nearest_foe(const World& world, const Neighbours& neighbours, const Barriers& barriers,
                     const Perception& perception, Slot self) {
    const Columns<const Body> bodies = world.table<Body>();
    const Columns<const Playable> players = world.table<Playable>();
    if (players.size() == 0 || (!perception.hostile && !perception.grudges[0])) return {};
    const Body body = bodies.get(self);
    std::pair<int64_t, Slot> nearest{squared(perception.detect), UINT32_MAX};
    const Box area = Box::around(body.position, perception.detect);
    for_each_in_space(world.map(), neighbours, area, body.level, [&](const Neighbour& other) {
        if (other.slot == self || !players.has(other.slot)) return;
        const bool is_foe = perception.hostile || std::count(perception.grudges.begin(), perception.grudges.end(),
                                                             world.id_of(other.slot)) > 0;
        if (!is_foe) return;
        const Figure viewer = figure_of(world, self, body);
        const Figure foe = figure_of(world, other.slot);
        const Metres rise = foe.feet.elevation - viewer.feet.elevation;
        const std::pair rank{length_squared(other.position - body.position) + squared(rise), other.slot};
        if (rank < nearest && can_make_out(world, barriers, viewer, other.slot, foe)) nearest = rank;
    });
    return world.id_of(nearest.second);
}

bool keeps_target(const World& world, const Barriers& barriers, Perception& perception, Slot self) {
    const EntityId target = target_of(world, self);
    if (!target) return false;
    const Figure viewer = figure_of(world, self);
    const Figure other = figure_of(world, target.slot);
    // A `lose` inside `detect` would drop and find the same target by turns.
    if (!within(viewer, other, std::max(perception.lose, perception.detect))) return false;
    perception.sees_target = can_make_out(world, barriers, viewer, target.slot, other);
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

bool is_witness(const World& world, Slot slot, Slot culprit_slot, const Figure& culprit) {
    const Columns<const Perception> perceptions = world.table<Perception>();
    const Metres detect = perceptions[&Perception::detect][perceptions.row_of(slot)];
    if (!within(world.table<Body>()[&Body::position][slot], culprit.feet.at, detect)) return false;
    if (condition_of(world.table<Health>(), slot) != Condition::awake) return false;
    const Figure viewer = figure_of(world, slot);
    return within(viewer, culprit, detect) && can_make_out(world, Barriers(world), viewer, culprit_slot, culprit);
}

void note_grudge(World& world, EntityId player, EntityId victim) {
    const Columns<Perception> perceptions = world.table<Perception>();
    const Figure culprit = figure_of(world, player.slot);
    for (uint32_t row = 0; row < perceptions.size(); ++row) {
        const Slot slot = perceptions.slot_of(row);
        if (slot != victim.slot && !is_witness(world, slot, player.slot, culprit)) continue;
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
