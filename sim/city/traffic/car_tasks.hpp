#pragma once

#include "sim/city/traffic/car.hpp"

namespace borough {

// A car that is further past its place to stop has missed it.
inline constexpr Metres longest_overshoot = 3_m;

// The `car_tasks` system, which comes before the drivers decide.
void pursue_car_tasks(World& world);

// It stays where it is left, as after any task. `reason` is why its task failed, if it had one.
void take_out_of_traffic(World& world, EntityId id, const char* reason);

// From the car's centre to where its task or its halt has it stop, if that is on the lanes just ahead.
std::optional<Metres> distance_to_stop(const Car& car, const Streets& streets);

}  // namespace borough
