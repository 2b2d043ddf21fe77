#pragma once

// Commands as JSON, with the keys of a scenario's [[event]]. Any bytes are safe to pass.

#include "sim/world/inputs.hpp"

namespace borough::scenario {

inline constexpr size_t max_json_commands = 1024;

// One object, or a list of at least one.
Result<std::vector<TimedCommand>> read_json_commands(std::string_view text);

}  // namespace borough::scenario
