#pragma once

#include "sim/core/vector.hpp"

namespace borough {

// 1/65,536 of a turn, anticlockwise from east. It wraps.
struct Angle {
    uint16_t raw = 0;

    static constexpr Angle from_steps(int64_t steps) { return {static_cast<uint16_t>(steps)}; }
    // From minus half a turn to just under half a turn.
    constexpr int32_t signed_steps() const { return static_cast<int16_t>(raw); }

    friend constexpr bool operator==(Angle, Angle) = default;
    friend constexpr Angle operator+(Angle a, Angle b) { return from_steps(a.raw + b.raw); }
    friend constexpr Angle operator-(Angle a, Angle b) { return from_steps(a.raw - b.raw); }
    friend constexpr Angle operator-(Angle a) { return from_steps(-a.raw); }
};

inline constexpr int32_t steps_per_turn = 65536;

BOROUGH_CONSTEVAL Angle operator""_deg(unsigned long long degrees) {
    return Angle::from_steps(divide_rounded(static_cast<int64_t>(degrees) * steps_per_turn, 360));
}

Ratio sin(Angle angle);
inline Ratio cos(Angle angle) { return sin(angle + 90_deg); }
Direction direction_of(Angle angle);

// Zero for the zero vector.
Angle angle_of(int32_t x, int32_t y);

template <class Q>
Angle angle_of(Vector<Q> v) {
    return angle_of(v.x.raw, v.y.raw);
}

// `from`, turned the short way toward `to` by at most `limit_steps`.
constexpr Angle turned_toward(Angle from, Angle to, int32_t limit_steps) {
    return from + Angle::from_steps(std::clamp((to - from).signed_steps(), -limit_steps, limit_steps));
}

}  // namespace borough
