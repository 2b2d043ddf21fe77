#pragma once

// Distances and directions in three dimensions.

#include "sim/core/geometry.hpp"
#include "sim/map/bvh.hpp"

namespace borough {

// A displacement, a velocity or a direction: its level part, and its upward part.
template <class Q>
struct Vector3 {
    Vector<Q> across;
    Q up;

    friend constexpr Vector3 operator+(Vector3 a, Vector3 b) { return {a.across + b.across, a.up + b.up}; }
    friend constexpr Vector3 operator-(Vector3 a, Vector3 b) { return {a.across - b.across, a.up - b.up}; }
};

using Offset3 = Vector3<Metres>;
using Velocity3 = Vector3<Speed>;
using Direction3 = Vector3<Ratio>;

template <class Q, int L, int T>
constexpr auto operator*(Vector3<Q> v, Quantity<L, T> k) {
    return Vector3<decltype(v.up * k)>{v.across * k, v.up * k};
}

template <class Q>
constexpr Q dot(Vector3<Q> v, Direction3 way) {
    return dot(v.across, way.across) + v.up * way.up;
}

// With nothing upward, this and direction_of() equal their level forms to the last bit.
template <class Q>
Q length(Vector3<Q> v) {
    return length(Vector<Q>{length(v.across), v.up});
}

// East for the zero vector.
template <class Q>
Direction3 direction_of(Vector3<Q> v) {
    const Q size = length(v);
    return {direction_of(v.across, size), v.up / size};
}

inline Direction3 direction_of(Angle heading, Angle pitch) { return {direction_of(heading) * cos(pitch), sin(pitch)}; }
inline Direction3 direction_of(const Normal& normal) { return {normal.across, normal.up}; }

constexpr Offset3 operator-(const Point3& to, const Point3& from) {
    return {to.at - from.at, to.elevation - from.elevation};
}
constexpr Point3 operator+(const Point3& from, Offset3 by) { return {from.at + by.across, from.elevation + by.up}; }

inline Metres distance(const Point3& a, const Point3& b) { return length(b - a); }

constexpr bool within(const Point3& a, const Point3& b, Metres reach) {
    return within(a.at, b.at, reach) &&
           length_squared(b.at - a.at) + squared(b.elevation - a.elevation) <= squared(reach);
}

inline Point3 inside_the_world(const Point3& place) { return {world_box.nearest(place.at), place.elevation}; }

}  // namespace borough
