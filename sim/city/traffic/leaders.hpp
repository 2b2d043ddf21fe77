#pragma once

// Which car to follow.

#include "sim/city/traffic/car.hpp"

namespace borough {

struct Leader {
    uint32_t row = no_row;
    Metres gap = 1000_m;
    Speed speed;
    bool merging = false;  // it is not yet on the car's own route
};

// The nearest car ahead on the route, counting those that are about to merge into it.
Leader find_leader(const Car& car, Metres range, const Streets& streets);

}  // namespace borough
