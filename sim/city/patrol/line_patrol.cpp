#include "sim/city/patrol/line_patrol.hpp"

#include "sim/mechanics/locomotion.hpp"
#include "sim/world/registry.hpp"

namespace borough {
namespace {

// Less sideways speed than this is rounding. Dropping it makes the way back mirror the way out, so nothing drifts.
constexpr Speed rounding_error{8};

bool should_reverse(const LinePatrol& patrol, const Body& body, Direction heading) {
    const bool at_end = dot(body.position - patrol.centre, heading) >= patrol.distance;
    const Metres progress = dot(body.position - patrol.last_position, heading);
    const bool blocked = body.kind == BodyKind::dynamic && patrol.asked > 0_m && progress < patrol.asked / 2;
    return patrol.speed > 0_mps && (at_end || blocked);
}

Velocity with_parallel_speed(Velocity velocity, Direction heading, Speed speed) {
    if (abs(cross(heading, velocity)) <= rounding_error + speed * 0.0001_x) return heading * speed;
    return clamp_length(velocity + heading * (speed - dot(velocity, heading)), 100_mps);
}

void patrol_lines(World& world) {
    const Columns<LinePatrol> patrols = world.table<LinePatrol>();
    const Columns<Body> bodies = world.table<Body>();
    const Locomotion locomotion(world);
    const Seconds dt = world.dt();
    for_chunks(world.executor(), patrols.size(), [&](Chunk chunk) {
        for (uint32_t row = chunk.begin; row < chunk.end; ++row) {
            const Slot slot = patrols.slot_of(row);
            const Body body = bodies.get(slot);
            LinePatrol patrol = patrols.get(row);
            if (!locomotion.claims.take(slot)) {
                patrols[&LinePatrol::asked][row] = {};
                continue;
            }
            if (!patrol.started) patrol.centre = body.position;
            patrol.started = true;
            const Direction axis = direction_of(patrol.angle);
            if (should_reverse(patrol, body, patrol.backward ? -axis : axis)) patrol.backward = !patrol.backward;
            const Direction heading = patrol.backward ? -axis : axis;
            bodies[&Body::velocity][slot] = with_parallel_speed(body.velocity, heading, patrol.speed);
            if (locomotion.characters.has(slot)) locomotion.go(slot, heading * patrol.speed);
            patrol.last_position = body.position;
            patrol.asked = patrol.speed * dt;
            patrols.set(row, patrol);
        }
    });
}

}  // namespace

void register_line_patrol(Registry& registry) {
    registry.component<LinePatrol, Body>();
    registry.system(Stage::decide, "line_patrol", patrol_lines);
    registry.prefab("sentry", {{"kind", "patroller"}, {"body.radius", 0.3_m}, {"line_patrol", {}}});
    registry.prefab("platform", {{"body.kind", "kinematic"},
                                 {"body.shape", "box"},
                                 {"body.radius", 1},
                                 {"body.half_length", 1},
                                 {"platform", {}},
                                 {"line_patrol", {}}});
    registry.prefab("crate",
                    {{"body.radius", 0.3_m}, {"body.mass", 10}, {"body.damping", 2}, {"stature.height", 0.6_m}});
}

}  // namespace borough
