#include "sim/city/city.hpp"

#include "sim/city/crowd.hpp"
#include "sim/city/dogs/dog.hpp"
#include "sim/city/enemies/approach.hpp"
#include "sim/city/enemies/attacks.hpp"
#include "sim/city/enemies/perception.hpp"
#include "sim/city/patrol/line_patrol.hpp"
#include "sim/city/patrol/route_patrol.hpp"
#include "sim/city/pedestrians/pedestrian.hpp"
#include "sim/city/population.hpp"
#include "sim/city/tasks.hpp"
#include "sim/city/traffic/signal_control.hpp"
#include "sim/city/traffic/traffic.hpp"
#include "sim/mechanics/mechanics.hpp"

namespace borough {
namespace {

void register_if(bool wanted, Registry& registry, void (*register_feature)(Registry&)) {
    if (wanted) return register_feature(registry);
    registry.leave_out([&](Registry& trial) { register_feature(trial); });
}

Result<void, Problem> check_population(const Population& wanted, const CityFeatures& features) {
    const auto lacking = [](const std::string& count, const std::string& feature) {
        const std::string key = "population." + count;
        return Problem{key, key + " needs the feature " + in_quotes(feature) + ", which this game does not have"};
    };
    if (wanted.pedestrians > 0 && !features.pedestrians) return lacking("pedestrians", "pedestrians");
    if (wanted.dog_walkers > 0 && !features.dogs) return lacking("dog_walkers", "dogs");
    if (wanted.strays > 0 && !features.dogs) return lacking("strays", "dogs");
    if (wanted.cars > 0 && !features.traffic) return lacking("cars", "traffic");
    if (wanted.patrollers > 0 && !features.enemies) return lacking("patrollers", "enemies");
    return {};
}

// From the most pressing to the least.
void register_minds(Registry& registry, const CityFeatures& features) {
    registry.component<Walker, Character>();
    register_if(features.dogs, registry, register_dog_walkers);
    register_tasks(registry);
    register_if(features.pedestrians, registry, register_fear);
    register_if(features.enemies, registry, register_perception);
    register_if(features.enemies, registry, register_pursuit);
    register_flags(registry);
    register_if(features.route_patrol, registry, register_routes);
    register_if(features.line_patrol, registry, register_line_patrol);
    register_if(features.enemies, registry, register_roaming);
    register_if(features.enemies, registry, register_enemy_attacks);
    register_if(features.pedestrians, registry, register_pedestrians);
    register_if(features.dogs, registry, register_dogs);
}

void register_city(Registry& registry, const CityFeatures& features, FunctionRef<void(Registry&)> add_components) {
    registry.rules("borough", city_rules_version);
    registry.single<Population>();
    registry.on_set_up([features](World& world) { return check_population(world.single<Population>(), features); });
    register_mechanics(registry, [&](Registry& inner) {
        register_minds(inner, features);
        if (add_components) inner.add_own(add_components);
    });
    register_if(features.pedestrians, registry, register_crowd);
    register_if(features.traffic, registry, register_traffic);
    register_if(features.traffic, registry, register_signals);
}

}  // namespace

Registry city_registry(const CityFeatures& features, FunctionRef<void(Registry&)> add_components) {
    Registry registry;
    registry.add_built_ins([&](Registry& city) { register_city(city, features, add_components); });
    return registry;
}

}  // namespace borough
