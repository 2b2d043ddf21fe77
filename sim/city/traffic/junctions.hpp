#pragma once

// Who may enter a junction. A car waits at the line until it has leave to go the whole way through, to a lane with
// room for it. So nobody waits in a junction for another car's turn, and no two hold leave for paths that meet.

#include "sim/city/traffic/car.hpp"

namespace borough {

// A run of the route's entries that a car takes in one go: junctions too close to wait between count as one.
struct Passage {
    uint32_t first;
    uint32_t end;
    Index<Signal> signal;    // the first on the way
    bool stop_sign = false;  // anywhere on the way, since a car can stop only at the first line
};

// The route must be full.
Passage passage_from(const Car& car, uint32_t first, const Map& map);

// From the car's centre to the start of that entry of its route.
Metres distance_to_entry(const Car& car, uint32_t entry, const Map& map);

// One that cannot use leave does without it for a while, so that others may cross.
inline bool is_held_up(const Driver& driver, const CarTuning& tuning) {
    const bool is_blocked = driver.hold == Hold::person || driver.hold == Hold::obstacle;
    return is_blocked && driver.blocked > 2_s && driver.blocked < tuning.patience / 2;
}

// Gives back leave that the car has not begun to use, if the light has changed or the car in front has none.
void reconsider_leave(Car& car, const Streets& streets);

// The most that an urgent driver allows itself on the way up to a red light.
Acceleration care_at_red(const Car& car, const Streets& streets);

// Whether to ask for leave before braking makes it urgent. On a short street between two lights, those behind can
// have leave only when this car has its own for the second.
bool asks_early(const Car& car, Metres to_line, const Streets& streets);

// Whether a car with no leave to go on is between this one and the line where it needs leave.
bool is_queuing(const Car& car, const Streets& streets);

enum class JunctionUse : uint8_t { idle, wanted, busy };

// What other cars make of it. It is busy while any that has leave is moving.
JunctionUse use_of(Index<Junction> junction, const Car& car, const Streets& streets);

// For serial code: gives leave for the next passage, or notes in the driver what holds it.
void ask_leave(Car& car, const Streets& streets, Occupancy& occupancy);

}  // namespace borough
