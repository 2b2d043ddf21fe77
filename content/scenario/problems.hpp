#pragma once

#include "content/scenario/commands.hpp"
#include "sim/world/step.hpp"

namespace borough::scenario {

// Puts the sim's problems at their places in the file. Those that only follow from another mistake are left out, and
// those that it hid are found. On a stand-in for the map, nothing is said about where things are.
void report_problems(const World& failed, const WrittenSetup& written, std::vector<SetupProblem> problems,
                     bool map_is_stand_in, Diagnostics& mistakes);

}  // namespace borough::scenario
