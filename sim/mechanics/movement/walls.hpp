#pragma once

// Round bodies among the map's walls.

#include "sim/mechanics/movement/character_motion.hpp"
#include "sim/mechanics/movement/ramps.hpp"

namespace borough {

// Moves by `travel`, sliding along walls and the world's edge and changing level at ramps. The velocity loses what
// pointed into a wall. The centre never crosses a wall, whatever the speed or the squeeze.
// On a map with height, a body in the air keeps its elevation, and takes the level of whatever comes beneath it.
void slide(Motion& motion, Offset travel, Metres radius, const Map& map, AtDrop at_drop = AtDrop::stops);

// The distance to the nearest wall, ramp or edge of the world, up to `limit`. It may be a little short, never long.
Metres clearance(const Map& map, Point at, Level level, Metres limit);

struct ShortDirection {
    static constexpr int bits = 14;  // of fraction

    int16_t x = 0;
    int16_t y = 0;
};

// Ground with no wall, ramp or edge of the world in it: a circle with one side cut off, so that it can be large beside
// a building. A place is in it if it is more than `cut` from the centre in the direction of `away`.
struct OpenPatch {
    Point centre;
    Metres radius;
    ShortDirection away;
    Metres cut = -100_m;
};

// About `centre`, on the side of the nearest wall that `from` is on.
OpenPatch survey_patch(const Map& map, Point from, Point centre, Level level, Metres limit);

// Whether the straight line crosses a wall. Props do not count. On a map with height, this and way_is_clear() go on
// through ramps to other levels.
bool wall_between(const Map& map, Point from, Point to, Level level);

// How far a shot gets along the line: `to`, or the first wall with a height. Props are too thin to stop it.
Point ray_end(const Map& map, Point from, Point to, Level level);

// Whether a body of that radius can go straight there, touching no wall or prop.
bool way_is_clear(const Map& map, Point from, Point to, Level level, Metres radius);

// level_after() for one step of a body. One that grazes a ramp's end passes by, or it could land beyond a parapet.
Level level_reached(const Map& map, Point from, Point to, Level level);

}  // namespace borough
