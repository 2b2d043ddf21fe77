#pragma once

// The vector path for characters: move_character() for those who are on the ground with no wall in reach.

#include "sim/mechanics/body.hpp"
#include "sim/mechanics/movement/walls.hpp"

namespace borough {

// For each slot, an OpenPatch as columns. Every array is padded past the last slot.
struct OpenGround {
    std::vector<Point> centre;
    std::vector<Metres> radius;
    std::vector<ShortDirection> away;
    std::vector<Metres> cut;
    std::vector<Level> level;
};

inline constexpr Metres widest_open_ground = 4_m;

struct FreeMotion {
    Columns<Body> bodies;
    Columns<const Character> characters;
    const Offset* shoves;
    const OpenGround& open;
    Seconds dt;
};

// Moves the slots that it can. Leaves other outdoor bodies as they are, and writes their slots to `others`, which
// has room for a vector more than that. `begin` is a multiple of row_padding, and so is `end` unless it is the last.
uint32_t move_freely(const FreeMotion& motion, Slot begin, Slot end, Slot* others);

}  // namespace borough
