#pragma once

// Who is waiting at each signal, or is on the way to it.

#include "sim/city/traffic/signal_plans.hpp"

namespace borough {

// In whole seconds from now, until the first and the last of those in sight reach the line.
struct SignalCall {
    int32_t first = INT32_MAX;
    int32_t last = -1;

    explicit operator bool() const { return last >= 0; }
};

// `calls` has an entry for each signal, which this adds to.
void detect_calls(const World& world, const SignalPlans& plans, std::span<SignalCall> calls);

}  // namespace borough
