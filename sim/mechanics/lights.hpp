#pragma once

#include "sim/world/world.hpp"

namespace borough {

// What a signal shows at this tick. It keeps that light for at least the time that is left.
inline SignalState light_of(const World& world, Index<Signal> signal) {
    return signal_state(world.map().signals[signal], world.tick(), world.tick_rate());
}

}  // namespace borough
