#pragma once

#include "sim/mechanics/neighbours.hpp"

namespace borough {

// On green where there is a signal, and in any case only ahead of cars that have time to stop.
// Someone who has waited long takes a smaller gap, so that a busy road holds nobody for ever.
bool may_cross(const World& world, const Neighbours& neighbours, const Crossing& crossing, Tick waited_ticks);

// Whether they are on a crossing or have resolved to take it. It may begin well before the kerb.
bool is_set_on_crossing(const World& world, Slot slot);

bool car_stands_near(const Neighbours& neighbours, Point at, Level level);

// Whether someone has waited too long at a crossing with no lights that the turn leads over. Drivers then stop.
bool somebody_is_owed_a_gap(const World& world, const Neighbours& neighbours, const Lane& turn);

}  // namespace borough
