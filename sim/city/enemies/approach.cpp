#include "sim/city/enemies/approach.hpp"

#include "sim/city/enemies/perception.hpp"
#include "sim/city/enemies/vantage.hpp"
#include "sim/map/queries.hpp"
#include "sim/mechanics/locomotion.hpp"
#include "sim/mechanics/movement/walls.hpp"

namespace borough {
namespace {

constexpr Metres arms_length = 0.5_m;
constexpr Metres narrowest_dead_zone = 0.2_m;
constexpr Seconds longest_seeking = 10_s;

// Runs one way of approaching. It claims whoever it gives a state, and stops them when that ends.
// decide(locomotion, slot, part, target) gives the state, and the target may be nobody.
template <class Part, class State, class F>
void approach_targets(World& world, State Part::*state, F decide) {
    const Columns<Part> parts = world.table<Part>();
    const Locomotion locomotion(world);
    for_chunks(world.executor(), parts.size(), [&](Chunk chunk) {
        for_due_rows(world, chunk, [&](uint32_t row) {
            const Slot slot = parts.slot_of(row);
            if (locomotion.claims.taken(slot)) {
                parts[state][row] = State::none;
                return;
            }
            const EntityId target = target_of(world, slot);
            Part part = parts.get(row);
            if (part.*state == State::none && !target) return;
            if (part.*state == State::none) locomotion.stand(slot);
            part.*state = decide(world, locomotion, slot, part, target);
            if (part.*state == State::none) locomotion.stand(slot);
            parts.set(row, part);
        });
        for (uint32_t row = chunk.begin; row < chunk.end; ++row) {
            if (parts[state][row] != State::none) locomotion.claims.take(parts.slot_of(row));
        }
    });
}

Pursuit give_chase(const World& /*world*/, const Locomotion& locomotion, Slot slot, const Chase& chase,
                   EntityId quarry) {
    if (!quarry) return Pursuit::none;
    const Body target = locomotion.bodies.get(quarry.slot);
    const Metres near_enough = locomotion.bodies[&Body::radius][slot] + target.radius + arms_length;
    const Journey journey = locomotion.travel(slot, {target.position, target.level, near_enough, chase.speed, true});
    if (journey != Journey::under_way) locomotion.face(slot, target.position);
    return Pursuit::chase;
}

// Once it moves, it goes on until it is well inside the dead zone, so that it never hovers at an edge.
Stance stance_at(const KeepDistance& keep, Metres gap) {
    const Metres zone = max(keep.dead_zone, narrowest_dead_zone);
    if (gap > keep.range + (keep.stance == Stance::close_in ? zone * 0.45_x : zone)) return Stance::close_in;
    if (gap < keep.range + (keep.stance == Stance::back_off ? zone * 0.15_x : 0_m)) return Stance::back_off;
    return Stance::hold;
}

Metres aimed_gap(const KeepDistance& keep) { return keep.range + max(keep.dead_zone, narrowest_dead_zone) * 0.3_x; }

Journey go_to_vantage(const Locomotion& locomotion, Slot slot, const KeepDistance& keep) {
    return locomotion.travel(slot, {keep.vantage, keep.vantage_level, 0.15_m, keep.speed, true});
}

// It keeps to the place that it chose while that would still do, or it would dither between the two sides.
Stance regain_sight(const World& world, const Locomotion& locomotion, Slot slot, KeepDistance& keep, const Figure& self,
                    const Figure& target) {
    const bool is_seeking = keep.seeks_until != 0 && keep.stance != Stance::none;
    const Figure there = moved_to(world.map(), self, keep.vantage, keep.vantage_level);
    const bool will_do = is_seeking && has_line_of_fire(world, locomotion, there, target) &&
                         within(there, target, aimed_gap(keep) + 2_m);
    if (!will_do) {
        const Figure found = find_vantage(world, locomotion, self, target, aimed_gap(keep));
        keep.vantage = found.feet.at;
        keep.vantage_level = found.level;
    }
    keep.seeks_until = world.after(longest_seeking);
    const Journey journey = go_to_vantage(locomotion, slot, keep);
    if (journey == Journey::under_way) return Stance::close_in;
    // It is there and sees nothing, or cannot get there. Only the target's own place is sure to do.
    if (journey == Journey::arrived || !within(keep.vantage, target.feet.at, arms_length)) {
        keep.vantage = target.feet.at;
        if (world.map().has_height()) keep.vantage_level = target.level;
    }
    locomotion.face(slot, target.feet.at);
    return Stance::hold;
}

// With its target forgotten, it still goes to look from the place that it was making for.
Stance finish_seeking(const World& world, const Locomotion& locomotion, Slot slot, KeepDistance& keep) {
    if (world.tick() < keep.seeks_until && go_to_vantage(locomotion, slot, keep) == Journey::under_way)
        return Stance::close_in;
    keep.seeks_until = 0;
    return Stance::none;
}

// A flat map's decks go on past their ramps, so there the level that it is on will do.
Level level_ahead(const Map& map, Point from, Point to, Level level) {
    return map.has_height() ? level_after(map, from, to, level) : level;
}

bool keeps_line_of_fire(const World& world, const Locomotion& locomotion, const Figure& self, Direction way,
                        const Figure& target) {
    const Point ahead = self.feet.at + way * 0.75_m;
    const Level level = level_ahead(world.map(), self.feet.at, ahead, self.level);
    return has_line_of_fire(world, locomotion, moved_to(world.map(), self, ahead, level), target);
}

// Zero where it is cornered, or would lose sight of the target by it.
Direction retreat_from(const World& world, const Locomotion& locomotion, Slot slot, const Figure& self,
                       const Figure& target) {
    const Angle heading = angle_of(locomotion.bodies[&Body::velocity][slot]);
    const Direction away =
        escape_from(world.map(), locomotion.standing, self.feet.at, self.level, heading, target.feet.at);
    return keeps_line_of_fire(world, locomotion, self, away, target) ? away : Direction{};
}

// The path to a target on another floor may lead far away, when a few steps on this one would bring it in range.
void close_in_on(const World& world, const Locomotion& locomotion, Slot slot, const Figure& self, const Figure& target,
                 Speed speed) {
    constexpr Metres look_ahead = 1.5_m;
    const Direction way = direction_of(target.feet.at - self.feet.at);
    const Point ahead = self.feet.at + way * look_ahead;
    const bool keeps_to_its_floor = self.level != target.level && !within(self.feet.at, target.feet.at, look_ahead) &&
                                    way_is_clear(world.map(), self.feet.at, ahead, self.level, self.radius) &&
                                    !locomotion.standing.stand_between(self.feet.at, ahead, self.level, self.radius) &&
                                    keeps_line_of_fire(world, locomotion, self, way, target);
    if (keeps_to_its_floor) return locomotion.walk(slot, {way, speed});
    locomotion.travel(slot, {target.feet.at, target.level, arms_length, speed, true});
}

Stance hold_distance(const World& world, const Locomotion& locomotion, Slot slot, KeepDistance& keep, EntityId quarry) {
    if (!quarry) return finish_seeking(world, locomotion, slot, keep);
    const Figure self = figure_of(world, slot);
    const Figure target = figure_of(world, quarry.slot);
    if (!has_line_of_fire(world, locomotion, self, target))
        return regain_sight(world, locomotion, slot, keep, self, target);
    keep.seeks_until = 0;
    const Metres gap = distance(self.feet, target.feet);
    const Stance stance = stance_at(keep, gap);
    const Speed speed = min(abs(gap - aimed_gap(keep)) * 1.5_hz + 0.1_mps, keep.speed);
    if (stance == Stance::close_in) {
        close_in_on(world, locomotion, slot, self, target, speed);
    } else {
        locomotion.go(
            slot, stance == Stance::hold ? Velocity{} : retreat_from(world, locomotion, slot, self, target) * speed);
        locomotion.face(slot, target.feet.at);
    }
    return stance;
}

bool can_drift(const Map& map, const StandingBodies& standing, const Body& body, Angle heading) {
    const Point ahead = body.position + direction_of(heading) * 1.5_m;
    if (!map.bounds().contains(ahead) || !way_is_clear(map, body.position, ahead, body.level, body.radius * 0.8_x))
        return false;
    if (standing.stand_between(body.position, ahead, body.level, body.radius * 0.8_x)) return false;
    const auto is_road = [&](Point at, Level level) { return surface_at(map, at, level) == Surface::carriageway; };
    return !is_road(ahead, level_ahead(map, body.position, ahead, body.level)) || is_road(body.position, body.level);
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
        if (can_drift(world.map(), locomotion.standing, body, roam.heading))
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
    registry.system(Stage::decide, "keep_distance",
                    [](World& world) { approach_targets(world, &KeepDistance::stance, hold_distance); });
    registry.system(Stage::decide, "chase", [](World& world) { approach_targets(world, &Chase::pursuit, give_chase); });
}

void register_roaming(Registry& registry) {
    registry.component<Roam, Character>();
    registry.system(Stage::decide, "roam", roam_freely);
}

}  // namespace borough
