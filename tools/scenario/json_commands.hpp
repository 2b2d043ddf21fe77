#pragma once

// Commands as JSON, with the keys of a scenario's [[event]]. Any bytes are safe to pass.

#include "sim/world/inputs.hpp"

namespace borough::scenario {

inline constexpr size_t max_json_commands = 1024;

struct TimedCommand {
    std::optional<Tick> tick;
    Command command;
};

// One object, or a list of at least one.
Result<std::vector<TimedCommand>> read_json_commands(std::string_view text);

// From an object that has only these keys, each of them text or a whole number. An absent one is empty.
Result<std::vector<std::string>> read_json_texts(std::string_view text, const std::vector<std::string_view>& keys);

}  // namespace borough::scenario
