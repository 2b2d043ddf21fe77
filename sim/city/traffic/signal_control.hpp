#pragma once

// Coordinated-actuated control. A junction's fixed-time plan runs on in the background, and says whose turn it is.
// Time that nobody is there to use is lent to those who are waiting.

#include "sim/world/registry.hpp"

namespace borough {

struct SignalTuning {
    bool actuated = true;

    static constexpr std::string_view label = "tuning.signal";
    static constexpr auto fields() { return field_list(field("actuated", &SignalTuning::actuated)); }
};

// The `signals` system, which needs `lanes` before it.
void register_signals(Registry& registry);

}  // namespace borough
