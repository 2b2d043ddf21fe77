#pragma once

// Bodies that are off the ground of a map with height. There the map's triangles stop them, as well as its walls.

#include "sim/mechanics/movement/character_motion.hpp"

namespace borough {

// Where a body feels for obstacles, above its feet: from just over a step to just under the lowest ceiling.
inline constexpr std::array probe_heights{0.45_m, 0.85_m, 1.25_m, 1.7_m};

// Whether it rests on something level that is no floor, such as the roof of a solid building.
bool is_perched(const Motion& motion, const Map& map);
// Whether it rests on a steep slope and can slide no further, as in a gully or over the void.
bool is_wedged(const Motion& motion, const Map& map);

// Gives the motion the level that is beneath feet at that elevation, and the height that keeps them there.
// False, with nothing changed, if there is nothing at all beneath.
bool find_footing(Motion& motion, Metres feet, const Map& map, Metres radius = Build{}.radius);

// Corrects a short step from `start` that was made in the air or over an edge.
void carry_through_air(Motion& motion, const Motion& start, Metres radius, const Map& map);

// Corrects a rise or a fall from the height `before`, for a ceiling or for something that is no floor.
void stop_at_solids(Motion& motion, Metres before, const Map& map);

}  // namespace borough
