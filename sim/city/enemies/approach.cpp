#include "sim/city/enemies/approach.hpp"

#include "sim/city/enemies/perception.hpp"
#include "sim/map/queries.hpp"
#include "sim/mechanics/locomotion.hpp"
#include "sim/mechanics/movement/walls.hpp"

namespace borough {
namespace {

constexpr Metres arms_length = 0.5_m;
constexpr Metres narrowest_dead_zone = 0.2_m;

// Runs one way of approaching. It claims whoever has a target, and stops them when they lose it.
template <class Part, class State, class F>
void approach_targets(World& world, State Part::*state, F decide) {
    const Columns<Part> parts = world.table<Part>();
    const Locomotion locomotion(world);
    for_chunks(world.executor(), parts.size(), [&](Chunk chunk) {
        for_due_rows(world, chunk, [&](uint32_t row) {
            const Slot slot = parts.slot_of(row);
            const EntityId target = locomotion.claims.taken(slot) ? EntityId{} : target_of(world, slot);
            State& now = parts[state][row];
            if (!locomotion.claims.taken(slot) && (now == State::none) == static_cast<bool>(target))
                locomotion.stand(slot);
            now = target ? decide(locomotion, slot, parts.get(row), locomotion.bodies.get(target.slot)) : State::none;
        });
        for (uint32_t row = chunk.begin; row < chunk.end; ++row) {
            if (parts[state][row] != State::none) locomotion.claims.take(parts.slot_of(row));
        }
    });
}

Pursuit give_chase(const Locomotion& locomotion, Slot slot, const Chase& chase, const Body& target) {
    const Metres near_enough = locomotion.bodies[&Body::radius][slot] + target.radius + arms_length;
    const Journey journey = locomotion.travel(slot, {target.position, target.level, near_enough, chase.speed, true});
    if (journey != Journey::under_way) locomotion.face(slot, target.position);
    return Pursuit::chase;
}

// Once it moves, it goes on until it is well inside the dead zone, so that it never hovers at an edge.
Stance stance_at(const KeepDistance& keep, Metres gap) {
    const Metres zone = std::max(keep.dead_zone, narrowest_dead_zone);
    if (gap > keep.range + (keep.stance == Stance::close_in ? zone * 0.45_x : zone)) return Stance::close_in;
    if (gap < keep.range + (keep.stance == Stance::back_off ? zone * 0.15_x : 0_m)) return Stance::back_off;
    return Stance::hold;
}

Stance hold_distance(const Map& map, const Locomotion& locomotion, Slot slot, const KeepDistance& keep,
                     const Body& target) {
    const Body body = locomotion.bodies.get(slot);
    const Metres gap = distance(body.position, target.position);
    const Stance stance = stance_at(keep, gap);
    const Metres aimed_gap = keep.range + std::max(keep.dead_zone, narrowest_dead_zone) * 0.3_x;
    const Speed speed = std::min(abs(gap - aimed_gap) * 1.5_hz + 0.1_mps, keep.speed);
    if (stance == Stance::close_in) {
        locomotion.travel(slot, {target.position, target.level, arms_length, speed, true});
    } else {
        locomotion.go(
            slot, stance == Stance::hold
                      ? Velocity{}
                      : escape_from(map, body.position, body.level, angle_of(body.velocity), target.position) * speed);
        locomotion.face(slot, target.position);
    }
    return stance;
}

bool can_drift(const Map& map, const Body& body, Angle heading) {
    const Point ahead = body.position + direction_of(heading) * 1.5_m;
    if (!map.bounds().contains(ahead) || !way_is_clear(map, body.position, ahead, body.level, body.radius * 0.8_x))
        return false;
    const auto is_road = [&](Point at) { return surface_at(map, at, body.level) == Surface::carriageway; };
    return !is_road(ahead) || is_road(body.position);
}

void drift_about(const World& world, const Locomotion& locomotion, Slot slot, Roam& roam) {
    Random random = world.random(world.id_of(slot), "roam");
    const Seconds interval = decision_interval(world);
    const Body body = locomotion.bodies.get(slot);
    if (roam.drift == Drift::none || random.chance(roam.turn_rate * interval)) roam.heading = random.angle();
    if (roam.drift == Drift::roam && random.chance(roam.idle_rate * interval))
        roam.rests_until = world.after(random.between(2_s, 6_s));
    roam.drift = world.tick() < roam.rests_until ? Drift::rest : Drift::roam;
    if (roam.drift == Drift::rest) return locomotion.stand(slot);
    for (int attempt = 0; attempt < 4; ++attempt, roam.heading = random.angle()) {
        if (can_drift(world.map(), body, roam.heading))
            return locomotion.walk(slot, {direction_of(roam.heading), roam.speed});
    }
    locomotion.stand(slot);
}

void roam_freely(World& world) {
    const Columns<Roam> roams = world.table<Roam>();
    const Locomotion locomotion(world);
    for_chunks(world.executor(), roams.size(), [&](Chunk chunk) {
        for_due_rows(world, chunk, [&](uint32_t row) {
            Roam roam = roams.get(row);
            if (locomotion.claims.taken(roams.slot_of(row))) {
                roam.drift = Drift::none;
            } else {
                drift_about(world, locomotion, roams.slot_of(row), roam);
            }
            roams.set(row, roam);
        });
        for (uint32_t row = chunk.begin; row < chunk.end; ++row) locomotion.claims.take(roams.slot_of(row));
    });
}

}  // namespace

void register_pursuit(Registry& registry) {
    registry.component<Chase, Perception, Navigator>();
    registry.component<KeepDistance, Perception, Navigator>();
    registry.system(Stage::decide, "keep_distance", [](World& world) {
        approach_targets(world, &KeepDistance::stance,
                         [&](const Locomotion& locomotion, Slot slot, const KeepDistance& keep, const Body& target) {
                             return hold_distance(world.map(), locomotion, slot, keep, target);
                         });
    });
    registry.system(Stage::decide, "chase", [](World& world) { approach_targets(world, &Chase::pursuit, give_chase); });
}

void register_roaming(Registry& registry) {
    registry.component<Roam, Character>();
    registry.system(Stage::decide, "roam", roam_freely);
}

}  // namespace borough
