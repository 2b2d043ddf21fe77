#include "sim/city/patrol/line_patrol.hpp"

#include "sim/mechanics/locomotion.hpp"
#include "sim/world/registry.hpp"

namespace borough {
namespace {

bool should_reverse(const LinePatrol& patrol, const Body& body) {
    const Shuttle shuttle = patrol.shuttle();
    const Metres progress = dot(body.position - patrol.last_position, shuttle.heading());
    const bool blocked = body.kind == BodyKind::dynamic && patrol.asked > 0_m && progress < patrol.asked / 2;
    return patrol.speed > 0_mps && (shuttle.has_reached_end(body.position) || blocked);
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
            if (should_reverse(patrol, body)) patrol.backward = !patrol.backward;
            const Shuttle shuttle = patrol.shuttle();
            bodies[&Body::velocity][slot] = shuttle.velocity_from(body.velocity);
            if (locomotion.characters.has(slot)) locomotion.go(slot, shuttle.heading() * patrol.speed);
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
