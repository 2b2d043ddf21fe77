#include "sim/mechanics/health.hpp"

#include "sim/mechanics/figures.hpp"
#include "sim/mechanics/locomotion.hpp"
#include "sim/mechanics/placing.hpp"
#include "sim/mechanics/players.hpp"
#include "sim/mechanics/seats.hpp"

namespace borough {
namespace {

// Calls visit(slot) for the few who are not awake.
template <class F>
void for_each_fallen(Columns<const Health> healths, F visit) {
    const Condition* conditions = healths[&Health::condition];
    for (Slot slot = 0; slot < healths.size(); slot += sizeof(uint64_t)) {
        uint64_t eight = 0;
        std::memcpy(&eight, conditions + slot, sizeof eight);
        for (Slot i = slot; eight != 0 && i < std::min<Slot>(slot + sizeof eight, healths.size()); ++i) {
            if (conditions[i] != Condition::awake && healths.has(i)) visit(i);
        }
    }
}

void hold_the_fallen(World& world) {
    const Locomotion locomotion(world);
    for_each_fallen(world.table<Health>(), [&](Slot slot) {
        locomotion.claims.take(slot);
        if (!locomotion.characters.has(slot)) return;
        locomotion.stand(slot);
        locomotion.face(slot, locomotion.bodies[&Body::facing][slot]);
        locomotion.characters[&Character::jump][slot] = locomotion.characters[&Character::flying][slot] = false;
    });
}

void end_falls(World& world) {
    const Columns<Health> healths = world.table<Health>();
    for_each_fallen(healths, [&](Slot slot) {
        const EntityId entity = world.id_of(slot);
        const Health health = healths.get(slot);
        if (world.tick() < health.until) return;
        if (health.condition != Condition::dead) return healths.set(slot, {health.points});
        if (world.has<Respawn>(entity)) {
            const Respawn respawn = world.get<Respawn>(entity);
            put_at(world, entity, {respawn.post, respawn.level});
            return healths.set(slot, {respawn.points});
        }
        const Body body = world.get<Body>(entity);
        if (in_sight_of_a_player(world, body.position, body.level)) {
            healths[&Health::until][slot] = world.after(1_s);
        } else {
            world.destroy(entity);
        }
    });
}

Status remember_post(Spawning& spawning) {
    World& world = spawning.world;
    // Body's own hook runs last, and the post is wherever that puts it.
    if (Status placed = place_body(spawning); !placed) return placed;
    const Body body = world.get<Body>(spawning.entity);
    world.put(spawning.entity, Respawn{body.position, body.level, world.get<Health>(spawning.entity).points});
    return {};
}

}  // namespace

bool hurt(World& world, EntityId by, const Hit& hit) {
    if (!world.has<Health>(hit.target) || !is_living(world, hit.target)) return true;
    Harming harming{by, hit};
    world.registry().consult(world, harming);
    if (harming.vetoed) return false;
    const Hit& dealt = harming.hit;
    Health health = world.get<Health>(dealt.target);
    const Point at = world.get<Body>(dealt.target).position;
    health.points = max(health.points - dealt.damage, 0_x);
    world.emit(Act::of(dealt, by, at));
    if (health.points == 0_x) {
        const HarmTuning tuning = world.single<HarmTuning>();
        health.condition = Condition::dead;
        health.until = world.after(world.has<Respawn>(dealt.target) ? tuning.respawn : tuning.body_lies);
        world.table<Body>()[&Body::velocity][dealt.target.slot] = {};
        world.emit(Act::of(Death{dealt.target, dealt.weapon, dealt.damage}, by, at));
    }
    world.put(dealt.target, health);
    return true;
}

void put_to_sleep(World& world, EntityId entity, Seconds duration) {
    if (!world.has<Health>(entity) || !is_living(world, entity) || world.has<Animal>(entity)) return;
    world.put(entity, Health{world.get<Health>(entity).points, Condition::asleep, world.after(duration)});
}

bool in_sight_of_a_player(const World& world, Point at, Level level) {
    const Columns<const Playable> players = world.table<Playable>();
    const Metres sight = world.single<HarmTuning>().sight;
    const Barriers barriers(world);
    for (uint32_t row = 0; row < players.size(); ++row) {
        const Body body = world.table<Body>().get(players.slot_of(row));
        if (!within(body.position, at, sight)) continue;
        // A player who is down may still be looking from above.
        const Figure viewer = person_at(world.map(), body.position, body.level, body.height);
        const Figure other = person_at(world.map(), at, level);
        if (within(viewer, other, sight) && sees(barriers, viewer, other)) return true;
    }
    return false;
}

void register_health(Registry& registry) {
    registry.single<HarmTuning>();
    registry.component<Animal>();
    registry.act<Hit>();
    registry.act<Death>();
    registry.act<Shot>();
    registry.on_spawn<Respawn>(remember_post);
    registry.system(Stage::decide, "fallen", hold_the_fallen);
    registry.system(Stage::upkeep, "recovery", end_falls);
}

void register_health_components(Registry& registry) {
    registry.component<Rider, Character>();
    registry.component<Health, Body>(Storage::by_slot);
    registry.component<Respawn, Health>();
}

}  // namespace borough
