#pragma once

#include "content/bake/relief.hpp"

namespace borough::bake {

// An affine map, as where it takes the axes and the origin.
struct Transform {
    Vec3 x{1, 0, 0};
    Vec3 y{0, 1, 0};
    Vec3 z{0, 0, 1};
    Vec3 origin;

    Vec3 direction(Vec3 v) const { return x * v.x + y * v.y + z * v.z; }
    Vec3 point(Vec3 p) const { return direction(p) + origin; }
    // If so, what was anticlockwise is clockwise.
    bool mirrors() const { return dot(cross(x, y), z) < 0; }

    friend Transform operator*(const Transform& outer, const Transform& inner) {
        return {outer.direction(inner.x), outer.direction(inner.y), outer.direction(inner.z),
                outer.point(inner.origin)};
    }
};

}  // namespace borough::bake
