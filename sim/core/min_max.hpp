#pragma once

// By value. Those of <algorithm> choose between references, which GCC does with branches and through memory.
// No installed header may include this, as a game may have functions of these names.

#include "sim/core/fixed.hpp"

namespace borough {

template <int L, int T>
constexpr Quantity<L, T> min(Quantity<L, T> a, Quantity<L, T> b) {
    return {b.raw < a.raw ? b.raw : a.raw};
}

template <int L, int T>
constexpr Quantity<L, T> max(Quantity<L, T> a, Quantity<L, T> b) {
    return {a.raw < b.raw ? b.raw : a.raw};
}

template <int L, int T>
constexpr Quantity<L, T> clamp(Quantity<L, T> a, Quantity<L, T> low, Quantity<L, T> high) {
    return min(max(a, low), high);
}

}  // namespace borough
