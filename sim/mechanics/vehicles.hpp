#pragma once

#include "sim/mechanics/body.hpp"
#include "sim/mechanics/movement/vehicle_motion.hpp"
#include "sim/world/registry.hpp"

namespace borough {

enum class VehicleActivity : uint8_t { parked, driving };
constexpr auto choices(VehicleActivity) { return names("parked", "driving"); }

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

    static constexpr std::string_view label = "vehicle";
    static constexpr auto fields() {
        using T = Vehicle;
        return field_list(
            field("throttle", &T::throttle).working(), field("brake", &T::brake).working(),
            field("steering", &T::steering).working(), field("unattended", &T::unattended).working(),
            field("speed", &T::speed).working(), field("activity", &T::activity).working().in_spare(Spare::activity),
            field("in_traffic", &T::in_traffic).working(), field("passengers", &T::passengers),
            field("engine", &T::engine).range(0.1_mps2, 50_mps2), field("brakes", &T::brakes).range(1_mps2, 50_mps2),
            field("grip", &T::grip).range(1_mps2, 50_mps2), field("top_speed", &T::top_speed).range(0_mps, 100_mps),
            field("turning_radius", &T::turning_radius).range(1_m, 50_m));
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
    vehicles[&Vehicle::unattended][row] = {};
    vehicles[&Vehicle::activity][row] = VehicleActivity::driving;
}

void register_vehicles(Registry& registry);

}  // namespace borough
