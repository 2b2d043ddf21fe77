#include "sim/mechanics/movement/collisions.hpp"

#include "sim/mechanics/movement/walls.hpp"

namespace borough {
namespace {

constexpr Ratio restitution = 0.15_x;
constexpr Ratio panel_friction = 0.3_x;

Metres extent_along(const Collider& body, Direction axis) {
    if (!body.is_box) return body.radius;
    const Direction ahead = direction_of(body.motion.facing);
    return body.half_length * abs(dot(ahead, axis)) + body.radius * abs(cross(ahead, axis));
}

// Which way the car must leave, and how far.
struct Penetration {
    Direction normal;
    Metres depth;
};

// At speed a car ends the tick deep in the other or beyond it, so the side that it met is found along its way there.
std::optional<Penetration> first_penetration(Collider car, const Collider& other, Seconds dt) {
    constexpr Metres longest_step = 0.25_m;
    const Point end = car.motion.position;
    const Offset travel = (car.motion.velocity - other.motion.velocity) * dt;
    const Metres run = abs(travel.x) + abs(travel.y);
    const Metres reach = car.half_length + car.radius + other.half_length + other.radius + run;
    if (!within(end, other.motion.position, reach)) return std::nullopt;
    const int32_t steps = 1 + run.raw / longest_step.raw;
    for (int32_t left = steps - 1; left >= 0; --left) {
        const Offset to_go = travel * left / steps;
        car.motion.position = end - to_go;
        const Offset out = way_out_of_collider(car, other);
        if (out == Offset{}) continue;
        const Direction normal = direction_of(out);
        const Metres depth = length(out) - dot(to_go, normal);
        if (depth > 0_m) return Penetration{normal, depth};
    }
    return std::nullopt;
}

// From and to, along the left of `toward`: the corner or the side that leads that way.
std::pair<Metres, Metres> leading_edge(const Collider& body, Direction toward, Point origin) {
    constexpr Metres crumpling = 0.15_m;
    const Offset centre = body.motion.position - origin;
    if (!body.is_box) return {cross(toward, centre), cross(toward, centre)};
    const Direction ahead = direction_of(body.motion.facing);
    const Offset along = ahead * body.half_length;
    const Offset across = left_of(ahead) * body.radius;
    const Metres front = extent_along(body, toward) - crumpling;
    std::pair span{Metres::max(), -Metres::max()};
    for (const Offset corner : {along + across, along - across, across - along, -along - across}) {
        if (dot(corner, toward) < front) continue;
        const Metres aside = cross(toward, centre + corner);
        span = {min(span.first, aside), max(span.second, aside)};
    }
    return span;
}

// The middle of what the two edges have in common.
Point point_of_impact(const Collider& car, const Collider& other, Direction normal) {
    const Point origin = other.motion.position;
    const auto [own_from, own_to] = leading_edge(car, -normal, origin);
    const auto [from, to] = leading_edge(other, normal, origin);
    const Metres aside = (max(-own_to, from) + min(-own_from, to)) / 2;
    return origin + normal * extent_along(other, normal) + left_of(normal) * aside;
}

// One of the two, as a blow at one point moves it.
struct Struck {
    Collider& body;
    Offset arm;
    Ratio share;  // of the change in their speeds, which goes by the other's mass

    Velocity velocity() const { return body.motion.velocity + left_of(arm) * body.skid.spin; }
    Quantity<-1, 0> turning(Direction axis) const {
        return cross(arm, axis) / gyration_of(body.half_length, body.radius);
    }
    // How fast the point gives way for each unit of a blow.
    Ratio give(Direction axis) const { return share * (1_x + cross(arm, axis) * turning(axis)); }

