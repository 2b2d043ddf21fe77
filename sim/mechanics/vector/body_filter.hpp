#pragma once

// The vector path for sorting out which bodies go into Neighbours.

#include "sim/mechanics/body.hpp"

namespace borough {

struct BodyFilter {
    uint32_t tangible = 0;  // outdoors and not dead
    uint32_t unusual = 0;   // outdoors, and dead or driven
    Metres widest_small;    // of all radii up to `small`
};

// Writes the slots of each sort in order. Both lists have room for a vector more than all slots. `conditions` has a
// byte for each slot.
BodyFilter filter_bodies(Columns<const Body> bodies, const uint8_t* conditions, uint8_t dead, Metres small,
                         Slot* tangible, Slot* unusual);

}  // namespace borough
