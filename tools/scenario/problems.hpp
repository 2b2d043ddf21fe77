#pragma once

#include "sim/world/step.hpp"
#include "tools/scenario/commands.hpp"

namespace borough::scenario {

// Puts the sim's problems at their places in the file. Those that only follow from another mistake are left out, and
// those that it hid are found. On a stand-in for the map, nothing is said about where things are.
void report_problems(const World& failed, const WrittenSetup& written, std::vector<SetupProblem> problems,
                     bool map_is_stand_in, Remarks& mistakes);

}  // namespace borough::scenario
