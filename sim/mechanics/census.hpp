#pragma once

#include "sim/world/world.hpp"

namespace borough {

// Entities that are not indoors, by their prefab's kind.
struct EntityCounts {
    uint32_t total = 0;
    uint32_t pedestrians = 0;
    uint32_t dogs = 0;
    uint32_t cars = 0;
    uint32_t patrollers = 0;
    uint32_t players = 0;
    uint32_t indoors = 0;  // not in the total
};

EntityCounts count_entities(const World& world);

struct WorldSummary {
    Tick tick = 0;
    uint64_t hash = 0;
    EntityCounts entities;
    std::vector<std::string> systems;
};

WorldSummary summarise(const World& world);

}  // namespace borough
