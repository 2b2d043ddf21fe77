#include "sim/mechanics/gates.hpp"

#include <cstdlib>

#include "sim/map/elevation.hpp"
#include "sim/mechanics/body.hpp"
#include "sim/mechanics/health.hpp"
#include "sim/mechanics/movement/walls.hpp"
#include "sim/mechanics/neighbours.hpp"
#include "sim/state/value_text.hpp"
#include "sim/world/prefabs.hpp"

namespace borough {
namespace {

constexpr Speed gate_easing = 1.5_mps;
constexpr Metres longest_nose = 3_m;

struct GatewayIndex {
    explicit GatewayIndex(const World& world) {
        std::vector<Box> all;
        for (const Gateway& gateway : world.map().gateways) all.push_back(Box::spanning(gateway.from, gateway.to));
        boxes = BoxIndex(all, 5);
    }

    BoxIndex boxes;
};

struct GateHolds {
    struct Hold {
        uint32_t gateway;
        Neighbour body;
    };
    Effects<Hold> holds;
};

uint32_t gate_row(const World& world, uint32_t gateway) {
    const Columns<const GatePost> posts = world.table<GatePost>();
    return gateway < posts.size() ? world.row_of<Gate>(posts[&GatePost::gate][gateway]) : no_row;
}

// A car counts from its nose and tail. One that is too fast ever to be seen near the gate opens it as well.
bool opens(const Gateway& gateway, Columns<const Body> bodies, const Neighbour& was, Metres reach) {
    const Body body = bodies.get(was.slot);
    const auto is_near = [&](Point at) { return within(at, nearest_on_segment(at, gateway.from, gateway.to), reach); };
    if (is_near(body.position) || segments_cross(was.position, body.position, gateway.from, gateway.to)) return true;
    if (body.kind != BodyKind::driven) return false;
    const Offset nose = direction_of(body.facing) * body.half_length;
    return is_near(body.position + nose) || is_near(body.position - nose);
}

// Keeps a body on the side that it was on. One that the gate closed on is eased out.
void hold_back(World& world, const Gateway& gateway, const Neighbour& was) {
    const Columns<Body> bodies = world.table<Body>();
    Motion motion = motion_of(bodies, was.slot);
    const auto gap_at = [&](Point at) { return distance(at, nearest_on_segment(at, gateway.from, gateway.to)); };
    const auto crosses = [&] { return segments_cross(was.position, motion.position, gateway.from, gateway.to); };
    const Metres least_gap = min(was.radius, gap_at(was.position) + gate_easing * world.dt());
    if (!crosses() && gap_at(motion.position) >= least_gap) return;
    Direction out = left_of(direction_of(gateway.to - gateway.from));
    const int64_t side = cross_wide(gateway.to - gateway.from, was.position - gateway.from);
    if (side < 0) out = -out;
    slide(motion, out * (least_gap - dot(motion.position - gateway.from, out)), was.radius, world.map());
    if (side != 0 && crosses()) motion.position = was.position;
    motion.velocity -= out * min(dot(motion.velocity, out), 0_mps);
    set_motion(bodies, was.slot, motion);
}

void work_gates(World& world) {
    constexpr uint32_t gates_per_job = 256;
    const Map& map = world.map();
    const Columns<Gate> gates = world.table<Gate>();
    const Columns<const Body> bodies = world.table<Body>();
    const Columns<const Animal> animals = world.table<Animal>();
    const Neighbours& neighbours = neighbours_of(world);
    const GateTuning tuning = world.single<GateTuning>();
    const Metres search = tuning.reach + longest_nose + 100_mps * world.dt();
    const auto count = static_cast<uint32_t>(map.gateways.size());
    auto& holds = world.cache<GateHolds>().holds;
    holds.reset(chunk_count(count, gates_per_job));
    const auto work_chunk = [&](Chunk chunk) {
        std::vector<GateHolds::Hold>& held = holds.of(chunk);
        for (uint32_t i = chunk.begin; i < chunk.end; ++i) {
            const uint32_t row = gate_row(world, i);
            if (row == no_row) continue;
            const Gateway& gateway = map.gateways[i];
            const size_t held_before = held.size();
            Tick closes_at = gates[&Gate::closes_at][row];
            const Box area = Box::spanning(gateway.from, gateway.to, search);
            const auto notice = [&](const Neighbour& other) {
                if (other.kind == BodyKind::driven || (other.is_character && !animals.has(other.slot))) {
                    if (opens(gateway, bodies, other, tuning.reach)) closes_at = world.after(tuning.delay) + 1;
                } else if (other.kind == BodyKind::dynamic) {
                    held.push_back({i, other});
                }
            };
            const Point middle = between(gateway.from, gateway.to, 1, 2);
            neighbours.for_each_joined(area, middle, gateway.level, notice);
            neighbours.for_each_surplus(area, [&](const Neighbour& other) {
                if (Seams(map).join(middle, gateway.level, other.position, other.level)) notice(other);
            });
            const bool open = world.tick() < closes_at;
            gates.set(row, {open, open ? GateActivity::open : GateActivity::closed, closes_at});
            if (open) held.resize(held_before);
        }
    };
    for_chunks(world.executor(), count, work_chunk, gates_per_job);
    holds.for_each([&](const GateHolds::Hold& hold) { hold_back(world, map.gateways[hold.gateway], hold.body); });
}

// A gate rises from its ground, and ends at a ceiling that is lower than its height.
bool gate_covers(const World& world, const Gateway& gateway, const Point3& place) {
    const Map& map = world.map();
    const Metres ground = elevation_at(map, place.at, gateway.level);
    const Metres above = place.elevation - ground;
    if (above < -step_height || above > world.single<GateTuning>().height) return false;
    return above <= standing_height || !map.solids().cast({place.at, ground + step_height}, place);
}

Status hang_gates(World& world) {
    const Result<Index<Prefab>> prefab = built_in_prefab(world, "gate");
    if (!prefab) return prefab.error();
    for (const Gateway& gateway : world.map().gateways) {
        const EntityId gate = world.create(*prefab);
        if (!gate) return Error{"the world has no room left for the map's gates"};
        world.put(gate, Body{.position = between(gateway.from, gateway.to, 1, 2),
                             .facing = angle_of(gateway.to - gateway.from),
                             .level = gateway.level,
                             .kind = BodyKind::intangible,
                             .shape = Shape::box,
                             .radius = 0.05_m,
                             .half_length = clamp(distance(gateway.from, gateway.to) / 2, 0.05_m, max_body_radius)});
        world.put(gate, Gate{});
        // Names are unique, and a map's need not be.
        if (!gateway.name.empty() && !parse_entity(gateway.name.view()) && !world.find(gateway.name.view()))
            world.put(gate, Named{gateway.name});
        world.table<GatePost>().append({gate});
    }
    return {};
}

}  // namespace

Barriers::Barriers(const World& world) : world_(world), gateways_(world.cache<GatewayIndex>().boxes) {}

// Calls visit(gateway) for those that the line crosses as seen from above, on any level.
template <class F>
void Barriers::for_each_closed_gate(Point from, Point to, F visit) const {
    gateways_.for_each(Box::spanning(from, to), [&](uint32_t index) {
        const Gateway& gateway = world_.map().gateways[index];
        if (!segments_cross(from, to, gateway.from, gateway.to)) return;
        const uint32_t row = gate_row(world_, index);
        if (row != no_row && !world_.table<Gate>()[&Gate::open][row]) visit(gateway);
    });
}

std::optional<Point> Barriers::first_gate(Point from, Point to, Level level) const {
    std::optional<Point> first;
    for_each_closed_gate(from, to, [&](const Gateway& gateway) {
        if (gateway.level != level) return;
        const Point met = crossing_point(from, to, gateway.from, gateway.to);
        if (!first || length_squared(met - from) < length_squared(*first - from)) first = met;
    });
    return first;
}

std::optional<RayHit> Barriers::cast(const Point3& from, const Point3& to) const {
    std::optional<RayHit> first = world_.map().solids().cast(from, to);
    for_each_closed_gate(from.at, to.at, [&](const Gateway& gateway) {
        const Offset span = gateway.to - gateway.from;
        const int64_t side = cross_wide(span, from.at - gateway.from);
        const int64_t before = std::abs(side) / 2;
        const int64_t beyond = std::abs(cross_wide(span, to.at - gateway.from)) / 2;
        const Point3 met = between(from, to, before, before + beyond);
        if (first && length_squared(first->point.at - from.at) <= length_squared(met.at - from.at)) return;
        if (!gate_covers(world_, gateway, met)) return;
        const Direction left = left_of(direction_of(span));
        first = RayHit{met, {side > 0 ? left : -left, 0_x}, {}};
    });
    return first;
}

bool Barriers::stand_between(Point from, Point to, Level level) const {
    return wall_between(world_.map(), from, to, level) || gate_between(from, to, level);
}

Point Barriers::ray_end(Point from, Point to, Level level) const {
    const Point end = borough::ray_end(world_.map(), from, to, level);
    return first_gate(from, end, level).value_or(end);
}

void register_gates(Registry& registry) {
    registry.component<Gate, Body>();
    registry.table<GatePost>(max_entities);
    registry.single<GateTuning>();
    registry.prefab("gate", {{"kind", "gate"}, {"body.kind", "intangible"}, {"gate", {}}});
    registry.on_set_up(hang_gates);
    registry.system(Stage::move, "gates", work_gates);
}

}  // namespace borough
