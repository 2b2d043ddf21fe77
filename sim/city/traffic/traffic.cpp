#include "sim/city/traffic/traffic.hpp"

#include "sim/city/traffic/car_tasks.hpp"
#include "sim/city/traffic/driving.hpp"
#include "sim/city/traffic/fleet.hpp"
#include "sim/city/traffic/occupancy.hpp"
#include "sim/mechanics/vehicles.hpp"

namespace borough {

void register_traffic(Registry& registry) {
    registry.component<Driver, Vehicle, Body>();
    registry.component<Assignment, Driver>();
    registry.single<CarTuning>();
    registry.table<Closure>(max_closures);
    registry.act<GridlockRemoved>();
    registry.prefab("car", {{"kind", "car"},
                            {"body.kind", "driven"},
                            {"body.shape", "box"},
                            {"body.half_length", Chassis{}.half_length},
                            {"body.radius", Chassis{}.half_width},
                            {"body.mass", 1400},
                            {"vehicle", {}},
                            {"driver", {}}});
    registry.on_spawn<Driver>(start_driver);
    registry.on_spawn<Vehicle>(place_vehicle);
    registry.on_set_up(add_first_cars, "population.cars");

    registry.system(Stage::sense, "lanes", [](World& world) {
        world.cache<Occupancy>().rebuild(world);
        world.cache<Closures>().update(world);
    });
    registry.system(Stage::decide, "car_tasks", pursue_car_tasks);
    registry.system(Stage::decide, "drivers", drive_cars);
    registry.system(Stage::upkeep, "gridlock", break_gridlock);
    registry.system(Stage::upkeep, "fleet", keep_fleet);
}

}  // namespace borough
