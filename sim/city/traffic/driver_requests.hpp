#pragma once

// What drivers could both claim (a junction, a gap, the router's time) is settled after they decide, in order.

#include "sim/city/traffic/car.hpp"

namespace borough {

// What a driver wants of the serial pass.
struct DriverRequest {
    uint32_t row = 0;
    bool lane = false;
    bool plan = false;
    bool change = false;
    bool leave = false;
    bool closure = false;
    bool way_out = false;
    bool manoeuvre = false;
    bool junction = false;  // to itself, for the pass that it has just begun
    bool overtake = false;
    bool horn = false;
    bool backs_in = false;
    bool room = false;  // for a long vehicle to swing

    bool cannot_wait() const { return change || leave || closure || manoeuvre || junction || horn || backs_in; }
    bool any() const { return cannot_wait() || lane || plan || way_out || overtake || room; }
};

void apply_requests(World& world, const Streets& streets, const Effects<DriverRequest>& requests);

}  // namespace borough
