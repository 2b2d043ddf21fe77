#pragma once

#include "sim/mechanics/body.hpp"
#include "sim/mechanics/movement/collisions.hpp"
#include "sim/world/registry.hpp"
#include "sim/world/world.hpp"

namespace borough {

enum class VehicleActivity : uint8_t { parked, driving, wrecked };
constexpr auto choices(VehicleActivity) { return names("parked", "driving", "wrecked"); }

enum class Indicator : uint8_t { none, left, right, hazard };
constexpr auto choices(Indicator) { return names("none", "left", "right", "hazard"); }

// A motorist is a driver who is no entity until something could tell: see embody_motorist().
enum class AtTheWheel : uint8_t { nobody, motorist, rider };
constexpr auto choices(AtTheWheel) { return names("nobody", "motorist", "rider"); }

// Controls stay as they were set for this long. After that the vehicle brakes and is parked.
inline constexpr Seconds controls_hold = 0.5_s;

// A driven body that moves by throttle, brake and steering. Minds call set_controls(), and never write the body.
struct Vehicle {
    Ratio throttle;
    Ratio brake;
    Ratio steering;
    Seconds unattended = controls_hold;  // since the controls were set
    Speed speed;                         // over the ground, after the latest move
    VehicleActivity activity = VehicleActivity::parked;
    bool in_traffic = false;  // whoever drives it keeps clear of other vehicles
    uint8_t passengers = 3;
    Acceleration engine = Chassis{}.engine;
    Acceleration brakes = Chassis{}.brakes;
    Acceleration grip = Chassis{}.grip;
    Speed top_speed = Chassis{}.top_speed;
    Metres turning_radius = Chassis{}.turning_radius;
    bool handbrake = false;
    bool skidding = false;
    Rate spin;                              // in radians, while it skids
    Ratio damage;                           // at 1 it is a wreck, and takes no controls
    Speed wrecked_at = 25_mps;              // the change of speed that wrecks it in one blow
    Tick stunned_until = 0;                 // traffic stands for a moment after a crash
    Indicator indicator = Indicator::none;  // a game's choice, which outranks a driver's
    Tick leaves_wall_at = 0;                // until these two, more of the same is no new crash
    Tick leaves_it_at = 0;
    EntityId met;
    AtTheWheel wheel = AtTheWheel::nobody;
    uint32_t motorist_seed = 0;
    bool settled = false;  // in a parking place, where it costs next to nothing until it is moved

    bool is_wreck() const { return damage >= 1_x; }
    Skid skid() const { return {skidding, spin}; }
    // As they act on it.
    Controls controls() const {
        return activity == VehicleActivity::driving ? Controls{throttle, brake, steering, in_traffic, handbrake}
                                                    : Controls{.brake = 1_x};
    }

    static constexpr std::string_view label = "vehicle";
    static constexpr auto fields() {
        using T = Vehicle;
        return field_list(
            field("throttle", &T::throttle).read_only(), field("brake", &T::brake).read_only(),
            field("steering", &T::steering).read_only(), field("unattended", &T::unattended).working(),
            field("speed", &T::speed).read_only(), field("activity", &T::activity).working().in_spare(Spare::activity),
            field("in_traffic", &T::in_traffic).working(), field("passengers", &T::passengers),
            field("engine", &T::engine).range(0.1_mps2, 50_mps2), field("brakes", &T::brakes).range(1_mps2, 50_mps2),
            field("grip", &T::grip).range(1_mps2, 50_mps2), field("top_speed", &T::top_speed).range(0_mps, 100_mps),
            field("turning_radius", &T::turning_radius).range(1_m, 50_m), field("handbrake", &T::handbrake).read_only(),
            field("skidding", &T::skidding).read_only(),
            field("spin", &T::spin).range(-fastest_spin, fastest_spin).read_only(),
            field("damage", &T::damage).range(0_x, 1_x),
            field("wrecked_at", &T::wrecked_at).range(1_mps, 100_mps).highest_means("never"),
            field("stunned_until", &T::stunned_until).working(), field("indicator", &T::indicator),
            field("leaves_wall_at", &T::leaves_wall_at).working(), field("leaves_it_at", &T::leaves_it_at).working(),
            field("met", &T::met).working(), field("wheel", &T::wheel).working(),
            field("motorist_seed", &T::motorist_seed).working(), field("settled", &T::settled).working());
    }
};

inline Chassis chassis_of(const Body& body, const Vehicle& vehicle) {
    return {body.half_length, body.radius,       vehicle.engine,        vehicle.brakes,
            vehicle.grip,     vehicle.top_speed, vehicle.turning_radius};
}

inline void set_controls(Columns<Vehicle> vehicles, uint32_t row, const Controls& controls, bool in_traffic = true) {
    vehicles[&Vehicle::in_traffic][row] = in_traffic;
    vehicles[&Vehicle::throttle][row] = controls.throttle;
    vehicles[&Vehicle::brake][row] = controls.brake;
    vehicles[&Vehicle::steering][row] = controls.steering;
    vehicles[&Vehicle::handbrake][row] = controls.handbrake;
    vehicles[&Vehicle::unattended][row] = {};
    VehicleActivity& activity = vehicles[&Vehicle::activity][row];
    if (activity == VehicleActivity::parked) activity = VehicleActivity::driving;
}

inline void seat_motorist(Columns<Vehicle> vehicles, uint32_t row, uint32_t seed) {
    vehicles[&Vehicle::wheel][row] = AtTheWheel::motorist;
    vehicles[&Vehicle::motorist_seed][row] = seed;
}

// Of a vehicle, or of a body that stops one.
Collider collider_of(const World& world, Slot slot);

// The walls that vehicles met in this tick, fast enough to crash.
struct WallCrash {
    Slot vehicle;
    Speed speed;
};
struct WallCrashes : Effects<WallCrash> {};

void register_vehicles(Registry& registry);

}  // namespace borough
