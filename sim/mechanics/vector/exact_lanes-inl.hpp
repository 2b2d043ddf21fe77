// Quantities in vectors of doubles, which have the wide products and the division that vectors of integers lack.
// Each lane holds a raw value. Every step is exact below 2^52, so the results are those of Quantity on any processor,
// except that nothing saturates. Highway includes this once for each instruction set.
#if defined(BOROUGH_EXACT_LANES) == defined(HWY_TARGET_TOGGLE)
#ifdef BOROUGH_EXACT_LANES
#undef BOROUGH_EXACT_LANES
#else
#define BOROUGH_EXACT_LANES
#endif

#include <hwy/highway.h>

#include "sim/core/fixed.hpp"

HWY_BEFORE_NAMESPACE();
namespace borough::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using ExactTag = hn::CappedTag<double, 8>;
using Exact = hn::Vec<ExactTag>;

HWY_INLINE Exact all(int32_t raw) { return hn::Set(ExactTag(), raw); }

template <int Length, int Time>
HWY_INLINE Exact all(Quantity<Length, Time> value) {
    return all(value.raw);
}

HWY_INLINE Exact load(const int32_t& first) {
    return hn::PromoteTo(ExactTag(), hn::LoadU(hn::Rebind<int32_t, ExactTag>(), &first));
}

template <int Length, int Time>
HWY_INLINE Exact load(const Quantity<Length, Time>& first) {
    return load(first.raw);
}

// Every lane must fit.
HWY_INLINE void store(Exact value, int32_t& first) {
    const hn::Rebind<int32_t, ExactTag> raw;
    hn::StoreU(hn::DemoteTo(raw, value), raw, &first);
}

template <int Length, int Time>
HWY_INLINE void store(Exact value, Quantity<Length, Time>& first) {
    store(value, first.raw);
}

HWY_INLINE Exact clamp(Exact value, Exact low, Exact high) { return hn::Min(hn::Max(value, low), high); }

// From Q32.32.
HWY_INLINE Exact narrowed(Exact wide) {
    const Exact half = hn::CopySignToAbs(hn::Set(ExactTag(), 0.5), wide);
    return hn::Trunc(wide * hn::Set(ExactTag(), 1.0 / fixed_one) + half);
}

HWY_INLINE Exact product(Exact a, Exact b) { return narrowed(a * b); }

// For a dividend that is not negative, and a positive divisor.
HWY_INLINE Exact quotient(Exact a, Exact b) {
    return hn::Trunc((a * all(1_x) + hn::Trunc(b * hn::Set(ExactTag(), 0.5))) / b);
}

// By a positive whole number.
HWY_INLINE Exact divided(Exact a, int32_t n) { return hn::Trunc((a + hn::CopySignToAbs(all(n / 2), a)) / all(n)); }

// As `>>`, which rounds down.
HWY_INLINE Exact shifted_down(Exact value, int bits) {
    return hn::Floor(value * hn::Set(ExactTag(), 1.0 / (1 << bits)));
}

HWY_INLINE Exact length(Exact x, Exact y) { return hn::Trunc(hn::Sqrt(x * x + y * y)); }

}  // namespace borough::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
