#pragma once

// Getting past other bodies.

#include "sim/mechanics/neighbours.hpp"

namespace borough {

class Barriers;
class StandingBodies;

// Where a character would go if it were alone.
struct Heading {
    Direction ahead;
    Speed speed;
    Speed drift;  // to the left
    Metres room_left = 2_m;
    Metres room_right = 2_m;
    Metres room_left_in_a_crush = 100_m;  // less, so that two streams do not lock
    bool among_cars = false;              // look further, as a car's centre is far from its bumper
    bool clear_of_parking = false;        // so it need not look for sleeping cars
    bool pushing = false;                 // it has been held up for long enough, and no longer brakes for people
    bool queuing = false;                 // except for those who face the same way
    Slot companion = UINT32_MAX;          // keeps out of the way by itself
    Point post;                           // a prop ahead, if it has a radius
    Metres post_radius;
    Metres straight_for;  // if it turns or stops there, an object at rest that it will not touch is no hindrance
};

struct Steering {
    Slot slot = 0;
    Heading course;
    std::optional<Angle> facing;  // in place of the way that it goes
    Velocity velocity;            // the result
};

inline constexpr uint32_t most_steered_together = 64;

// Gives each the velocity that follows its course, sidesteps what is coming, and slows behind others and in a crowd.
// It works a stage at a time for all of them, which hides most of the waits for memory.
void steer(const Neighbours& neighbours, Columns<const Body> bodies, std::span<Steering> all);

// Directly away from a danger, or as near to that as walls and standing bodies allow. Zero when cornered.
// `gates` is for those whom gates do not open for.
Direction escape_from(const Map& map, const StandingBodies& standing, Point at, Level level, Angle facing, Point danger,
                      const Barriers* gates = nullptr);

// The share of their free pace that people keep at a density, in people per square metre: Weidmann's curve.
Ratio pace_in_crowd(Ratio density);

}  // namespace borough
