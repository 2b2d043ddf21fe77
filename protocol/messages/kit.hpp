#pragma once

// What predicting a player takes beyond its gait or its chassis, for clients with the capability "extras".

#include <vector>

#include "sim/mechanics/movement/effort.hpp"
#include "sim/mechanics/movement/vehicle_motion.hpp"

namespace borough {

struct KitWeapon {
    uint8_t row = 0;
    uint16_t rounds = 0;  // the highest means that it never runs out
};

// In the Avatar, as it seldom changes.
struct Kit {
    Ratio mass = 80_x;
    Ratio vehicle_mass = 1400_x;
    std::optional<Endurance> endurance;
    std::vector<Ability> abilities;
    std::vector<KitWeapon> weapons;
};

// In each snapshot, unless it is all zero.
struct Exertion {
    Skid skid;  // of the car that the player steers
    Effort effort;

    friend bool operator==(const Exertion&, const Exertion&) = default;
};

inline constexpr size_t max_kit_bytes = 4096;

// These replace `bytes`.
void pack_kit(Bytes& bytes, const Kit& kit);
void pack_exertion(Bytes& bytes, const Exertion& exertion);

// Any bytes are safe to pass.
Kit unpack_kit(ByteView bytes);
Exertion unpack_exertion(ByteView bytes);

}  // namespace borough
