#pragma once

#include "tools/bench/subject.hpp"

namespace borough::bench {

// Sends cars out of the traffic after people who stand on pavements. False if too few arrive, or anybody is hit.
bool time_pursuits(const Registry& registry, const scenario::LoadRequest& request);

}  // namespace borough::bench
