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
    uint32_t parked_cars = 0;
    uint32_t patrols = UINT32_MAX;  // the generated routes that have been given a guard; at first, all of them

    static constexpr std::string_view label = "population";
    static constexpr auto fields() {
        using T = Population;
        constexpr int most = 500'000;
        return field_list(
            field("pedestrians", &T::pedestrians).range(0, most), field("dog_walkers", &T::dog_walkers).range(0, most),
            field("strays", &T::strays).range(0, most), field("cars", &T::cars).range(0, most),
            field("patrollers", &T::patrollers).range(0, most), field("parked_cars", &T::parked_cars).range(0, most),
            field("patrols", &T::patrols).working());
    }
};

enum class CrowdRole : uint8_t { pedestrian, dog_walker, stray, walked_dog };
constexpr auto choices(CrowdRole) { return names("pedestrian", "dog_walker", "stray", "walked_dog"); }

// One of the population, who may be cleared away when there are too many.
struct CrowdMember {
    CrowdRole role = CrowdRole::pedestrian;

    static constexpr std::string_view label = "crowd_member";
    static constexpr auto fields() { return field_list(field("role", &CrowdMember::role).working()); }
};

}  // namespace borough
