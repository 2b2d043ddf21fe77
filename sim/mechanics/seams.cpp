#include "sim/mechanics/seams.hpp"

#include "sim/map/elevation.hpp"
#include "sim/mechanics/movement/ramps.hpp"
#include "sim/world/world.hpp"

namespace borough {
namespace {

// More than baking's rounding.
constexpr Metres seam_width = 0.03_m;

// Calls visit(ramp) for each seam of the level that runs through the place.
template <class F>
void for_each_seam_at(const Map& map, Point at, Level level, F visit) {
    map.ramp_index().for_each(Box::around(at, seam_width), [&](uint32_t index) {
        const Ramp& ramp = map.ramps[index];
        const bool borders_level = ramp.left_level == level || ramp.right_level == level;
        if (borders_level && within(at, nearest_on_segment(at, ramp.from, ramp.to), seam_width)) visit(ramp);
    });
}

}  // namespace

bool Seams::ends_on(Point from, Level level, Point to, Level other) const {
    const Level reached = level_after(*map_, from, to, level);
    if (reached == other) return true;
    // A place on a seam belongs to both sides.
    bool is_shared = false;
    for_each_seam_at(*map_, to, other, [&](const Ramp& ramp) {
        is_shared = is_shared || ramp.left_level == reached || ramp.right_level == reached;
    });
    return is_shared;
}

bool Seams::touch_across_levels(const Body& a, const Body& b) const {
    if (ends_on(a.position, a.level, b.position, b.level)) return abs(a.height - b.height) <= body_height;
    // Each stands on its own floor, however little headroom a map has left between the two.
    if (a.height == 0_m && b.height == 0_m) return false;
    const auto waist_of = [&](const Body& body) {
        return Point3{body.position, elevation_at(*map_, body.position, body.level) + body.height + body_height / 2};
    };
    const Point3 from = waist_of(a);
    const Point3 to = waist_of(b);
    return abs(from.elevation - to.elevation) <= body_height && !map_->solids().cast(from, to);
}

Level level_at_seam(const Map& map, Point at, Level level) {
    Level found = level;
    for_each_seam_at(map, at, level, [&](const Ramp& ramp) {
        found = is_left(ramp.from, ramp.to, at) ? ramp.left_level : ramp.right_level;
    });
    return found;
}

bool is_aloft(const World& world, Slot slot) {
    if (!world.map().has_height()) return false;
    const Columns<const Body> bodies = world.table<Body>();
    const bool flies = world.table<Character>().has(slot) && world.table<Character>()[&Character::flying][slot];
    return bodies[&Body::level][slot] == no_floor || (bodies[&Body::height][slot] > 0_m && !flies);
}

}  // namespace borough
