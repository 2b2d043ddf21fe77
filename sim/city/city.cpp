#include "sim/city/city.hpp"

#include "sim/city/crowd.hpp"
#include "sim/city/dogs/dog.hpp"
#include "sim/city/enemies/approach.hpp"
#include "sim/city/enemies/attacks.hpp"
#include "sim/city/enemies/perception.hpp"
#include "sim/city/mix.hpp"
#include "sim/city/patrol/line_patrol.hpp"
#include "sim/city/patrol/route_patrol.hpp"
#include "sim/city/pedestrians/pedestrian.hpp"
#include "sim/city/population.hpp"
#include "sim/city/tasks.hpp"
#include "sim/city/traffic/errands.hpp"
#include "sim/city/traffic/fleet.hpp"
#include "sim/city/traffic/parked_cars.hpp"
#include "sim/city/traffic/signal_control.hpp"
#include "sim/city/traffic/traffic.hpp"
#include "sim/mechanics/mechanics.hpp"

namespace borough {
namespace {

void register_if(bool wanted, Registry& registry, void (*register_feature)(Registry&)) {
    if (wanted) return register_feature(registry);
    registry.leave_out([&](Registry& trial) { register_feature(trial); });
}

Result<void, Problem> check_population(const World& world, const Population& wanted, const CityFeatures& features) {
    const auto lacking = [](const std::string& count, const std::string& feature) {
        const std::string key = "population." + count;
        return Problem{key, key + " needs the feature " + in_quotes(feature) + ", which this game does not have"};
    };
    if (wanted.pedestrians > 0 && !features.pedestrians) return lacking("pedestrians", "pedestrians");
    if (wanted.dog_walkers > 0 && !features.dogs) return lacking("dog_walkers", "dogs");
    if (wanted.strays > 0 && !features.dogs) return lacking("strays", "dogs");
    if (wanted.cars > 0 && !features.traffic) return lacking("cars", "traffic");
    if (wanted.parked_cars > 0 && !features.traffic) return lacking("parked_cars", "traffic");
    if (wanted.patrollers > 0 && !features.enemies) return lacking("patrollers", "enemies");
    if (const size_t places = world.map().parking_places.size(); wanted.parked_cars > places) {
        return Problem{"population.parked_cars", "population.parked_cars is " + std::to_string(wanted.parked_cars) +
                                                     ", but the map has " + std::to_string(places) + " parking places"};
    }
    return {};
}

// What the set-up finds out by placing everybody.
Result<void, Problem> check_capacity(const World& world, const Population& wanted, const CityFeatures& features) {
    if (Result<void, Problem> sound = check_population(world, wanted, features); !sound) return sound;
    if (Result<void, Problem> room = has_room_for_crowd(world, wanted); !room) return room;
    if (const Status room = has_room_for_cars(world, wanted.cars); !room)
        return Problem{"population.cars", room.error().message};
    if (wanted.parked_cars > world.single<Population>().parked_cars) {
        if (const Status fits = can_mix_park(world); !fits)
            return Problem{"population.parked_cars", fits.error().message};
    }
    if (const Status room = has_room_for_patrollers(world, wanted.patrollers); !room)
        return Problem{"population.patrollers", room.error().message};
    return {};
}

void set_population(CommandCall& call, const CityFeatures& features) {
    Population wanted = call.world.single<Population>();
    if (!call.bind(schema_of<Population>(), &wanted)) return;
    if (const Result<void, Problem> room = check_capacity(call.world, wanted, features); !room)
        return call.report(room.error().key.substr(room.error().key.find('.') + 1), room.error().message);
    if (call.should_apply()) call.world.table<Population>().set(0, wanted);
}

// From the most pressing to the least.
void register_minds(Registry& registry, const CityFeatures& features) {
    registry.component<Walker, Character>();
    register_if(features.dogs, registry, register_dog_walkers);
    register_tasks(registry);
    register_if(features.pedestrians, registry, register_fear);
    register_if(features.traffic, registry, register_errands);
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
    registry.on_set_up(
        [features](World& world) { return check_population(world, world.single<Population>(), features); });
    registry.command("population", CommandUse::any, [features](CommandCall& call) { set_population(call, features); });
    register_mix(registry);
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
