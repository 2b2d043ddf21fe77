#pragma once

// Bodies near a player, as a client foresees them. The server runs the same code on its copy of what it has told the
// client, and says so when a body does anything else.

#include "sim/mechanics/movement/collisions.hpp"
#include "sim/mechanics/movement/shuttle.hpp"

namespace borough {

enum class SolidKind : uint8_t {
    loose,       // at rest, and stays so
    fixed,       // keeps its velocity, or shuttles
    platform,    // the same, and carries those who stand on it
    left_car,    // with nobody at the wheel, so it brakes
    driven_car,  // keeps its velocity until it is struck
};

struct Solid {
    EntityId id;
    SolidKind kind = SolidKind::fixed;
    Collider body;
    Chassis chassis;  // of a car
    std::optional<Shuttle> shuttle;

    bool is_car() const { return kind >= SolidKind::left_car; }

    friend bool operator==(const Solid&, const Solid&) = default;
};

// The two halves of a tick. Contacts with characters are found between them.
void steer_solid(Solid& solid);
void move_solid(Solid& solid, const Map& map, Seconds dt);

// Both halves, for so many ticks. It gives up after a few seconds' worth, as both sides do alike.
void foresee(Solid& solid, Tick ticks, const Map& map, Seconds dt);

// What the solid adds to a character's travel in this tick.
Offset shove_from(const Solid& solid, const Motion& motion, Metres radius, Ratio mass, const Map& map, Seconds dt);

// After both have moved. True if they met.
bool collide_with(Solid& solid, Collider& car, EntityId car_id, const Map& map, Seconds dt);

// Whether two bodies that overlap in plan are near enough in elevation to touch.
bool are_level(const Motion& a, const Motion& b, const Map& map);

}  // namespace borough
