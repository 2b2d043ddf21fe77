#pragma once

#include "sim/mechanics/body.hpp"

namespace borough {

// The slots, in order, of the bodies whose centres are within reach now, on any level and indoors too. It is for code
// that the grid does not serve, such as a command, which may come before this tick's is made. It reads one column.
std::vector<Slot> bodies_within(Columns<const Body> bodies, Point at, Metres reach);

}  // namespace borough
