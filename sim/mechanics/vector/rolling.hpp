#pragma once

// The vector path for cars: what steer_vehicle() does to those for which rolls_plainly() is true.

#include "sim/mechanics/movement/vehicle_motion.hpp"
#include "sim/mechanics/vector/block.hpp"

namespace borough {

struct RollingCars {
    void put(uint32_t lane, const Motion& motion, const Controls& controls, const Chassis& chassis) {
        velocity_x[lane] = motion.velocity.x;
        velocity_y[lane] = motion.velocity.y;
        facing[lane] = motion.facing.signed_steps();
        throttle[lane] = controls.throttle;
        brake[lane] = controls.brake;
        steering[lane] = controls.steering;
        half_length[lane] = chassis.half_length;
        engine[lane] = chassis.engine;
        brakes[lane] = chassis.brakes;
        grip[lane] = chassis.grip;
        top_speed[lane] = chassis.top_speed;
        turning_radius[lane] = chassis.turning_radius;
    }

    Velocity velocity_of(uint32_t lane) const { return {velocity_x[lane], velocity_y[lane]}; }
    Angle facing_of(uint32_t lane) const { return Angle::from_steps(facing[lane]); }
    Offset travel_of(uint32_t lane) const { return {travel_x[lane], travel_y[lane]}; }

    // These three are results too.
    Block<Speed> velocity_x;
    Block<Speed> velocity_y;
    Block<int32_t> facing{};

    Block<Ratio> throttle;
    Block<Ratio> brake;
    Block<Ratio> steering;
    Block<Metres> half_length;
    Block<Acceleration> engine;
    Block<Acceleration> brakes;
    Block<Acceleration> grip;
    Block<Speed> top_speed;
    Block<Metres> turning_radius;

    Block<Metres> travel_x;
    Block<Metres> travel_y;
    Block<Speed> ground_speed;
    // Not zero if a game has put a field out of its range. Quantity might then saturate, so the results are no good.
    Block<int32_t> is_unusual{};
};

// Takes that many lanes, and may fill the results of the rest of the last block with rubbish.
void roll_cars(RollingCars* blocks, uint32_t count, Seconds dt);

}  // namespace borough
