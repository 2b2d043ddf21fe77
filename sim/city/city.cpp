#include "sim/city/city.hpp"

#include "sim/city/crowd.hpp"
#include "sim/city/dogs/dog.hpp"
#include "sim/city/enemies/approach.hpp"
#include "sim/city/enemies/attacks.hpp"
#include "sim/city/enemies/perception.hpp"
#include "sim/city/patrol/line_patrol.hpp"
#include "sim/city/patrol/route_patrol.hpp"
#include "sim/city/pedestrians/fear.hpp"
#include "sim/city/pedestrians/pedestrian.hpp"
#include "sim/city/population.hpp"
#include "sim/city/tasks.hpp"
#include "sim/city/traffic/traffic.hpp"
#include "sim/mechanics/mechanics.hpp"

namespace borough {
namespace {

// From the most pressing to the least.
void register_minds(Registry& registry) {
    registry.component<Walker, Character>();
    register_dog_walkers(registry);
    register_tasks(registry);
    register_fear(registry);
    register_perception(registry);
    register_pursuit(registry);
    register_flags(registry);
    register_routes(registry);
    register_line_patrol(registry);
    register_roaming(registry);
    register_enemy_attacks(registry);
    register_pedestrians(registry);
    register_dogs(registry);
}

}  // namespace

Registry city_registry() {
    Registry registry;
    registry.rules("borough", city_rules_version);
    registry.single<Population>();
    register_mechanics(registry, register_minds);
    register_crowd(registry);
    register_traffic(registry);
    return registry;
}

}  // namespace borough
