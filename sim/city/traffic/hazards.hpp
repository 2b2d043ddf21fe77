#pragma once

// Looking out of the windscreen, for whatever the lanes do not tell: people, dogs, things, and cars out of place.

#include "sim/city/traffic/course.hpp"
#include "sim/city/traffic/following.hpp"

namespace borough {

struct Hazard {
    Acceleration allowed = unhindered;
    Hold kind = Hold::none;
    Slot slot = 0;
    Metres gap;  // from the bumper
    Course::Bearing bearing;
    bool is_among_things = false;  // a thing, or a car that is out of place, is in sight, in the way or not
};

// The body within `range` that calls for the hardest braking. The car that it follows is left to the model.
Hazard worst_hazard(const Car& car, const Course& course, Metres range, EntityId leader, const Streets& streets);

}  // namespace borough
