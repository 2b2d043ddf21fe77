#pragma once

#include "sim/map/map.hpp"

namespace borough {

// Of the lanes that are `open`, those that can all be reached from each other get the same number, and the rest
// `no_circuit`. A change of lane counts as a way on, but only a long lane may have no other.
// A ring that is too short to be worth driving round has none.
std::vector<uint32_t> number_rings(const Map& map, std::vector<bool> open);

}  // namespace borough
