#include "sim/mechanics/vehicles.hpp"

#include "sim/world/world.hpp"

namespace borough {
namespace {

void move_vehicles(World& world) {
    constexpr uint32_t vehicles_per_job = 256;
    const Columns<Body> bodies = world.table<Body>();
    const Columns<Vehicle> vehicles = world.table<Vehicle>();
    const Map& map = world.map();
    const Seconds dt = world.dt();
    const auto move_chunk = [&](Chunk chunk) {
        for (uint32_t row = chunk.begin; row < chunk.end; ++row) {
            const Slot slot = vehicles.slot_of(row);
            if (!bodies.has(slot) || bodies[&Body::kind][slot] != BodyKind::driven) continue;
            const Vehicle vehicle = vehicles.get(row);
            Controls controls{vehicle.throttle, vehicle.brake, vehicle.steering};
            if (vehicle.unattended >= controls_hold) {
                controls = {.brake = 1_x};
                vehicles[&Vehicle::activity][row] = VehicleActivity::parked;
            } else {
                vehicles[&Vehicle::unattended][row] += dt;
            }
            const Motion motion =
                move_vehicle(motion_of(bodies, slot), controls, chassis_of(bodies.get(slot), vehicle), map, dt);
            set_motion(bodies, slot, motion);
            vehicles[&Vehicle::speed][row] = std::min(length(motion.velocity), 100_mps);
        }
    };
    for_chunks(world.executor(), vehicles.size(), move_chunk, vehicles_per_job);
}

}  // namespace

void register_vehicles(Registry& registry) {
    registry.component<Vehicle, Body>();
    registry.system(Stage::move, "vehicles", move_vehicles);
}

}  // namespace borough
