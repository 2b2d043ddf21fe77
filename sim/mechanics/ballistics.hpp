#pragma once

// The flight of a thrown thing over a map with height: its arc, its bounces and its roll.

#include "sim/mechanics/impacts.hpp"

namespace borough {

struct Flight {
    Point3 place;
    Velocity3 velocity;
};

// The velocity that takes it to `landing`, at about `speed` over the ground. One that bounces is thrown short, so that
// on level ground it comes to rest there.
Velocity3 lob_velocity(const Point3& from, const Point3& landing, Speed speed, bool bounces);

// Where gravity alone takes it.
Flight after_free_fall(const Flight& flight, Seconds dt);

// Flies on for a tick, and bounces off or rolls along solids and closed gates. Gives whether it touched any.
bool tumble(const World& world, Flight& flight);

// Off a body, which is soft.
Velocity3 rebound_from_body(Velocity3 velocity);

}  // namespace borough
