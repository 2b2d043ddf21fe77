#pragma once

#include "sim/core/fixed.hpp"

namespace borough {

// x is east and y is north.
template <class Q>
struct Vector {
    Q x;
    Q y;

    friend constexpr bool operator==(Vector, Vector) = default;
    friend constexpr Vector operator+(Vector a, Vector b) { return {a.x + b.x, a.y + b.y}; }
    friend constexpr Vector operator-(Vector a, Vector b) { return {a.x - b.x, a.y - b.y}; }
    friend constexpr Vector operator-(Vector a) { return {-a.x, -a.y}; }
    friend constexpr Vector operator*(Vector a, int32_t n) { return {a.x * n, a.y * n}; }
    friend constexpr Vector operator/(Vector a, int32_t n) { return {a.x / n, a.y / n}; }
    constexpr Vector& operator+=(Vector b) { return *this = *this + b; }
    constexpr Vector& operator-=(Vector b) { return *this = *this - b; }
};

using Point = Vector<Metres>;
using Offset = Vector<Metres>;
using Velocity = Vector<Speed>;
using Direction = Vector<Ratio>;

// No coordinate is further than this from the origin, so the difference of any two fits.
inline constexpr Metres world_limit = 16000_m;

template <class Q, int L, int T>
constexpr auto operator*(Vector<Q> v, Quantity<L, T> k) {
    return Vector<decltype(v.x * k)>{v.x * k, v.y * k};
}

template <class Q, int L, int T>
constexpr auto operator/(Vector<Q> v, Quantity<L, T> k) {
    return Vector<decltype(v.x / k)>{v.x / k, v.y / k};
}

// The wide products are exact, in Q32.32.
template <class A, class B>
constexpr int64_t dot_wide(Vector<A> a, Vector<B> b) {
    return int64_t{a.x.raw} * b.x.raw + int64_t{a.y.raw} * b.y.raw;
}

// Positive when b points to the left of a.
template <class A, class B>
constexpr int64_t cross_wide(Vector<A> a, Vector<B> b) {
    return int64_t{a.x.raw} * b.y.raw - int64_t{a.y.raw} * b.x.raw;
}

template <class Q>
constexpr int64_t length_squared(Vector<Q> v) {
    return dot_wide(v, v);
}

template <int L, int T>
constexpr int64_t squared(Quantity<L, T> q) {
    return int64_t{q.raw} * q.raw;
}

template <class A, class B>
constexpr auto dot(Vector<A> a, Vector<B> b) {
    return decltype(a.x * b.x){saturate(shift_rounded(dot_wide(a, b), fraction_bits))};
}

template <class A, class B>
constexpr auto cross(Vector<A> a, Vector<B> b) {
    return decltype(a.x * b.x){saturate(shift_rounded(cross_wide(a, b), fraction_bits))};
}

template <class Q>
Q length(Vector<Q> v) {
    return {saturate(integer_sqrt(static_cast<uint64_t>(length_squared(v))))};
}

inline Metres distance(Point a, Point b) { return length(b - a); }

constexpr bool within(Point a, Point b, Metres reach) { return length_squared(b - a) <= squared(reach); }

template <class Q>
constexpr Vector<Q> left_of(Vector<Q> v) {
    return {-v.y, v.x};
}

// The unit vector along `v`, given its length. East for the zero vector.
template <class Q>
constexpr Direction direction_of(Vector<Q> v, Q known_length) {
    return known_length.raw == 0 ? Direction{1_x, 0_x} : v / known_length;
}

template <class Q>
Direction direction_of(Vector<Q> v) {
    return direction_of(v, length(v));
}

template <class Q>
Vector<Q> clamp_length(Vector<Q> v, Q limit) {
    return length_squared(v) <= squared(limit) ? v : direction_of(v) * limit;
}

}  // namespace borough
