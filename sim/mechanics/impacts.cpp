#include "sim/mechanics/impacts.hpp"

#include "sim/mechanics/body_scan.hpp"
#include "sim/mechanics/contacts.hpp"
#include "sim/mechanics/hitboxes.hpp"
#include "sim/mechanics/knockback.hpp"
#include "sim/mechanics/rewind.hpp"
#include "sim/mechanics/seats.hpp"
#include "sim/mechanics/vehicles.hpp"

namespace borough {
namespace {

// Enough for a body's size, and for how far it has moved since the grid was made.
constexpr Metres search_margin = 4_m;
constexpr Speed fastest_target = 45_mps;
// Of a blast, for a rider.
constexpr Ratio share_in_car = 0.5_x;

Impact trace_on_level(const World& world, const Line& line, EntityId skipped, EntityId also_skipped) {
    const Barriers barriers(world);
    const Point from = line.from.at;
    Impact impact{barriers.ray_end(from, line.to.at, line.level)};
    impact.stopped = impact.at != line.to.at;
    const Direction along = direction_of(line.to.at - from);
    const Metres reach = distance(from, impact.at);
    std::pair<Metres, EntityId> first{reach, {}};
    for_each_near(world, line, impact.at, [&](EntityId id, const Body& body) {
        if (id == skipped || id == also_skipped) return;
        const std::optional<Metres> met = meeting_distance(body, from, along, reach, line.thickness);
        // A thick line must not reach round or through a wall.
        if (met && (line.thickness == 0_m || barriers.can_see(from, body.position, line.level)))
            first = std::min(first, {*met, id});
    });
    return first.second ? Impact{from + along * first.first, true, first.second} : impact;
}

Impact trace_in_space(const World& world, const Line& line, EntityId skipped, EntityId also_skipped) {
    const Barriers barriers(world);
    const std::optional<RayHit> solid = barriers.cast(line.from, line.to);
    const Point3 end = solid ? solid->point : line.to;
    const ThickRay ray{line.from, direction_of(line.to - line.from), distance(line.from, end), line.thickness};
    std::pair<Metres, EntityId> first{ray.reach, {}};
    for_each_near(world, line, end.at, [&](EntityId id, const Body& body) {
        if (id == skipped || id == also_skipped) return;
        const std::optional<Metres> met = meeting_distance(world, id.slot, body, ray);
        if (!met) return;
        // A thick line must not reach through a wall or a floor.
        const Point3 touch = ray.from + ray.along * *met;
        if (line.thickness == 0_m || part_in_sight(barriers, touch, line.level, figure_of(world, id.slot, body)))
            first = std::min(first, {*met, id});
    });
    if (!first.second) return {end.at, solid.has_value(), {}, end.elevation, solid ? solid->normal : Normal{}};
    const Point3 touch = ray.from + ray.along * first.first;
    return {touch.at, true, first.second, touch.elevation, {-ray.along.across, -ray.along.up}};
}

// The first rider on the line, from where it went into the vehicle.
EntityId rider_in_line(const World& world, const Line& line, const Impact& entry) {
    constexpr Metres seat_radius = 0.35_m;
    const Body vehicle = body_before(world, entry.body.slot, line.rewind);
    const Metres reach = (vehicle.half_length + vehicle.radius) * 2;
    const ThickRay ray{entry.place(), direction_of(line.to - line.from), reach, line.thickness};
    std::pair<Metres, EntityId> first{reach, {}};
    for_each_rider(world, entry.body, [&](EntityId id, const Rider& rider) {
        const Body seat{.position = seat_position(world, rider, vehicle),
                        .height = vehicle.height,
                        .level = vehicle.level,
                        .radius = seat_radius};
        const std::optional<Metres> met =
            world.map().has_height() ? meeting_distance(world, id.slot, seat, ray)
                                     : meeting_distance(seat, entry.at, ray.along.across, reach, line.thickness);
        if (met) first = std::min(first, {*met, id});
    });
    return first.second;
}

bool passes_closely(const World& world, const Line& line, const Point3& end, Slot slot, const Body& body) {
    constexpr Metres close = 1.5_m;
    if (world.map().has_height()) {
        const ThickRay ray{line.from, direction_of(line.to - line.from), distance(line.from, end), close};
        return meeting_distance(world, slot, body, ray).has_value();
    }
    const Metres size = body.shape == Shape::box ? body.half_length : body.radius;
    return within(body.position, nearest_on_segment(body.position, line.from.at, end.at), size + close);
}

}  // namespace

void for_each_near(const World& world, const Line& line, Point end, FunctionRef<void(EntityId, const Body&)> visit) {
    const Box area = Box::spanning(line.from.at, end, search_margin + fastest_target * line.rewind);
    for_each_in_space(world.map(), neighbours_of(world), area, line.level, [&](const Neighbour& other) {
        const EntityId id = world.id_of(other.slot);
        // A platform is a floor.
        if (!world.has<Body>(id) || !is_living(world, id) || world.has<Platform>(id) || id == line.fired_from) return;
        if (const Body body = body_before(world, other.slot, line.rewind); !body.indoors) visit(id, body);
    });
}

Impact trace_line(const World& world, const Line& line, EntityId skipped, EntityId also_skipped) {
    return world.map().has_height() ? trace_in_space(world, line, skipped, also_skipped)
                                    : trace_on_level(world, line, skipped, also_skipped);
}

Impact trace_shot(World& world, Line line, EntityId shooter, EntityId missile) {
    line.fired_from = vehicle_of(world, shooter);
    Impact impact = trace_line(world, line, shooter, missile);
    if (!world.has<Vehicle>(impact.body)) return impact;
    embody_motorist(world, impact.body);
    if (const EntityId rider = rider_in_line(world, line, impact)) impact.body = rider;
    return impact;
}

Point3 short_of(const World& world, const Impact& impact, const Point3& from, Metres gap) {
    const Point3 end = impact.place();
    if (!world.map().has_height()) return {end.at + clamp_length(from.at - end.at, gap), 0_m};
    const Barriers barriers(world);
    const Point3 lifted = inside_the_world(end + direction_of(impact.normal) * gap);
    if (!barriers.cast(from, lifted)) return lifted;
    // In a corner, the way out of one side leads into the other.
    const Point3 back = between(end, from, (gap * 2).raw, distance(end, from).raw);
    return barriers.cast(from, back) ? from : back;
}

void show_rewound(World& world, const Line& line, const Point3& end, EntityId shooter) {
    if (line.rewind == 0_s) return;
    for_each_near(world, line, end.at, [&](EntityId id, const Body& was) {
        if (id != shooter && passes_closely(world, line, end, id.slot, was))
            world.emit(Act::of(Rewound{id, world.get<Body>(id).position, line.rewind}, shooter, was.position));
    });
}

void strike(World& world, EntityId by, const Weapon& weapon, EntityId target, Point from) {
    const bool is_only_a_drug = weapon.sleep > 0_s && weapon.damage == 0_x;
    if (!world.has<Body>(target) || (is_only_a_drug && world.has<Animal>(target))) return;
    if (!hurt(world, by, {target, weapon.name, weapon.damage, from})) return;
    if (weapon.sleep > 0_s) put_to_sleep(world, target, weapon.sleep);
    const Body body = world.get<Body>(target);
    if (is_living(world, target) && body.kind == BodyKind::dynamic)
        shove(world, target, direction_of(body.position - from) * weapon.strength);
}

Point3 just_above(const World& world, const Point3& place) {
    constexpr Metres lift = 0.15_m;
    constexpr Metres skin = 0.005_m;
    if (!world.map().has_height()) return place;
    const Point3 lifted{place.at, place.elevation + lift};
    const Point3 off_the_ground{place.at, place.elevation + skin};
    return world.map().solids().cast(off_the_ground, lifted) ? place : lifted;
}

void burst(World& world, EntityId by, const Weapon& weapon, const Point3& centre, Level level) {
    world.emit(Act::of(Shot{weapon.name, true, centre.at, centre.elevation, centre.elevation}, by, centre.at));
    const Columns<const Vehicle> vehicles = world.table<Vehicle>();
    for (uint32_t row = 0; row < vehicles.size(); ++row) {
        const EntityId vehicle = world.id_of(vehicles.slot_of(row));
        if (within(world.get<Body>(vehicle).position, centre.at, weapon.blast)) embody_motorist(world, vehicle);
    }
    const Columns<const Body> bodies = world.table<Body>();
    const Barriers barriers(world);
    for (const Slot slot : bodies_within(bodies, centre.at, weapon.blast)) {
        const Body body = bodies.get(slot);
        if (body.indoors && !world.table<Rider>().has(slot)) continue;
        const Figure figure = figure_of(world, slot, body);
        const Ratio nearness = 1_x - distance(figure.nearest_to(centre.elevation), centre) / weapon.blast;
        if (nearness <= 0_x) continue;
        const Ratio share =
            nearness * exposure_to(barriers, centre, level, figure) * (body.indoors ? share_in_car : 1_x);
        if (share == 0_x) continue;
        Weapon felt = weapon;
        felt.damage = weapon.damage * share;
        felt.strength = weapon.strength * share;
        strike(world, by, felt, world.id_of(slot), centre.at);
    }
}

}  // namespace borough
