#include "sim/city/city.hpp"

#include "sim/city/population.hpp"
#include "sim/city/traffic/traffic.hpp"
#include "sim/mechanics/mechanics.hpp"

namespace borough {

Registry city_registry() {
    Registry registry;
    registry.rules("borough", city_rules_version);
    register_mechanics(registry);
    registry.single<Population>();
    register_traffic(registry);
    return registry;
}

}  // namespace borough
