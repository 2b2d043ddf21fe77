#include "sim/city/enemies/approach.hpp"

#include "sim/city/enemies/perception.hpp"
#include "sim/map/queries.hpp"
#include "sim/mechanics/legs.hpp"
#include "sim/mechanics/movement/walls.hpp"

namespace borough {
namespace {

constexpr Metres arms_length = 0.5_m;
constexpr Metres narrowest_dead_zone = 0.2_m;

// Runs one way of approaching. It claims whoever has a target, and stops them when they lose it.
template <class Part, class State, class F>
void approach_targets(World& world, State Part::*state, F decide) {
    const Columns<Part> parts = world.table<Part>();
    const Legs legs(world);
    for_chunks(world.executor(), parts.size(), [&](Chunk chunk) {
        for_due_rows(world, chunk, [&](uint32_t row) {
            const Slot slot = parts.slot_of(row);
            const EntityId target = legs.claims.taken(slot) ? EntityId{} : target_of(world, slot);
            State& now = parts[state][row];
            if (!legs.claims.taken(slot) && (now == State::none) == static_cast<bool>(target)) legs.stand(slot);
            now = target ? decide(legs, slot, parts.get(row), legs.bodies.get(target.slot)) : State::none;
        });
        for (uint32_t row = chunk.begin; row < chunk.end; ++row) {
            if (parts[state][row] != State::none) legs.claims.take(parts.slot_of(row));
        }
    });
}

Pursuit give_chase(const Legs& legs, Slot slot, const Chase& chase, const Body& target) {
    const Metres near_enough = legs.bodies[&Body::radius][slot] + target.radius + arms_length;
    const Journey journey = legs.travel(slot, {target.position, target.level, near_enough, chase.speed, true});
    if (journey != Journey::under_way) legs.face(slot, target.position);
    return Pursuit::chase;
}

// Once it moves, it goes on until it is well inside the dead zone, so that it never hovers at an edge.
Stance stance_at(const KeepDistance& keep, Metres gap) {
    const Metres zone = std::max(keep.dead_zone, narrowest_dead_zone);
    if (gap > keep.range + (keep.stance == Stance::close_in ? zone * 0.45_x : zone)) return Stance::close_in;
    if (gap < keep.range + (keep.stance == Stance::back_off ? zone * 0.15_x : 0_m)) return Stance::back_off;
    return Stance::hold;
}

Stance hold_distance(const Map& map, const Legs& legs, Slot slot, const KeepDistance& keep, const Body& target) {
    const Body body = legs.bodies.get(slot);
    const Metres gap = distance(body.position, target.position);
    const Stance stance = stance_at(keep, gap);
    const Metres aimed_gap = keep.range + std::max(keep.dead_zone, narrowest_dead_zone) * 0.3_x;
    const Speed speed = std::min(abs(gap - aimed_gap) * 1.5_hz + 0.1_mps, keep.speed);
    if (stance == Stance::close_in) {
        legs.travel(slot, {target.position, target.level, arms_length, speed, true});
    } else {
        legs.go(slot,
                stance == Stance::hold
                    ? Velocity{}
                    : escape_from(map, body.position, body.level, angle_of(body.velocity), target.position) * speed);
        legs.face(slot, target.position);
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

void drift_about(const World& world, const Legs& legs, Slot slot, Roam& roam) {
    Random random = world.random(world.id_of(slot), "roam");
    const Seconds interval = decision_interval(world);
    const Body body = legs.bodies.get(slot);
    if (roam.drift == Drift::none || random.chance(roam.turn_rate * interval)) roam.heading = random.angle();
    if (roam.drift == Drift::roam && random.chance(roam.idle_rate * interval))
        roam.rests_until = world.after(random.between(2_s, 6_s));
    roam.drift = world.tick() < roam.rests_until ? Drift::rest : Drift::roam;
    if (roam.drift == Drift::rest) return legs.stand(slot);
    for (int attempt = 0; attempt < 4; ++attempt, roam.heading = random.angle()) {
        if (can_drift(world.map(), body, roam.heading))
            return legs.walk(slot, {direction_of(roam.heading), roam.speed});
    }
    legs.stand(slot);
}

void roam_freely(World& world) {
    const Columns<Roam> roams = world.table<Roam>();
    const Legs legs(world);
    for_chunks(world.executor(), roams.size(), [&](Chunk chunk) {
        for_due_rows(world, chunk, [&](uint32_t row) {
            Roam roam = roams.get(row);
            if (legs.claims.taken(roams.slot_of(row))) {
                roam.drift = Drift::none;
            } else {
                drift_about(world, legs, roams.slot_of(row), roam);
            }
            roams.set(row, roam);
        });
        for (uint32_t row = chunk.begin; row < chunk.end; ++row) legs.claims.take(roams.slot_of(row));
    });
}

}  // namespace

void register_pursuit(Registry& registry) {
    registry.component<Chase, Perception, Navigator>();
    registry.component<KeepDistance, Perception, Navigator>();
    registry.system(Stage::decide, "keep_distance", [](World& world) {
        approach_targets(world, &KeepDistance::stance,
                         [&](const Legs& legs, Slot slot, const KeepDistance& keep, const Body& target) {
                             return hold_distance(world.map(), legs, slot, keep, target);
                         });
    });
    registry.system(Stage::decide, "chase", [](World& world) { approach_targets(world, &Chase::pursuit, give_chase); });
}

void register_roaming(Registry& registry) {
    registry.component<Roam, Character>();
    registry.system(Stage::decide, "roam", roam_freely);
}

}  // namespace borough
