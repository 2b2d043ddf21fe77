#include "sim/mechanics/figures.hpp"

#include "sim/map/elevation.hpp"
#include "sim/mechanics/health.hpp"
#include "sim/mechanics/seats.hpp"

namespace borough {
namespace {

constexpr Metres animal_stature = 0.6_m;
constexpr Metres vehicle_stature = 1.5_m;
constexpr Metres seated_stature = 1.4_m;
constexpr Metres lying_stature = 0.4_m;
// It leaves room for a shot upward within the range of a field.
constexpr Metres highest_feet = 14000_m;

Metres upright_stature(const World& world, Slot slot, const Body& body) {
    const Columns<const Stature> statures = world.table<Stature>();
    if (const uint32_t row = statures.row_of(slot); row != no_row) return statures[&Stature::height][row];
    if (world.table<Animal>().has(slot)) return animal_stature;
    return body.kind == BodyKind::driven ? vehicle_stature : standing_height;
}

bool is_open_between(const Barriers& barriers, const Point3& from, Level level, const Point3& to, Level to_level) {
    if (barriers.map().has_height()) return !barriers.cast(from, to);
    return level == to_level && barriers.can_see(from.at, to.at, level);
}

// On a flat map they are all at one place.
std::span<const Ratio> parts_on(const Map& map) {
    return std::span(figure_parts).first(map.has_height() ? figure_parts.size() : 1);
}

}  // namespace

Figure person_at(const Map& map, Point at, Level level, Metres height) {
    if (!map.has_height()) return {{at, 0_m}, level, 0_m, Body{}.radius};
    const Metres feet = min(elevation_at(map, at, level) + height, highest_feet);
    return {{at, feet}, level, standing_height, Body{}.radius};
}

Figure figure_of(const World& world, Slot slot, const Body& body) {
    const EntityId vehicle = body.indoors ? vehicle_of(world, world.id_of(slot)) : EntityId{};
    const Point at =
        vehicle ? seat_position(world, world.get<Rider>(world.id_of(slot)), world.get<Body>(vehicle)) : body.position;
    Figure figure = person_at(world.map(), at, body.level, body.height);
    figure.radius = body.radius;
    if (!world.map().has_height()) return figure;
    figure.stature = vehicle ? seated_stature : upright_stature(world, slot, body);
    const bool is_down = condition_of(world.table<Health>(), slot) != Condition::awake;
    if (is_down && !vehicle && body.kind != BodyKind::driven) figure.stature = min(figure.stature, lying_stature);
    return figure;
}

Figure moved_to(const Map& map, const Figure& figure, Point at, Level level) {
    return {{at, elevation_at(map, at, level)}, level, figure.stature, figure.radius};
}

std::optional<Point3> part_in_sight(const Barriers& barriers, const Point3& from, Level level, const Figure& other) {
    for (const Ratio share : parts_on(barriers.map())) {
        if (is_open_between(barriers, from, level, other.part(share), other.level)) return other.part(share);
    }
    return std::nullopt;
}

Ratio exposure_to(const Barriers& barriers, const Point3& from, Level level, const Figure& other) {
    const std::span<const Ratio> parts = parts_on(barriers.map());
    const auto is_open = [&](Ratio share) {
        return is_open_between(barriers, from, level, other.part(share), other.level);
    };
    return 1_x * static_cast<int32_t>(std::ranges::count_if(parts, is_open)) / static_cast<int32_t>(parts.size());
}

}  // namespace borough
