#pragma once

// A pursuer rehearses its way at several distances to the side, and takes the line that gets it along soonest.

#include "sim/city/traffic/pursuit.hpp"

namespace borough {

struct Haste {
    Speed top;
    Metres stops_short;  // of the way's end, by its centre; negative to drive through it
    Speed at_end;
    EntityId ignored;  // which it means to hit
};

struct DrivingLine {
    Metres aside;
    Ratio steering;
    Speed speed;   // the most that it may have now
    Metres free;   // until something is in its way
    Seconds time;  // to the end of what it rehearsed
    Speed peril;   // by which it would pass something too fast, however hard it braked
    bool waits_for_person = false;
    bool has_arrived = false;
};

// The way must have two points or more.
DrivingLine best_line(const Pursuer& pursuer, const Car& car, const Haste& haste, const Streets& streets);

}  // namespace borough
