#include "sim/city/traffic/traffic.hpp"

#include "sim/city/traffic/buses.hpp"
#include "sim/city/traffic/car_tasks.hpp"
#include "sim/city/traffic/driving.hpp"
#include "sim/city/traffic/fleet.hpp"
#include "sim/city/traffic/motorists.hpp"
#include "sim/city/traffic/parked_cars.hpp"
#include "sim/city/traffic/pursuit.hpp"
#include "sim/mechanics/vehicles.hpp"

namespace borough {
namespace {

void register_vehicle_prefab(Registry& registry, std::string_view name, Metres length, Metres width, int mass,
                             std::vector<Argument> rest) {
    rest.insert(rest.begin(), {{"kind", "car"},
                               {"body.kind", "driven"},
                               {"body.shape", "box"},
                               {"body.half_length", length / 2},
                               {"body.radius", width / 2},
                               {"body.mass", mass},
                               {"vehicle", {}},
                               {"driver", {}}});
    registry.prefab(name, std::move(rest));
}

void register_vehicle_prefabs(Registry& registry) {
    register_vehicle_prefab(registry, "car", Chassis{}.half_length * 2, Chassis{}.half_width * 2, 1400, {});
    register_vehicle_prefab(registry, "van", 5.5_m, 2_m, 2400,
                            {{"vehicle.engine", 3_mps2},
                             {"vehicle.brakes", 8_mps2},
                             {"vehicle.grip", 8_mps2},
                             {"vehicle.top_speed", 38_mps},
                             {"vehicle.turning_radius", 2_m},
                             {"vehicle.passengers", 1}});
    register_vehicle_prefab(registry, "lorry", 9_m, 2.4_m, 11000,
                            {{"vehicle.engine", 2.4_mps2},
                             {"vehicle.brakes", 7_mps2},
                             {"vehicle.grip", 6_mps2},
                             {"vehicle.top_speed", 25_mps},
                             {"vehicle.turning_radius", 3.2_m},
                             {"vehicle.passengers", 1},
                             {"driver.care", 1.15_x}});
    register_vehicle_prefab(registry, "bus", 12_m, 2.5_m, 13000,
                            {{"vehicle.engine", 2.4_mps2},
                             {"vehicle.brakes", 7_mps2},
                             {"vehicle.grip", 6_mps2},
                             {"vehicle.top_speed", 22_mps},
                             {"vehicle.turning_radius", 4_m},
                             {"vehicle.passengers", 23},
                             {"driver.care", 1.1_x},
                             {"driver.bus_lanes", true},
                             {"bus", {}}});
}

}  // namespace

void register_traffic(Registry& registry) {
    registry.component<Driver, Vehicle, Body>();
    registry.component<Assignment, Driver>();
    registry.component<Pursuer, Driver>();
    registry.single<CarTuning>();
    registry.table<Closure>(max_closures);
    registry.act<GridlockRemoved>();
    register_vehicle_prefabs(registry);
    registry.on_spawn<Driver>(start_driver);
    registry.on_spawn<Vehicle>(place_vehicle);

    registry.system(Stage::sense, "lanes", [](World& world) {
        world.cache<Occupancy>().rebuild(world);
        world.cache<Closures>().update(world);
    });
    register_motorists(registry);
    register_buses(registry);
    registry.system(Stage::decide, "car_tasks", pursue_car_tasks);
    registry.system(Stage::decide, "drivers", drive_cars);
    registry.system(Stage::upkeep, "gridlock", break_gridlock);
    register_fleet(registry);
    register_parked_cars(registry);
}

}  // namespace borough
