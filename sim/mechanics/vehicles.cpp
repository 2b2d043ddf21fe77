#include "sim/mechanics/vehicles.hpp"

#include "sim/world/world.hpp"

namespace borough {
namespace {

// By row. Any strip is true of the map, so one that is left from another vehicle does no harm.
struct KnownStrips {
    std::vector<OpenStrip> by_row;
};

void move_vehicles(World& world) {
    constexpr uint32_t vehicles_per_job = 256;
    constexpr uint32_t ticks_between_surveys = 8;
    const Columns<Body> bodies = world.table<Body>();
    const Columns<Vehicle> vehicles = world.table<Vehicle>();
    const Map& map = world.map();
    const Seconds dt = world.dt();
    std::vector<OpenStrip>& strips = world.cache<KnownStrips>().by_row;
    strips.resize(vehicles.size());
    const Tick tick = world.tick();
    const auto move_chunk = [&](Chunk chunk) {
        for (uint32_t row = chunk.begin; row < chunk.end; ++row) {
            const Slot slot = vehicles.slot_of(row);
            if (!bodies.has(slot) || bodies[&Body::kind][slot] != BodyKind::driven) continue;
            const Vehicle vehicle = vehicles.get(row);
            Controls controls{vehicle.throttle, vehicle.brake, vehicle.steering, vehicle.in_traffic};
            if (vehicle.unattended >= controls_hold) {
                controls = {.brake = 1_x};
                vehicles[&Vehicle::in_traffic][row] = false;
                vehicles[&Vehicle::activity][row] = VehicleActivity::parked;
            } else {
                vehicles[&Vehicle::unattended][row] += dt;
            }
            const Chassis chassis = chassis_of(bodies.get(slot), vehicle);
            const Motion motion = move_vehicle(motion_of(bodies, slot), controls, chassis, map, dt, strips[row]);
            const bool goes_straight = vehicle.speed > 1_mps && abs(controls.steering) < 0.02_x;
            if ((tick + row) % ticks_between_surveys == 0 && goes_straight && !holds(strips[row], motion, chassis))
                strips[row] = survey_strip(motion, chassis, map);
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
