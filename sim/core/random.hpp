#pragma once

#include "sim/core/angle.hpp"
#include "sim/core/ids.hpp"
#include "sim/core/text.hpp"

namespace borough {

// Names a use of chance, such as "dog.whim", so that two uses never share numbers.
struct Purpose {
    uint64_t key;
    BOROUGH_CONSTEVAL Purpose(const char* name) : key(name_key(name)) {}
};

// A stream that depends on its four keys and nothing else, so the order of work does not matter.
class Random {
public:
    constexpr Random(uint64_t seed, Tick tick, EntityId entity, Purpose purpose)
        : state_(mix(mix(mix(seed + purpose.key) + tick) + (uint64_t{entity.generation} << 32 | entity.slot))) {}

    constexpr uint32_t next() { return static_cast<uint32_t>(mix(state_ += 0x9e3779b97f4a7c15) >> 32); }

    // From 0 to count - 1; 0 when count is 0.
    constexpr uint32_t below(size_t count) { return static_cast<uint32_t>((uint64_t{next()} * count) >> 32); }

    constexpr bool chance(Ratio share) { return static_cast<int32_t>(below(fixed_one)) < share.raw; }

    constexpr Angle angle() { return Angle::from_steps(next()); }

    // Both ends included, in either order.
    template <int L, int T>
    constexpr Quantity<L, T> between(Quantity<L, T> a, Quantity<L, T> b) {
        const int64_t low = std::min(a, b).raw;
        return {static_cast<int32_t>(low + below(static_cast<size_t>(std::max(a, b).raw - low + 1)))};
    }

private:
    // SplitMix64's finaliser.
    static constexpr uint64_t mix(uint64_t z) {
        z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
        z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
        return z ^ (z >> 31);
    }

    uint64_t state_;
};

}  // namespace borough
