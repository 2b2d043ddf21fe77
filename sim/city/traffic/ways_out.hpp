#pragma once

// What a driver does about a lane that it cannot get along: closing it, keeping out of it, and getting out of it.

#include "sim/city/traffic/car.hpp"

namespace borough {

// For serial code, when the driver has given up on the obstacle that holds it.
void close_way(World& world, const Car& car, const Streets& streets);

// Takes another turn if the next passage leads to a closure and the car can still stop short of it.
void avoid_closures(Car& car, const Streets& streets);

inline bool is_shut_in(const Car& car, const Streets& streets) {
    return !car.driver.insists && streets.closures.is_shut(streets.map, {car.driver.lane, car.driver.along});
}

// For serial code, for a car that is shut in. It moves over, turns round or backs out, whichever it can first, and
// halts before any of them.
void seek_way_out(Car& car, const Streets& streets);

// Whether it has stood in a queue for longer than lights and turns at a junction account for.
bool is_tired_of_queuing(const Car& car, const Streets& streets);

// For serial code. It moves over or turns round, if that puts it in a lane that is moving.
void leave_queue(Car& car, const Streets& streets);

// A car of the crowd that has backed to the start of a blocked entrance leaves the map by it, once no player sees it.
void let_cars_back_off_map(World& world);

}  // namespace borough
