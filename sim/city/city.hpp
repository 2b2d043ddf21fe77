#pragma once

#include "sim/world/registry.hpp"

namespace borough {

// Goes up whenever the same set-up and inputs give other hashes.
inline constexpr uint32_t city_rules_version = 5;

// The parts of the city that a game may do without. Mechanics, tasks and flags are always there.
struct CityFeatures {
    bool pedestrians = true;
    bool dogs = true;  // needs pedestrians
    bool traffic = true;
    bool line_patrol = true;
    bool route_patrol = true;
    bool enemies = true;  // and guards, so it needs route_patrol
};

// Mechanics and the built-in kinds. `add_components` is called where a game's activities hide those of the city,
// and not being dead or asleep.
Registry city_registry(const CityFeatures& features = {}, FunctionRef<void(Registry&)> add_components = {});

}  // namespace borough
