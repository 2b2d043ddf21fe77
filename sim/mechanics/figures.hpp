#pragma once

// Bodies as they are seen and hit, and the line of sight between them. On a flat map that is a line on one level, and
// every elevation is 0. On a map with height it is a ray in space. Any thread may call these.

#include "sim/mechanics/gates.hpp"
#include "sim/mechanics/neighbours.hpp"
#include "sim/mechanics/space.hpp"

namespace borough {

// For a body that is not as tall as is usual for a person, an animal or a vehicle.
struct Stature {
    Metres height = 1.8_m;

    static constexpr std::string_view label = "stature";
    static constexpr auto fields() { return field_list(field("height", &Stature::height).range(0.1_m, 50_m)); }
};

struct Figure {
    Point3 feet;
    Level level = 0;
    Metres stature;
    Metres radius;

    Point3 part(Ratio share) const { return {feet.at, feet.elevation + stature * share}; }
    // Weapons are fired from here as well, so that a shot goes where the shooter looks.
    Point3 eye() const { return {feet.at, feet.elevation + stature * 8 / 9}; }
    Point3 nearest_to(Metres elevation) const {
        return {feet.at, clamp(elevation, feet.elevation, feet.elevation + stature)};
    }
};

// The shares of a stature that are looked for, and aimed at in this order: the chest, the head and the knees.
inline constexpr std::array figure_parts{0.7_x, 0.95_x, 0.25_x};

// `body` is the slot's own, as it is or as it was.
Figure figure_of(const World& world, Slot slot, const Body& body);
inline Figure figure_of(const World& world, Slot slot) { return figure_of(world, slot, world.table<Body>().get(slot)); }

// Of someone who stands there.
Figure person_at(const Map& map, Point at, Level level, Metres height = {});
// The same body, on the ground somewhere else.
Figure moved_to(const Map& map, const Figure& figure, Point at, Level level);

// On a flat map, nothing passes from one level to another.
inline bool share_space(const Map& map, Level a, Level b) { return a == b || map.has_height(); }

// Ranges are from feet to feet.
inline bool within(const Figure& a, const Figure& b, Metres reach) { return within(a.feet, b.feet, reach); }

// The first of its parts that can be seen from a place.
std::optional<Point3> part_in_sight(const Barriers& barriers, const Point3& from, Level level, const Figure& other);
// The share of its parts that can.
Ratio exposure_to(const Barriers& barriers, const Point3& from, Level level, const Figure& other);

inline bool sees(const Barriers& barriers, const Figure& viewer, const Figure& other) {
    return part_in_sight(barriers, viewer.eye(), viewer.level, other).has_value();
}

// Calls visit(neighbour) for the bodies in the area that share space with the level.
template <class F>
void for_each_in_space(const Map& map, const Neighbours& neighbours, const Box& area, Level level, F visit) {
    neighbours.for_each(area, [&](const Neighbour& other) {
        if (share_space(map, level, other.level)) visit(other);
    });
}

}  // namespace borough
