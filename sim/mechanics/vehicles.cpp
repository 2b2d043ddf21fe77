#include "sim/mechanics/vehicles.hpp"

#include "sim/mechanics/vector/rolling.hpp"

namespace borough {
namespace {

constexpr uint32_t vehicles_per_job = 256;
constexpr uint32_t ticks_between_surveys = 8;

// By row. Any strip is true of the map, so one that is left from another vehicle does no harm.
struct KnownStrips {
    std::vector<OpenStrip> by_row;
};

class VehicleMover {
public:
    explicit VehicleMover(World& world)
        : world_(world),
          map_(world.map()),
          bodies_(world.table<Body>()),
          vehicles_(world.table<Vehicle>()),
          strips_(world.cache<KnownStrips>().by_row),
          tick_(world.tick()),
          dt_(world.dt()) {
        strips_.resize(vehicles_.size());
    }

    void move(Chunk chunk, std::vector<WallCrash>& crashes) const {
        constexpr uint32_t batch = 32;
        std::array<Moving, batch> moving;
        std::array<RollingCars, batch / block_lanes> blocks;
        for (uint32_t row = chunk.begin; row < chunk.end;) {
            uint32_t count = 0;
            uint32_t lanes = 0;
            for (; row < chunk.end && count < batch; ++row) {
                const Slot slot = vehicles_.slot_of(row);
                if (stays_settled(row, slot) || !bodies_.has(slot) || bodies_[&Body::kind][slot] != BodyKind::driven)
                    continue;
                take_controls(row, slot);
                const bool is_plain = put_if_plain(row, slot, blocks[lanes / block_lanes], lanes % block_lanes);
                moving[count++] = {row, is_plain ? lanes++ : no_row};
            }
            roll_cars(blocks.data(), lanes, dt_);
            for (const Moving car : std::span(moving).first(count)) finish(car, blocks, crashes);
        }
    }

private:
    struct Moving {
        uint32_t row;
        uint32_t lane;  // among all blocks, or no_row
    };

    bool stays_settled(uint32_t row, Slot slot) const {
        bool& settled = vehicles_[&Vehicle::settled][row];
        if (settled) {
            settled =
                bodies_[&Body::velocity][slot] == Velocity{} && vehicles_[&Vehicle::unattended][row] >= controls_hold;
        }
        return settled;
    }

    // A vehicle that nobody can drive brakes.
    void take_controls(uint32_t row, Slot slot) const {
        const Vehicle vehicle = vehicles_.get(row);
        const bool is_attended = vehicle.unattended < controls_hold;
        const bool is_stunned = vehicle.in_traffic && tick_ < vehicle.stunned_until;
        const bool is_wreck = vehicle.is_wreck();
        if (is_attended && vehicle.wheel == AtTheWheel::nobody)
            seat_motorist(vehicles_, row, world_.random(world_.id_of(slot), "motorist").next());
        if (is_attended && !is_stunned && !is_wreck) {
            vehicles_[&Vehicle::unattended][row] += dt_;
            vehicles_[&Vehicle::activity][row] = VehicleActivity::driving;
            return;
        }
        set_controls(vehicles_, row, {.brake = 1_x}, false);
        vehicles_[&Vehicle::unattended][row] = controls_hold;
        vehicles_[&Vehicle::activity][row] = is_wreck ? VehicleActivity::wrecked : VehicleActivity::parked;
    }

    bool put_if_plain(uint32_t row, Slot slot, RollingCars& cars, uint32_t lane) const {
        const Body body = bodies_.get(slot);
        const Vehicle vehicle = vehicles_.get(row);
        const Motion motion{.velocity = body.velocity, .height = body.height, .facing = body.facing};
        if (!rolls_plainly(motion, vehicle.skid(), vehicle.controls(), map_)) return false;
        cars.put(lane, motion, vehicle.controls(), chassis_of(body, vehicle));
        return true;
    }

    void finish(Moving car, std::span<const RollingCars> blocks, std::vector<WallCrash>& crashes) const {
        const uint32_t row = car.row;
        const Slot slot = vehicles_.slot_of(row);
        const Vehicle vehicle = vehicles_.get(row);
        const Chassis chassis = chassis_of(bodies_.get(slot), vehicle);
        Motion motion = motion_of(bodies_, slot);
        Skid skid = vehicle.skid();
        const Angle faced = motion.facing;
        const RollingCars& rolled = blocks[car.lane == no_row ? 0 : car.lane / block_lanes];
        const uint32_t lane = car.lane % block_lanes;
        const bool has_rolled = car.lane != no_row && rolled.is_unusual[lane] == 0;
        if (has_rolled) {
            motion.velocity = rolled.velocity_of(lane);
            motion.facing = rolled.facing_of(lane);
        }
        const Offset travel =
            has_rolled ? rolled.travel_of(lane) : steer_vehicle(motion, skid, vehicle.controls(), chassis, map_, dt_);
        OpenStrip& strip = strips_[row];
        const Speed met_wall = advance_vehicle(motion, skid, travel, faced, chassis, map_, strip);
        if (met_wall >= least_crash_speed) crashes.push_back({slot, met_wall});

        const bool goes_straight = vehicle.speed > 1_mps && abs(vehicle.steering) < 0.02_x;
        if ((tick_ + row) % ticks_between_surveys == 0 && goes_straight && !holds(strip, motion, chassis))
            strip = survey_strip(motion, chassis, map_);
        const bool is_as_rolled = has_rolled && motion.velocity == rolled.velocity_of(lane);
        const Speed speed = is_as_rolled ? rolled.ground_speed[lane] : length(motion.velocity);
        vehicles_[&Vehicle::speed][row] = min(speed, 100_mps);
        vehicles_[&Vehicle::skidding][row] = skid.active;
        vehicles_[&Vehicle::spin][row] = skid.spin;
        set_motion(bodies_, slot, motion);
    }

    const World& world_;
    const Map& map_;
    Columns<Body> bodies_;
    Columns<Vehicle> vehicles_;
    std::vector<OpenStrip>& strips_;
    Tick tick_;
    Seconds dt_;
};

void move_vehicles(World& world) {
    const uint32_t count = world.table<Vehicle>().size();
    const VehicleMover mover(world);
    WallCrashes& crashes = world.cache<WallCrashes>();
    crashes.reset(chunk_count(count, vehicles_per_job));
    for_chunks(
        world.executor(), count, [&](Chunk chunk) { mover.move(chunk, crashes.of(chunk)); }, vehicles_per_job);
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
