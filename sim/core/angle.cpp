#include "sim/core/angle.hpp"

#include <cstdlib>
#include <tuple>

#include "sim/core/sine_series.hpp"

namespace borough {
namespace {

// atan(x) in turns for x in 0..1, in the form of `sine_terms`: Abramowitz and Stegun, 4.4.47.
constexpr std::array<int64_t, 5> arctangent_terms{3560538, -14548491, 30784533, -56445317, 170868419};

template <size_t N>
inline int64_t odd_polynomial(const std::array<int64_t, N>& terms, int64_t x) {
    const int64_t x_squared = (x * x) >> polynomial_bits;
    int64_t sum = 0;
    std::apply([&](auto... term) { ((sum = term + ((sum * x_squared) >> polynomial_bits)), ...); }, terms);
    return (sum * x) >> polynomial_bits;
}

inline Ratio sine_of(Angle angle) {
    const int32_t steps = std::abs(angle.signed_steps());
    const int64_t folded = steps > quarter_turn ? 2 * quarter_turn - steps : steps;
    const int64_t sine = odd_polynomial(sine_terms, folded * ((1 << polynomial_bits) / quarter_turn));
    const auto size = static_cast<int32_t>(shift_rounded(sine, polynomial_bits - fraction_bits));
    return {angle.signed_steps() < 0 ? -size : size};
}

}  // namespace

Ratio sin(Angle angle) { return sine_of(angle); }

// In one function, so that the two chains of products overlap.
Direction direction_of(Angle angle) { return {sine_of(angle + 90_deg), sine_of(angle)}; }

Angle angle_of(int32_t x, int32_t y) {
    const int64_t across = std::abs(int64_t{x});
    const int64_t up = std::abs(int64_t{y});
    if ((x | y) == 0) return {};
    constexpr int slope_bits = 20;
    const int64_t lesser = std::min(across, up);
    const int64_t slope = divide_truncated(lesser << slope_bits, across + up - lesser)
                          << (polynomial_bits - slope_bits);
    int64_t steps = shift_rounded(odd_polynomial(arctangent_terms, slope), polynomial_bits - 16);
    if (up > across) steps = quarter_turn - steps;
    if (x < 0) steps = 2 * int64_t{quarter_turn} - steps;
    return Angle::from_steps(y < 0 ? -steps : steps);
}

}  // namespace borough
