#pragma once

// Bodies that are packed far tighter than any crowd, as when thousands are spawned at one point. If each looked at all
// the others, cost would grow with the square of their number. So searches see only some, and the surplus scatters.

#include "sim/mechanics/neighbours.hpp"

namespace borough {

// A cell of the grid is looked into if it has more bodies than this, which is 6 to a square metre.
inline constexpr uint32_t most_in_plain_cell = 96;
// There, each square metre of a level has room for this many small bodies, or a third as many large ones.
inline constexpr uint32_t room_in_square_metre = 12;

// The slots of those for whom there is no room, in order. `sorted` has the grid's entries.
void find_surplus(const World& world, const Grid& grid, std::span<const Neighbour> sorted, std::vector<Slot>& surplus);

// How one of the surplus moves, as a share of the fastest parting. Those of a pile fill a disc evenly.
Direction scatter_of(const World& world, Slot slot);

// Which way `self` goes from another at the very same place. The other goes the opposite way.
Direction parting_of(Slot self, Slot other);

}  // namespace borough
