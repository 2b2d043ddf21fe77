#include "sim/mechanics/hitboxes.hpp"

#include "sim/map/elevation.hpp"
#include "sim/mechanics/contacts.hpp"

namespace borough {
namespace {

// Keeps the part of the span in which `start + rate * distance` is within `half` of zero.
std::optional<RaySpan> clipped(std::optional<RaySpan> span, Metres start, Ratio rate, Metres half) {
    if (!span) return std::nullopt;
    if (rate == 0_x) return abs(start) <= half ? span : std::nullopt;
    const Metres first = (-half - start) / rate;
    const Metres second = (half - start) / rate;
    const RaySpan kept{max(span->enters, min(first, second)), min(span->leaves, max(first, second))};
    return kept.enters <= kept.leaves ? std::optional(kept) : std::nullopt;
}

std::optional<RaySpan> span_over_circle(const Body& body, const ThickRay& ray) {
    const Ratio rate = length(ray.along.across);
    const Direction heading = direction_of(ray.along.across, rate);
    const Offset to_centre = body.position - ray.from.at;
    const Metres aside = abs(cross(heading, to_centre));
    const Metres bound = body.radius + ray.thickness;
    if (aside >= bound) return std::nullopt;
    return clipped(RaySpan{0_m, ray.reach}, -dot(to_centre, heading), rate, sqrt(bound * bound - aside * aside));
}

std::optional<RaySpan> span_over_box(const Body& body, const ThickRay& ray) {
    const Direction ahead = direction_of(body.facing);
    const Offset start = ray.from.at - body.position;
    const std::optional<RaySpan> lengthwise = clipped(RaySpan{0_m, ray.reach}, dot(start, ahead),
                                                      dot(ray.along.across, ahead), body.half_length + ray.thickness);
    return clipped(lengthwise, cross(ahead, start), cross(ahead, ray.along.across), body.radius + ray.thickness);
}

// The rise of its underside for each metre east and north. A vehicle lies along its slope.
Direction lean_of(const Map& map, const Body& body) {
    if (body.kind != BodyKind::driven) return {};
    const Direction ahead = direction_of(body.facing);
    return ahead * grade_at(map, body.position, body.level, ahead, body.half_length);
}

}  // namespace

std::optional<Metres> meeting_distance(const Body& body, Point from, Direction along, Metres reach, Metres thickness) {
    const Metres ahead = dot(body.position - from, along);
    const Metres aside = abs(cross(along, body.position - from));
    const Metres bound = thickness + (body.shape == Shape::box ? body.radius + body.half_length : body.radius);
    if (aside >= bound || ahead < -bound || ahead - bound > reach) return std::nullopt;
    if (body.shape == Shape::circle) {
        const Metres entry = ahead - sqrt(bound * bound - aside * aside);
        return ahead >= 0_m && entry <= reach ? std::optional(max(entry, 0_m)) : std::nullopt;
    }
    for (Metres at = max(ahead - bound, 0_m); at <= min(ahead + bound, reach); at += 0.1_m) {
        if (way_out(body, from + along * at, thickness + 0.05_m) != Offset{}) return at;
    }
    return std::nullopt;
}

std::optional<RaySpan> span_over(const Body& body, const ThickRay& ray) {
    const bool is_round = body.shape == Shape::circle;
    const std::optional<RaySpan> span = is_round ? span_over_circle(body, ray) : span_over_box(body, ray);
    const bool is_behind = is_round && dot_wide(body.position - ray.from.at, ray.along.across) < 0;
    // A ray that is steep may still come down on it.
    const bool is_level = abs(ray.along.up) < length(ray.along.across);
    return is_behind && is_level ? std::nullopt : span;
}

std::optional<Metres> meeting_distance(const World& world, Slot slot, const Body& body, const ThickRay& ray) {
    const std::optional<RaySpan> over = span_over(body, ray);
    if (!over) return std::nullopt;
    const Figure figure = figure_of(world, slot, body);
    const Direction lean = lean_of(world.map(), body);
    const Offset3 start = ray.from - figure.part(0.5_x);
    const std::optional<RaySpan> through =
        clipped(over, start.up - dot(start.across, lean), ray.along.up - dot(ray.along.across, lean),
                figure.stature / 2 + ray.thickness);
    return through ? std::optional(through->enters) : std::nullopt;
}

}  // namespace borough