    void take(Direction axis, Speed blow) const {
        if (blow * share == 0_mps) return;
        body.motion.velocity = clamp_length(body.motion.velocity + axis * (blow * share), 99_mps);
        const Rate added = clamp(turning(axis) * (blow * share), -fastest_spin * 2, fastest_spin * 2);
        body.skid = {true, clamp(body.skid.spin + added, -fastest_spin, fastest_spin)};
    }
};

// The blow along the axis that would bring the two points to one speed.
Speed blow_to_match(const Struck& first, const Struck& second, Direction axis) {
    return dot(second.velocity() - first.velocity(), axis) / (first.give(axis) + second.give(axis));
}

void exchange(const Struck& first, const Struck& second, Direction axis, Speed blow) {
    first.take(axis, blow);
    second.take(-axis, blow);
}

// Its velocity is left for the blow to settle.
Offset move_clear(Collider& body, Offset by, const Map& map) {
    const Motion before = body.motion;
    if (by != Offset{}) slide(body.motion, by, body.radius, map);
    body.motion.velocity = before.velocity;
    return body.motion.position - before.position;
}

}  // namespace

Offset way_out_of_box(Offset apart, Angle facing, Offset half, Metres radius) {
    const Direction ahead = direction_of(facing);
    const Offset local{dot(apart, ahead), cross(ahead, apart)};
    Offset out = way_out_of_circle(local - Box{-half, half}.nearest(local), radius);
    if (Box{-half, half}.contains(local)) {
        const Offset depth{half.x - abs(local.x) + radius, half.y - abs(local.y) + radius};
        out = depth.x < depth.y ? Offset{local.x < 0_m ? -depth.x : depth.x, 0_m}
                                : Offset{0_m, local.y < 0_m ? -depth.y : depth.y};
    }
    return ahead * out.x + left_of(ahead) * out.y;
}

// By the separating axes.
Offset way_out_of_collider(const Collider& car, const Collider& other) {
    const Offset apart = car.motion.position - other.motion.position;
    const Angle facing = car.motion.facing;
    if (!other.is_box) return -way_out_of_box(-apart, facing, {car.half_length, car.radius}, other.radius);
    Offset shortest;
    Metres least = Metres::max();
    for (const Angle angle : {facing, facing + 90_deg, other.motion.facing, other.motion.facing + 90_deg}) {
        const Direction axis = direction_of(angle);
        const Metres along = dot(apart, axis);
        const Metres depth = extent_along(car, axis) + extent_along(other, axis) - abs(along);
        if (depth <= 0_m) return {};
        if (depth >= least) continue;
        least = depth;
        shortest = axis * (along < 0_m ? -depth : depth);
    }
    return shortest;
}

std::optional<Collision> collide(Collider& car, Collider& other, const Map& map, Seconds dt) {
    const std::optional<Penetration> found = first_penetration(car, other, dt);
    if (!found) return std::nullopt;
    const auto [normal, depth] = *found;
    const Ratio own_share = other.is_fixed ? 1_x : (other.mass / 2) / (car.mass / 2 + other.mass / 2);

    // Each goes back as far as it came in, so a car that stands is moved only by the blow.
    const Speed own_speed = max(-dot(car.motion.velocity, normal), 0_mps);
    const Speed its_speed = max(dot(other.motion.velocity, normal), 0_mps);
    const Speed both = own_speed + its_speed;
    const Ratio its_part = other.is_fixed || both == 0_mps ? 1_x - own_share : its_speed / both;
    const Offset moved = move_clear(other, -normal * (depth * its_part), map);
    move_clear(car, normal * (depth + dot(moved, normal)), map);

    const Point at = point_of_impact(car, other, normal);
    const Struck first{car, at - car.motion.position, own_share};
    const Struck second{other, at - other.motion.position, 1_x - own_share};
    const Speed closing = max(dot(second.velocity() - first.velocity(), normal), 0_mps);
    // What is fixed stops a car dead, as a wall does.
    const Ratio bounce = closing < least_crash_speed || other.is_fixed ? 1_x : 1_x + restitution;
    const Speed blow = max(blow_to_match(first, second, normal), 0_mps) * bounce;
    exchange(first, second, normal, blow);
    const Speed most_rub = blow * panel_friction;
    const Direction tangent = left_of(normal);
    exchange(first, second, tangent, clamp(blow_to_match(first, second, tangent), -most_rub, most_rub));
    return Collision{world_box.nearest(at), min(closing, 100_mps), own_speed >= its_speed};
}

}  // namespace borough
