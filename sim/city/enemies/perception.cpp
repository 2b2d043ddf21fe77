#include "sim/city/enemies/perception.hpp"

#include "sim/mechanics/deciding.hpp"
#include "sim/mechanics/figures.hpp"
#include "sim/mechanics/health.hpp"
#include "sim/mechanics/interactions.hpp"
#include "sim/mechanics/players.hpp"
#include "sim/mechanics/seats.hpp"

namespace borough {
namespace {

// Anything faster than a brisk walk is heard.
constexpr Speed quiet_pace = 2_mps;

bool can_make_out(const World& world, const Barriers& barriers, const Perception& perception, const Figure& viewer,
                  Slot slot) {
    const bool is_hidden =
        world.table<Body>()[&Body::indoors][slot] && !(perception.sees_riders && world.table<Rider>().has(slot));
    return !is_hidden && sees(barriers, viewer, figure_of(world, slot));
}

bool is_in_field_of_view(const Perception& perception, const Body& body, Point at) {
    if (perception.field_of_view >= 360_x) return true;
    const int64_t steps_aside = std::abs((angle_of(at - body.position) - body.facing).signed_steps());
    return steps_aside * 2 * 360 <= perception.field_of_view.raw;
}

bool is_foe(const Perception& perception, EntityId player) {
    return perception.hostile || std::count(perception.grudges.begin(), perception.grudges.end(), player) > 0;
}

// That it sees or hears. Of two who are as near, the one in the lower slot.
EntityId nearest_foe(const World& world, const Neighbours& neighbours, const Barriers& barriers,
                     const Perception& perception, Slot self) {
    const Columns<const Body> bodies = world.table<Body>();
    const Columns<const Playable> players = world.table<Playable>();
    if (players.size() == 0 || (!perception.hostile && !perception.grudges[0])) return {};
    const Body body = bodies.get(self);
    const Metres reach = max(perception.detect, perception.footsteps);
    std::pair<int64_t, Slot> nearest{squared(reach), UINT32_MAX};
    const auto consider = [&](Slot slot, bool runs) {
        if (slot == self || !players.has(slot) || !is_foe(perception, world.id_of(slot))) return;
        const Figure viewer = figure_of(world, self, body);
        const Figure foe = figure_of(world, slot);
        const std::pair rank{
            length_squared(foe.feet.at - body.position) + squared(foe.feet.elevation - viewer.feet.elevation), slot};
        if (rank >= nearest) return;
        const bool is_heard = runs && perception.footsteps > 0_m && rank.first <= squared(perception.footsteps);
        const bool is_in_view =
            rank.first <= squared(perception.detect) && is_in_field_of_view(perception, body, foe.feet.at);
        if (is_heard || (is_in_view && can_make_out(world, barriers, perception, viewer, slot))) nearest = rank;
    };
    for_each_in_space(world.map(), neighbours, Box::around(body.position, reach), body.level,
                      [&](const Neighbour& other) {
                          consider(other.slot, length_squared(other.velocity) > squared(quiet_pace));
                          if (perception.sees_riders && other.kind == BodyKind::driven)
                              for_each_rider(world, world.id_of(other.slot),
                                             [&](EntityId rider, const Rider&) { consider(rider.slot, false); });
                      });
    return world.id_of(nearest.second);
}

bool keeps_target(const World& world, const Barriers& barriers, Perception& perception, Slot self) {
    const EntityId target = target_of(world, self);
    if (!target) return false;
    const Figure viewer = figure_of(world, self);
    const Figure other = figure_of(world, target.slot);
    // A `lose` within reach of a sense would drop and find the same target by turns.
    const Metres sight = max(perception.lose, perception.detect);
    if (!within(viewer, other, std::max({sight, perception.hearing, perception.footsteps}))) return false;
    perception.sees_target =
        within(viewer, other, sight) && can_make_out(world, barriers, perception, viewer, target.slot);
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
                perception.sees_target =
                    perception.target &&
                    can_make_out(world, barriers, perception, figure_of(world, slot), perception.target.slot);
                perception.seen_at = perception.target ? world.tick() : 0;
            }
            perception.known = perception.target;
            perceptions.set(row, perception);
        });
    });
}

void note_grudge(World& world, EntityId player, EntityId victim) {
    const Columns<Perception> perceptions = world.table<Perception>();
    for (uint32_t row = 0; row < perceptions.size(); ++row) {
        const Slot slot = perceptions.slot_of(row);
        if (slot != victim.slot && !notices(world, slot, player.slot)) continue;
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

void hear_shot(World& world, EntityId player, Point at) {
    const Columns<Perception> perceptions = world.table<Perception>();
    for (uint32_t row = 0; row < perceptions.size(); ++row) {
        const Metres hearing = perceptions[&Perception::hearing][row];
        const Slot slot = perceptions.slot_of(row);
        if (hearing == 0_m || !within(world.table<Body>()[&Body::position][slot], at, hearing)) continue;
        const EntityId target = target_of(world, slot);
        if (!is_foe(perceptions.get(row), player) || (target && target != player)) continue;
        perceptions[&Perception::target][row] = player;
        perceptions[&Perception::seen_at][row] = world.tick();
    }
}

void witness_harm(World& world) {
    for (const Act& act : world.acts()) {
        if (const std::optional<Hit> hit = act.as<Hit>(); hit && world.has<Playable>(act.by))
            note_grudge(world, act.by, hit->target);
        if (const auto blow = act.as<Interaction<How::knock_out>>(); blow && world.has<Playable>(act.by))
            note_grudge(world, act.by, blow->target);
        if (const std::optional<PullOut> theft = act.as<PullOut>(); theft && world.has<Playable>(act.by))
            note_grudge(world, act.by, theft->target);
        if (const std::optional<Shot> shot = act.as<Shot>(); shot && shot->loud && world.has<Playable>(act.by))
            hear_shot(world, act.by, act.at);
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

bool notices(const World& world, Slot slot, Slot other) {
    const Columns<const Perception> perceptions = world.table<Perception>();
    const Columns<const Body> bodies = world.table<Body>();
    const Perception perception = perceptions.get(perceptions.row_of(slot));
    const Point at = bodies[&Body::position][other];
    if (!within(bodies[&Body::position][slot], at, perception.detect)) return false;
    if (condition_of(world.table<Health>(), slot) != Condition::awake) return false;
    if (!is_in_field_of_view(perception, bodies.get(slot), at)) return false;
    const Figure viewer = figure_of(world, slot);
    return within(viewer, figure_of(world, other), perception.detect) &&
           can_make_out(world, Barriers(world), perception, viewer, other);
}

void register_perception(Registry& registry) {
    registry.component<Perception, Body>();
    registry.system(Stage::decide, "perception", look_around);
    registry.system(Stage::react, "witnesses", witness_harm);
}

}  // namespace borough
