#include "sim/mechanics/vehicles.hpp"

namespace borough {
namespace {

// By row. Any strip is true of the map, so one that is left from another vehicle does no harm.
struct KnownStrips {
    std::vector<OpenStrip> by_row;
};

// A vehicle that nobody can drive brakes.
Controls take_controls(Columns<Vehicle> vehicles, uint32_t row, const Vehicle& vehicle, Tick now, Seconds dt) {
    const bool is_attended = vehicle.unattended < controls_hold;
    if (is_attended) vehicles[&Vehicle::unattended][row] += dt;
    const bool is_stunned = vehicle.in_traffic && now < vehicle.stunned_until;
    if (is_attended && !is_stunned && !vehicle.is_wreck()) {
        vehicles[&Vehicle::activity][row] = VehicleActivity::driving;
        return {vehicle.throttle, vehicle.brake, vehicle.steering, vehicle.in_traffic, vehicle.handbrake};
    }
    set_controls(vehicles, row, {.brake = 1_x}, false);
    vehicles[&Vehicle::unattended][row] = controls_hold;
    vehicles[&Vehicle::activity][row] = vehicle.is_wreck() ? VehicleActivity::wrecked : VehicleActivity::parked;
    return {.brake = 1_x};
}

bool stays_settled(Columns<Vehicle> vehicles, uint32_t row, Velocity velocity) {
    bool& settled = vehicles[&Vehicle::settled][row];
    if (settled) settled = velocity == Velocity{} && vehicles[&Vehicle::unattended][row] >= controls_hold;
    return settled;
}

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
    WallCrashes& crashes = world.cache<WallCrashes>();
    crashes.reset(chunk_count(vehicles.size(), vehicles_per_job));
    const auto move_chunk = [&](Chunk chunk) {
        for (uint32_t row = chunk.begin; row < chunk.end; ++row) {
            const Slot slot = vehicles.slot_of(row);
            if (stays_settled(vehicles, row, bodies[&Body::velocity][slot])) continue;
            if (!bodies.has(slot) || bodies[&Body::kind][slot] != BodyKind::driven) continue;
            const Vehicle vehicle = vehicles.get(row);
            const Controls controls = take_controls(vehicles, row, vehicle, tick, dt);
            if (vehicle.wheel == AtTheWheel::nobody && vehicle.unattended < controls_hold)
                seat_motorist(vehicles, row, world.random(world.id_of(slot), "motorist").next());
            const Chassis chassis = chassis_of(bodies.get(slot), vehicle);
            Motion motion = motion_of(bodies, slot);
            Skid skid = vehicle.skid();
            const Speed met_wall = move_vehicle(motion, skid, controls, chassis, map, dt, strips[row]);
            if (met_wall >= least_crash_speed) crashes.of(chunk).push_back({slot, met_wall});
            vehicles[&Vehicle::skidding][row] = skid.active;
            vehicles[&Vehicle::spin][row] = skid.spin;
            const bool goes_straight = vehicle.speed > 1_mps && abs(controls.steering) < 0.02_x;
            if ((tick + row) % ticks_between_surveys == 0 && goes_straight && !holds(strips[row], motion, chassis))
                strips[row] = survey_strip(motion, chassis, map);
            set_motion(bodies, slot, motion);
            vehicles[&Vehicle::speed][row] = min(length(motion.velocity), 100_mps);
        }
    };
    for_chunks(world.executor(), vehicles.size(), move_chunk, vehicles_per_job);
}

}  // namespace

Collider collider_of(const World& world, Slot slot) {
    const Columns<const Body> bodies = world.table<Body>();
    const Columns<const Vehicle> vehicles = world.table<Vehicle>();
    const Body body = bodies.get(slot);
    const bool is_car = body.kind == BodyKind::driven && vehicles.has(slot);
    return {motion_of(bodies, slot),
            is_car ? vehicles.get(vehicles.row_of(slot)).skid() : Skid{},
            is_car || body.shape == Shape::box,
            body.radius,
            body.half_length,
            body.mass,
            !is_car};
}

void register_vehicles(Registry& registry) {
    registry.component<Vehicle, Body>();
    registry.system(Stage::move, "vehicles", move_vehicles);
}

}  // namespace borough
