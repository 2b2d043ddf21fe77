#include "sim/mechanics/movement/solids.hpp"

#include "sim/map/elevation.hpp"

namespace borough {
namespace {

Offset way_out_for_circle(const Collider& body, Point centre, Metres radius) {
    const Offset apart = centre - body.motion.position;
    if (!body.is_box) return way_out_of_circle(apart, body.radius + radius);
    return way_out_of_box(apart, body.motion.facing, {body.half_length, body.radius}, radius);
}

}  // namespace

void steer_solid(Solid& solid) {
    if (!solid.shuttle) return;
    Shuttle& shuttle = *solid.shuttle;
    Motion& motion = solid.body.motion;
    if (shuttle.speed > 0_mps && shuttle.has_reached_end(motion.position)) shuttle.backward = !shuttle.backward;
    motion.velocity = shuttle.velocity_from(motion.velocity);
}

void move_solid(Solid& solid, const Map& map, Seconds dt) {
    Motion& motion = solid.body.motion;
    if (solid.kind == SolidKind::driven_car && solid.body.skid.active) solid.kind = SolidKind::left_car;
    if (solid.kind == SolidKind::left_car) {
        move_vehicle(motion, solid.body.skid, {.brake = 1_x}, solid.chassis, map, dt);
    } else if (motion.velocity != Velocity{}) {
        motion.position = map.bounds().nearest(motion.position + motion.velocity * dt);
    }
}

void foresee(Solid& solid, Tick ticks, const Map& map, Seconds dt) {
    constexpr Tick most_ticks = 256;
    for (Tick tick = 0; tick < std::min(ticks, most_ticks); ++tick) {
        steer_solid(solid);
        move_solid(solid, map, dt);
    }
}

Offset shove_from(const Solid& solid, const Motion& motion, Metres radius, Ratio mass, const Map& map, Seconds dt) {
    const Collider& body = solid.body;
    const bool is_platform = solid.kind == SolidKind::platform;
    if (!within(motion.position, body.motion.position, body.half_length + body.radius + radius)) return {};
    const Offset out = way_out_for_circle(body, motion.position, is_platform ? 0.01_m : radius);
    if (out == Offset{} || !are_level(motion, body.motion, map)) return {};
    if (is_platform) return body.motion.velocity * dt;
    if (solid.kind != SolidKind::loose) return out;
    if (mass > body.mass) return {};
    return clamp_length(mass < body.mass ? out : out / 2, fastest_parting * dt);
}

bool collide_with(Solid& solid, Collider& car, EntityId car_id, const Map& map, Seconds dt) {
    const bool is_solid_to_cars = solid.is_car() || solid.kind == SolidKind::fixed;
    if (!is_solid_to_cars || !are_level(car.motion, solid.body.motion, map)) return false;
    // In the server's order, so that both round alike.
    const bool comes_first = solid.is_car() && solid.id.slot < car_id.slot;
    return (comes_first ? collide(solid.body, car, map, dt) : collide(car, solid.body, map, dt)).has_value();
}

bool are_level(const Motion& a, const Motion& b, const Map& map) {
    if (a.level == b.level) return abs(a.height - b.height) <= standing_height;
    const auto feet_of = [&map](const Motion& one) { return elevation_at(map, one.position, one.level) + one.height; };
    return map.has_height() && abs(feet_of(a) - feet_of(b)) <= standing_height;
}

}  // namespace borough
