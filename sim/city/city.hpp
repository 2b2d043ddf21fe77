#pragma once

#include "sim/world/registry.hpp"

namespace borough {

// Goes up whenever the same set-up and inputs give other hashes.
inline constexpr uint32_t city_rules_version = 1;

// Mechanics and every built-in kind. A game adds its own to the result.
Registry city_registry();

}  // namespace borough
