#pragma once

// On a map with height one floor may be cut into several levels, so to be on another level is not to be elsewhere.

#include "sim/mechanics/body.hpp"

namespace borough {

class World;

// On a flat map each question comes down to whether the levels are the same.
class Seams {
public:
    Seams() = default;
    explicit Seams(const Map& map) : map_(map.has_height() ? &map : nullptr) {}

    bool any() const { return map_ != nullptr; }

    // Whether to go straight from one place to the other ends on its level, and not over or under it.
    bool lead_to(Point from, Level level, Point to, Level other) const {
        return any() ? ends_on(from, level, to, other) : level == other;
    }
    // The same for places that are close together, where one level is always one ground.
    bool join(Point from, Level level, Point to, Level other) const {
        return level == other || (any() && ends_on(from, level, to, other));
    }
    // Whether two bodies that overlap in plan are near enough in elevation to touch.
    bool let_touch(Columns<const Body> bodies, Slot a, Slot b) const {
        const Metres* heights = bodies[&Body::height];
        if (bodies[&Body::level][a] == bodies[&Body::level][b]) return abs(heights[a] - heights[b]) <= body_height;
        return any() && touch_across_levels(bodies.get(a), bodies.get(b));
    }

private:
    // One that is higher than this above another passes over it.
    static constexpr Metres body_height = 1.8_m;

    bool ends_on(Point from, Level level, Point to, Level other) const;
    bool touch_across_levels(const Body& a, const Body& b) const;

    const Map* map_ = nullptr;
};

// On the very line of a seam both levels have ground. This gives the one that a body there must have, to cross it.
Level level_at_seam(const Map& map, Point at, Level level);

// Whether it is falling, jumping or perched, or over no floor, so that its level says little about where it can go.
// Never on a flat map.
bool is_aloft(const World& world, Slot slot);

}  // namespace borough
