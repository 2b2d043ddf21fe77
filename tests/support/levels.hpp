#pragma once

// Small levels with height, made of boxes and slopes.

#include "content/bake/bake.hpp"

namespace borough::test {

class LevelBuilder {
public:
    using Vec3 = bake::Vec3;

    // Anticlockwise, seen from outside.
    LevelBuilder& quad(Vec3 a, Vec3 b, Vec3 c, Vec3 d) {
        model.facets.push_back({{a, b, c}});
        model.facets.push_back({{a, c, d}});
        return *this;
    }

    // A plane that rises to the east, or is level.
    LevelBuilder& slope(Vec3 low, Vec3 high) {
        return quad(low, {high.x, low.y, high.z}, high, {low.x, high.y, low.z});
    }

    LevelBuilder& box(Vec3 low, Vec3 high) {
        const bake::Line ring = bake::Bounds{low.plan(), high.plan()}.ring();
        const auto corner = [&](size_t i, double z) { return bake::raised(ring[i % 4], z); };
        for (size_t i = 0; i < 4; ++i)
            quad(corner(i, low.z), corner(i + 1, low.z), corner(i + 1, high.z), corner(i, high.z));
        quad(corner(3, low.z), corner(2, low.z), corner(1, low.z), corner(0, low.z));
        return quad(corner(0, high.z), corner(1, high.z), corner(2, high.z), corner(3, high.z));
    }

    // They rise to the east.
    LevelBuilder& stairs(Vec3 low, Vec3 high, int steps) {
        for (int i = 0; i < steps; ++i) {
            const Vec3 nosing = bake::mix(low, high, (i + 1.0) / steps);
            box({bake::mix(low, high, 1.0 * i / steps).x, low.y, low.z}, {nosing.x, high.y, nosing.z});
        }
        return *this;
    }

    // Of every facet so far, anticlockwise about the origin, and then moved.
    LevelBuilder& turn_and_move(double radians, Vec3 by = {}) {
        const bake::Vec east = bake::heading(radians);
        for (bake::Facet& facet : model.facets) {
            for (Vec3& corner : facet.corners)
                corner = bake::raised(east * corner.x + bake::left_of(east) * corner.y, corner.z) + by;
        }
        return *this;
    }

    // With the level as all of its ground.
    bake::Layout layout() const {
        bake::Layout made;
        made.models.push_back(std::make_shared<bake::Model>(model));
        made.has_land = false;
        return made;
    }
    std::shared_ptr<const Map> baked() const { return bake::bake_map(layout()).or_throw(); }

    bake::Model model{"level"};
};

// A yard from -14 to 14 each way, at elevation 0.
// - Stairs from x = -6 to 0, at y from 8 to 10, lead to a balcony at 4 m: x from 0 to 10, y from 2 to 10, open below.
// - A ledge 0.9 m high covers x from -10 to -7, y from -10 to -7.
// - A wall 1 m high lies along x = 5, from y = -10 to -4.
// - A canopy 2 m above the ground covers x and y from -4 to -1.
inline LevelBuilder balcony_level() {
    LevelBuilder level;
    level.slope({-14, -14, 0}, {14, 14, 0});
    level.stairs({-6, 8, 0}, {0, 10, 4}, 20).box({0, 2, 3.8}, {10, 10, 4});
    level.box({-10, -10, 0}, {-7, -7, 0.9}).box({4.9, -10, 0}, {5.1, -4, 1});
    level.box({-4, -4, 2}, {-1, -1, 2.1});
    return level;
}

// Baked once for all the tests of a program.
inline const std::shared_ptr<const Map>& balcony_map() {
    static const std::shared_ptr<const Map> map = balcony_level().baked();
    return map;
}

}  // namespace borough::test
