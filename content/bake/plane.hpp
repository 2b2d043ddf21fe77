#pragma once

// Plane geometry in metres, for baking only: the sim sees the integers that come out.

#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>
#include <tuple>
#include <vector>

#include "sim/core/vector.hpp"

namespace borough::bake {

struct Vec {
    double x = 0;
    double y = 0;

    friend bool operator==(Vec, Vec) = default;
    friend Vec operator+(Vec a, Vec b) { return {a.x + b.x, a.y + b.y}; }
    friend Vec operator-(Vec a, Vec b) { return {a.x - b.x, a.y - b.y}; }
    friend Vec operator-(Vec a) { return {-a.x, -a.y}; }
    friend Vec operator*(Vec a, double k) { return {a.x * k, a.y * k}; }
};

using Line = std::vector<Vec>;

inline constexpr double pi = std::numbers::pi;
inline constexpr double degree = pi / 180;

inline double dot(Vec a, Vec b) { return a.x * b.x + a.y * b.y; }
inline double cross(Vec a, Vec b) { return a.x * b.y - a.y * b.x; }
inline double length(Vec v) { return std::sqrt(dot(v, v)); }
inline double distance(Vec a, Vec b) { return length(b - a); }
inline Vec left_of(Vec v) { return {-v.y, v.x}; }
inline Vec mix(Vec a, Vec b, double share) { return a + (b - a) * share; }
inline Vec unit(Vec v) { return length(v) > 1e-9 ? v * (1 / length(v)) : Vec{1, 0}; }
inline Vec heading(double angle) { return {std::cos(angle), std::sin(angle)}; }
// From -pi to pi, positive to the left.
inline double angle_between(Vec a, Vec b) { return std::atan2(cross(a, b), dot(a, b)); }

inline Vec nearest_on_segment(Vec p, Vec a, Vec b) {
    const double squared = dot(b - a, b - a);
    return squared > 0 ? mix(a, b, std::clamp(dot(p - a, b - a) / squared, 0.0, 1.0)) : a;
}

// How far along a-b, from 0 to 1, it meets c-d.
inline std::optional<double> crossing_share(Vec a, Vec b, Vec c, Vec d) {
    const double area = cross(b - a, d - c);
    // Long segments on one line have an area that is only rounding, and would seem to cross however far apart.
    if (area * area < 1e-24 + 1e-20 * dot(b - a, b - a) * dot(d - c, d - c)) return std::nullopt;
    const double share = cross(c - a, d - c) / area;
    const double other = cross(c - a, b - a) / area;
    return share >= 0 && share <= 1 && other >= 0 && other <= 1 ? std::optional(share) : std::nullopt;
}

inline double segment_distance(Vec a, Vec b, Vec c, Vec d) {
    if (crossing_share(a, b, c, d)) return 0;
    const auto squared = [](Vec p, Vec from, Vec to) {
        const Vec gap = p - nearest_on_segment(p, from, to);
        return dot(gap, gap);
    };
    return std::sqrt(std::min({squared(a, c, d), squared(b, c, d), squared(c, a, b), squared(d, a, b)}));
}

// Empty until something is added.
struct Bounds {
    Vec low{HUGE_VAL, HUGE_VAL};
    Vec high{-HUGE_VAL, -HUGE_VAL};

    static Bounds of(Vec a, Vec b) { return Bounds{a, a}.add(b); }
    static Bounds around(Vec p, double reach) { return Bounds{p, p}.grown(reach); }
    static Bounds of(const Line& line) {
        Bounds bounds;
        for (const Vec p : line) bounds.add(p);
        return bounds;
    }
    Bounds& add(Vec p) {
        low = {std::min(low.x, p.x), std::min(low.y, p.y)};
        high = {std::max(high.x, p.x), std::max(high.y, p.y)};
        return *this;
    }
    Bounds grown(double margin) const { return {low - Vec{margin, margin}, high + Vec{margin, margin}}; }
    bool empty() const { return low.x > high.x || low.y > high.y; }
    bool contains(Vec p) const { return p.x >= low.x && p.x <= high.x && p.y >= low.y && p.y <= high.y; }
    bool overlaps(const Bounds& other) const {
        return low.x <= other.high.x && other.low.x <= high.x && low.y <= other.high.y && other.low.y <= high.y;
    }
    Line ring() const { return {low, {high.x, low.y}, high, {low.x, high.y}}; }
};

template <class Q = Metres>
Q to_fixed(double value) {
    return {saturate(std::llround(value * fixed_one))};
}
inline Point to_point(Vec v) { return {to_fixed(v.x), to_fixed(v.y)}; }

template <int L, int T>
double to_double(Quantity<L, T> q) {
    return static_cast<double>(q.raw) / fixed_one;
}
inline Vec to_vec(Point p) { return {to_double(p.x), to_double(p.y)}; }

}  // namespace borough::bake
