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

    void prefetch(Slot slot) const {
        if (slot >= level.size()) return;
        borough::prefetch(&centre[slot]);
        borough::prefetch(&radius[slot]);
        borough::prefetch(&away[slot]);
        borough::prefetch(&cut[slot]);
    }

    // True only if a circle can go straight between the two with no wall or prop in its way. False may mean that the
    // slot's patch does not tell.
    bool vouches_for(Slot slot, Point from, Point to, Level on, Metres width) const {
        constexpr int dropped_bits = fraction_bits - ShortDirection::bits;
        const Metres margin = width + 0.01_m;
        if (slot >= level.size() || level[slot] != on || radius[slot] <= margin) return false;
        const Direction inward{{away[slot].x * (1 << dropped_bits)}, {away[slot].y * (1 << dropped_bits)}};
        const auto holds = [&](Point at) {
            return within(at, centre[slot], radius[slot] - margin) &&
                   dot(at - centre[slot], inward) > cut[slot] + margin;
        };
        return holds(from) && holds(to);
    }
};

inline constexpr Metres widest_open_ground = 4_m;

struct FreeMotion {
    Columns<Body> bodies;
    Columns<const Character> characters;
    const Offset* shoves;
    const OpenGround& open;
    Seconds dt;
};

// Moves the slots that it can. Writes those of the other dynamic and kinematic bodies outdoors to `others`, which
// has room for a vector more than that. `begin` is a multiple of row_padding, and so is `end` unless it is the last.
uint32_t move_freely(const FreeMotion& motion, Slot begin, Slot end, Slot* others);

}  // namespace borough
