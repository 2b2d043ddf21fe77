#include "sim/mechanics/aiming.hpp"

#include "sim/map/elevation.hpp"
#include "sim/mechanics/hitboxes.hpp"
#include "sim/mechanics/seats.hpp"
#include "sim/mechanics/vehicles.hpp"

namespace borough {
namespace {

// Every input is legal, so one that points past the zenith points straight up.
Angle upright_pitch(Angle pitch) {
    return Angle::from_steps(std::clamp(pitch.signed_steps(), -steps_per_turn / 4, steps_per_turn / 4));
}

// Vertical auto-aim: a place on the nearest body that is in line, in range and in sight. What can be hurt comes first.
std::optional<Point3> find_mark(const World& world, const AttackOrder& order, const Figure& attacker) {
    constexpr Metres depth = 0.25_m;
    const Barriers barriers(world);
    const Point3 eye = attacker.eye();
    const bool is_instant = lands_at_once(order.weapon);
    const ThickRay ray{eye, direction_of(order.aim.direction, {}), order.weapon.range,
                       is_instant ? 0_m : missile_radius};
    const Line line{eye,           inside_the_world(eye + ray.along * ray.reach), attacker.level,
                    ray.thickness, is_instant ? order.aim.rewind : 0_s,           vehicle_of(world, order.attacker)};
    std::tuple<bool, Metres, EntityId> best{true, Metres::max(), {}};
    std::optional<Point3> mark;
    for_each_near(world, line, line.to.at, [&](EntityId id, const Body& body) {
        const std::optional<RaySpan> over = span_over(body, ray);
        if (id == order.attacker || !over) return;
        const Metres ahead = min((over->enters + over->leaves) / 2, over->enters + depth);
        Figure figure = figure_of(world, id.slot, body);
        figure.feet.at = eye.at + ray.along.across * ahead;
        const Metres gap = distance(eye, figure.nearest_to(eye.elevation));
        const std::tuple rank{!world.has<Health>(id), gap, id};
        if (gap > ray.reach || rank >= best) return;
        const std::optional<Point3> part = part_in_sight(barriers, eye, attacker.level, figure);
        if (!part) return;
        best = rank;
        mark = part;
    });
    return mark;
}

// The ground at the distance of the throw. Of several floors there, the pitch points out one.
Point3 landing_of(const Map& map, const Aim& aim, const Figure& attacker, Metres range) {
    const Metres reach = min(aim.distance, range);
    const Point at = world_box.nearest(attacker.feet.at + direction_of(aim.direction) * reach);
    const Angle pitch = upright_pitch(aim.pitch.value_or(Angle{}));
    const Metres rise = clamp(reach * sin(pitch) / abs(cos(pitch)), -range, range);
    const std::optional<Footing> ground = ground_nearest(map, {at, attacker.part(0.5_x).elevation + rise});
    return {at, ground ? ground->elevation : attacker.feet.elevation};
}

Trajectory trajectory_at_target(const World& world, const AttackOrder& order, const Figure& attacker) {
    const Figure target = figure_of(world, order.target.slot);
    Point3 mark = target.feet;
    if (order.weapon.delivery != WeaponDelivery::thrown) {
        const std::optional<Point3> seen = part_in_sight(Barriers(world), attacker.eye(), attacker.level, target);
        mark = seen.value_or(target.part(figure_parts[0]));
        if (world.has<Vehicle>(order.target) && world.get<Vehicle>(order.target).wheel != AtTheWheel::nobody)
            mark.at = seat_position(world, {.seat = Seat::driver}, world.get<Body>(order.target));
    }
    return {direction_of(mark - attacker.eye()), mark};
}

}  // namespace

bool is_free_throw(const World& world, const AttackOrder& order) {
    return world.map().has_height() && order.aim.pitch && !order.aim.has_distance;
}

Trajectory trajectory_of(const World& world, const AttackOrder& order, const Figure& attacker) {
    if (order.target) return trajectory_at_target(world, order, attacker);
    const Aim& aim = order.aim;
    const auto straight = [&](Direction3 along) { return Trajectory{along, attacker.eye() + along * aim.distance}; };
    const Direction3 level = direction_of(aim.direction, {});
    if (!world.map().has_height() || order.weapon.delivery == WeaponDelivery::melee) return straight(level);
    if (order.weapon.delivery == WeaponDelivery::thrown && !is_free_throw(world, order))
        return {level, landing_of(world.map(), aim, attacker, order.weapon.range)};
    if (aim.pitch) return straight(direction_of(aim.direction, upright_pitch(*aim.pitch)));
    const std::optional<Point3> mark = find_mark(world, order, attacker);
    return straight(mark ? direction_of(*mark - attacker.eye()) : level);
}

Impact trace_swing(const World& world, const AttackOrder& order, const Figure& attacker, const Line& line) {
    if (!world.map().has_height()) return trace_line(world, line, order.attacker);
    const Barriers barriers(world);
    const ThickRay ray{line.from, direction_of(line.to - line.from), distance(line.from, line.to), line.thickness};
    // The line is short of the range by the width of the swing and of a person.
    const Metres widths = line.thickness * 2;
    std::pair<Metres, EntityId> first{ray.reach + widths, {}};
    for_each_near(world, line, line.to.at, [&](EntityId id, const Body& body) {
        const std::optional<RaySpan> over = span_over(body, ray);
        if (id == order.attacker || !over) return;
        const Figure figure = figure_of(world, id.slot, body);
        const Metres gap = length(Offset{over->enters + widths, figure.feet.elevation - attacker.feet.elevation});
        if (std::pair(gap, id) < first && sees(barriers, attacker, figure)) first = {gap, id};
    });
    return {line.to.at, static_cast<bool>(first.second), first.second, line.to.elevation};
}

}  // namespace borough
