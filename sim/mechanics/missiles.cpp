#include "sim/mechanics/missiles.hpp"

#include "sim/map/elevation.hpp"
#include "sim/mechanics/ballistics.hpp"
#include "sim/world/prefabs.hpp"

namespace borough {
namespace {

// Where a flight ended, and on whom.
struct FlightEnd {
    Point3 place;
    EntityId body;
};

bool has_fuse(const Weapon& weapon) { return weapon.blast > 0_m && weapon.fuse > 0_s; }

Point3 place_of(const Missile& missile) { return {missile.last_position, missile.elevation}; }

// The body is what clients draw, so its level and height must add up to the missile's elevation.
void move_missile(World& world, EntityId id, Missile missile, const Flight& flight) {
    // A floor lies this near to the mesh that it marks, and no floor is thinner.
    constexpr Metres tolerance = 0.01_m;
    const Map& map = world.map();
    const Point3 probe{flight.place.at, flight.place.elevation + tolerance - step_height};
    Motion motion = motion_of(world.table<Body>(), id.slot);
    const std::optional<Footing> ground = ground_beneath(map, probe, motion.level);
    motion.position = flight.place.at;
    motion.velocity = flight.velocity.across;
    motion.climb = flight.velocity.up;
    motion.level = ground ? ground->level : no_floor;
    motion.height = clamp(flight.place.elevation - (ground ? ground->elevation : map.bottom()), 0_m, world_limit);
    set_motion(world.table<Body>(), id.slot, motion);
    missile.last_position = flight.place.at;
    missile.elevation = flight.place.elevation;
    world.put(id, missile);
}

void launch_on_level(World& world, EntityId id, const AttackOrder& order, const Figure& attacker,
                     const Trajectory& trajectory) {
    const Point from = attacker.feet.at;
    const Direction along = trajectory.along.across;
    const Metres range = order.weapon.delivery == WeaponDelivery::thrown
                             ? min(distance(from, trajectory.mark.at), order.weapon.range)
                             : order.weapon.range;
    // Clear of the thrower, whom it would otherwise shove. Its first stretch of flight is still traced from there.
    const Metres start = min(attacker.radius + missile_radius * 2, range);
    world.put(id, Body{.position = world_box.nearest(from + along * start),
                       .velocity = along * order.weapon.speed,
                       .height = 1.2_m,
                       .facing = angle_of(along),
                       .level = attacker.level,
                       .kind = BodyKind::kinematic,
                       .radius = missile_radius});
    world.put(id, Missile{order.weapon.name, order.attacker, from, range});
}

void launch_in_space(World& world, EntityId id, const AttackOrder& order, const Figure& attacker,
                     const Trajectory& trajectory) {
    const Weapon& weapon = order.weapon;
    const bool is_thrown = weapon.delivery == WeaponDelivery::thrown;
    Flight flight{attacker.eye(), trajectory.along * weapon.speed};
    if (is_thrown && !is_free_throw(world, order)) {
        const Metres gap = distance(attacker.feet, trajectory.mark);
        const Point3 landing = between(attacker.feet, trajectory.mark, weapon.range.raw, gap.raw);
        flight.velocity = lob_velocity(flight.place, landing, weapon.speed, has_fuse(weapon));
    }
    // Intangible, so that no other system moves it, and one that lies on the ground is in nobody's way.
    world.put(id, Body{.facing = angle_of(trajectory.along.across),
                       .level = attacker.level,
                       .kind = BodyKind::intangible,
                       .radius = missile_radius});
    move_missile(world, id,
                 {.weapon = weapon.name, .by = order.attacker, .range_left = weapon.range, .is_thrown = is_thrown},
                 flight);
}

// On a flat map it is a kinematic body, which has moved already.
std::optional<FlightEnd> fly_on_level(World& world, EntityId id, const Missile& missile, const Body& body) {
    const Metres flown = distance(missile.last_position, body.position);
    const Point end = between(missile.last_position, body.position, missile.range_left.raw, flown.raw);
    const Line line{{missile.last_position, 0_m}, {end, 0_m}, body.level, missile_radius};
    const Impact impact = trace_shot(world, line, missile.by, id);
    if (impact.stopped || flown >= missile.range_left || flown == 0_m)
        return FlightEnd{short_of(world, impact, line.from), impact.body};
    world.put(id, Missile{missile.weapon, missile.by, body.position, missile.range_left - flown});
    return std::nullopt;
}

std::optional<FlightEnd> fly_straight(World& world, EntityId id, Missile missile, const Body& body) {
    const Velocity3 velocity{body.velocity, body.climb};
    const Point3 from = place_of(missile);
    const Point3 reached = from + velocity * world.dt();
    const Metres flown = distance(from, reached);
    const Point3 end = inside_the_world(between(from, reached, missile.range_left.raw, flown.raw));
    const Impact impact = trace_shot(world, {from, end, body.level, missile_radius}, missile.by, id);
    const bool is_spent = flown >= missile.range_left || flown == 0_m || !world.map().bounds().contains(reached.at);
    if (impact.stopped || is_spent) return FlightEnd{short_of(world, impact, from), impact.body};
    missile.range_left -= flown;
    move_missile(world, id, missile, {end, velocity});
    return std::nullopt;
}

// Only its first touch can be on a body. After that it is under their feet.
std::optional<FlightEnd> fly_thrown(World& world, EntityId id, Missile missile, const Body& body,
                                    const Weapon& weapon) {
    Flight flight{place_of(missile), {body.velocity, body.climb}};
    bool has_touched = false;
    if (missile.bursts_at == 0) {
        const Line line{flight.place, after_free_fall(flight, world.dt()).place, body.level, missile_radius};
        const Impact impact = trace_shot(world, line, missile.by, id);
        if (impact.stopped && !has_fuse(weapon)) return FlightEnd{short_of(world, impact, line.from), impact.body};
        has_touched = static_cast<bool>(impact.body);
        if (has_touched) flight = {short_of(world, impact, line.from), rebound_from_body(flight.velocity)};
    }
    if (tumble(world, flight)) has_touched = true;
    if (has_touched && missile.bursts_at == 0) missile.bursts_at = world.after(has_fuse(weapon) ? weapon.fuse : 0_s);
    const bool is_due = missile.bursts_at != 0 && world.tick() >= missile.bursts_at;
    if (is_due || flight.place.elevation < world.map().bottom()) return FlightEnd{just_above(world, flight.place), {}};
    move_missile(world, id, missile, flight);
    return std::nullopt;
}

std::optional<FlightEnd> fly_on(World& world, EntityId id, const Missile& missile, const Body& body) {
    if (!world.map().has_height()) return fly_on_level(world, id, missile, body);
    if (!missile.is_thrown) return fly_straight(world, id, missile, body);
    const Result<Weapon> weapon = find_weapon(world, missile.weapon.view());
    return fly_thrown(world, id, missile, body, weapon ? *weapon : Weapon{});
}

}  // namespace

void launch(World& world, const AttackOrder& order, const Figure& attacker, const Trajectory& trajectory) {
    const Result<Index<Prefab>> prefab = built_in_prefab(world, "missile");
    const EntityId id = world.create(prefab ? *prefab : Index<Prefab>{});
    if (!id) return;
    if (world.map().has_height()) return launch_in_space(world, id, order, attacker, trajectory);
    launch_on_level(world, id, order, attacker, trajectory);
}

void fly_missiles(World& world) {
    const Columns<Missile> missiles = world.table<Missile>();
    // Backward, as removing a row moves the last one.
    for (uint32_t row = missiles.size(); row-- > 0;) {
        const EntityId id = world.id_of(missiles.slot_of(row));
        const Missile missile = missiles.get(row);
        const Body body = world.get<Body>(id);
        const std::optional<FlightEnd> end = fly_on(world, id, missile, body);
        if (!end) continue;
        world.destroy(id);
        const Result<Weapon> weapon = find_weapon(world, missile.weapon.view());
        if (weapon && weapon->blast > 0_m) burst(world, missile.by, *weapon, end->place, body.level);
        if (weapon && weapon->blast == 0_m) strike(world, missile.by, *weapon, end->body, missile.last_position);
    }
}

}  // namespace borough
