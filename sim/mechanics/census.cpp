#include "sim/mechanics/census.hpp"

#include "sim/mechanics/body.hpp"
#include "sim/world/checkpoint.hpp"

namespace borough {

EntityCounts count_entities(const World& world) {
    const Columns<const Prefab> prefabs = world.table<Prefab>();
    const Columns<const Body> bodies = world.table<Body>();
    const Columns<const SlotState> slots = world.table<SlotState>();
    EntityCounts counts;
    std::vector<uint32_t> by_prefab(prefabs.size());
    for (Slot slot = 0; slot < slots.size(); ++slot) {
        if (!slots[&SlotState::alive][slot]) continue;
        const bool indoors = bodies.has(slot) && bodies[&Body::indoors][slot];
        ++(indoors ? counts.indoors : counts.total);
        const uint32_t prefab = slots[&SlotState::prefab][slot].value;
        if (!indoors && prefab < by_prefab.size()) ++by_prefab[prefab];
    }
    for (uint32_t row = 0; row < prefabs.size(); ++row) {
        const std::string_view kind = prefabs[&Prefab::kind][row].view();
        if (kind == "pedestrian") counts.pedestrians += by_prefab[row];
        if (kind == "dog") counts.dogs += by_prefab[row];
        if (kind == "car") counts.cars += by_prefab[row];
        if (kind == "patroller") counts.patrollers += by_prefab[row];
        if (kind == "player") counts.players += by_prefab[row];
    }
    return counts;
}

WorldSummary summarise(const World& world) {
    WorldSummary summary{world.tick(), hash_of(world), count_entities(world)};
    for (const SystemInfo& system : world.registry().systems()) summary.systems.push_back(system.name);
    return summary;
}

}  // namespace borough
