#pragma once

#include <algorithm>
#include <compare>
#include <cstdint>

namespace borough {

inline constexpr int fraction_bits = 16;
inline constexpr int32_t fixed_one = 1 << fraction_bits;

// All rounding is to nearest and symmetric about zero; flooring would drift the world south-west.
constexpr int64_t shift_rounded(int64_t value, int bits) {
    return (value + (int64_t{1} << (bits - 1)) - (value < 0 ? 1 : 0)) >> bits;
}

// value / divisor. Below 2^52 a double's quotient cannot round up to the next integer, so truncating it is exact,
// and on many processors it is several times faster than a 64-bit division. By a constant, the compiler does better.
constexpr int64_t divide_truncated(int64_t value, int64_t divisor) {
    constexpr int64_t exact_below = int64_t{1} << 52;
#ifdef __GNUC__
    if (__builtin_constant_p(divisor)) return value / divisor;
#endif
    if (value <= -exact_below || value >= exact_below) return value / divisor;
    return static_cast<int64_t>(static_cast<double>(value) / static_cast<double>(divisor));
}

constexpr int64_t divide_rounded(int64_t value, int64_t divisor) {
    const int64_t half = (divisor < 0 ? -divisor : divisor) / 2;
    return divide_truncated(value < 0 ? value - half : value + half, divisor);
}

constexpr int32_t saturate(int64_t value) {
    // A branch that is never taken costs less than a clamp, for which the next step would have to wait.
    if (value >= -INT32_MAX && value <= INT32_MAX) [[likely]]
        return static_cast<int32_t>(value);
    return value < 0 ? -INT32_MAX : INT32_MAX;
}

// The largest integer whose square is at most `value`, for values below 2^63.
uint32_t integer_sqrt(uint64_t value);

// A Q16.16 number of metres^Length x seconds^Time. Products and quotients saturate at +-32,768,
// so square a distance with length_squared(), which is wide.
template <int Length, int Time>
struct Quantity {
    int32_t raw = 0;

    static constexpr Quantity whole(int32_t units) { return {units * fixed_one}; }
    static constexpr Quantity max() { return {INT32_MAX}; }

    friend constexpr auto operator<=>(Quantity, Quantity) = default;
    friend constexpr Quantity operator+(Quantity a, Quantity b) { return {a.raw + b.raw}; }
    friend constexpr Quantity operator-(Quantity a, Quantity b) { return {a.raw - b.raw}; }
    friend constexpr Quantity operator-(Quantity a) { return {-a.raw}; }
    friend constexpr Quantity operator*(Quantity a, int32_t n) { return {saturate(int64_t{a.raw} * n)}; }
    friend constexpr Quantity operator/(Quantity a, int32_t n) { return {saturate(divide_rounded(a.raw, n))}; }
    friend constexpr Quantity abs(Quantity a) { return {a.raw < 0 ? -a.raw : a.raw}; }
    constexpr Quantity& operator+=(Quantity b) { return *this = *this + b; }
    constexpr Quantity& operator-=(Quantity b) { return *this = *this - b; }
};

template <int L1, int T1, int L2, int T2>
constexpr Quantity<L1 + L2, T1 + T2> operator*(Quantity<L1, T1> a, Quantity<L2, T2> b) {
    return {saturate(shift_rounded(int64_t{a.raw} * b.raw, fraction_bits))};
}

// Division by zero saturates too, so that no value of a field can stop the server.
template <int L1, int T1, int L2, int T2>
constexpr Quantity<L1 - L2, T1 - T2> operator/(Quantity<L1, T1> a, Quantity<L2, T2> b) {
    const int64_t scaled = int64_t{a.raw} * fixed_one;
    return {saturate(b.raw == 0 ? scaled * fixed_one : divide_rounded(scaled, b.raw))};
}

// Zero for a negative argument.
template <int Length, int Time>
    requires(Length % 2 == 0 && Time % 2 == 0)
Quantity<Length / 2, Time / 2> sqrt(Quantity<Length, Time> a) {
    return {static_cast<int32_t>(integer_sqrt(static_cast<uint64_t>(std::max(a.raw, 0)) << fraction_bits))};
}

using Ratio = Quantity<0, 0>;
using Metres = Quantity<1, 0>;
using Seconds = Quantity<0, 1>;
using Rate = Quantity<0, -1>;
using Speed = Quantity<1, -1>;
using Acceleration = Quantity<1, -2>;

// Clang before 17 takes the keyword, but misses calls in templates and initialisers, which then fail to link.
#ifdef __cpp_consteval
#define BOROUGH_CONSTEVAL consteval
#else
#define BOROUGH_CONSTEVAL constexpr
#endif

// Literals are converted by the compiler; no float reaches a running sim.
BOROUGH_CONSTEVAL int32_t fixed_literal(long double value) {
    return static_cast<int32_t>((static_cast<int64_t>(static_cast<double>(value) * 2 * fixed_one) + 1) / 2);
}

#define BOROUGH_LITERAL(Type, suffix)                                                                \
    BOROUGH_CONSTEVAL Type operator""_##suffix(long double value) { return {fixed_literal(value)}; } \
    BOROUGH_CONSTEVAL Type operator""_##suffix(unsigned long long value) {                           \
        return Type::whole(static_cast<int32_t>(value));                                             \
    }

BOROUGH_LITERAL(Ratio, x)
BOROUGH_LITERAL(Metres, m)
BOROUGH_LITERAL(Seconds, s)
BOROUGH_LITERAL(Rate, hz)
BOROUGH_LITERAL(Speed, mps)
BOROUGH_LITERAL(Acceleration, mps2)
#undef BOROUGH_LITERAL

}  // namespace borough
