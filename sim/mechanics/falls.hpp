#pragma once

// The harm of a fall, in a world with height.

#include "sim/world/registry.hpp"
#include "sim/world/world.hpp"

namespace borough {

inline constexpr std::string_view fall_as_weapon = "fall";

struct FallTuning {
    Metres harmless = 3_m;
    Ratio damage = 12_x;  // for each metre beyond that

    static constexpr std::string_view label = "tuning.fall";
    static constexpr auto fields() {
        return field_list(field("harmless", &FallTuning::harmless).range(0.7_m, 1000_m),
                          field("damage", &FallTuning::damage).range(0_x, 1000_x));
    }
};

struct Landing {
    Slot slot;
    Speed speed;
};

// Those of this tick, which the `bodies` system notes.
using Landings = Effects<Landing>;

void hurt_the_fallen(World& world);

}  // namespace borough
