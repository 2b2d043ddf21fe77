#pragma once

#include "sim/state/fields.hpp"

namespace borough {

// How many of each are out and about. The crowd is kept at these numbers; what a scenario places is extra.
struct Population {
    uint32_t pedestrians = 0;
    uint32_t dog_walkers = 0;  // each brings a dog
    uint32_t strays = 0;
    uint32_t cars = 0;
    uint32_t patrollers = 0;

    static constexpr std::string_view label = "population";
    static constexpr auto fields() {
        using T = Population;
        constexpr int most = 500'000;
        return field_list(field("pedestrians", &T::pedestrians).range(0, most),
                          field("dog_walkers", &T::dog_walkers).range(0, most),
                          field("strays", &T::strays).range(0, most), field("cars", &T::cars).range(0, most),
                          field("patrollers", &T::patrollers).range(0, most));
    }
};

}  // namespace borough
