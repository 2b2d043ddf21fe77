#pragma once

#include "content/scenario/scenario.hpp"

namespace borough::lua {

struct TestResult {
    std::string name;
    Status verdict;
};

// Runs each `test` of the file on a new world of that scenario. Throws BadInput if the file does not load.
std::vector<TestResult> run_script_tests(const Registry& program, const scenario::LoadRequest& scenario,
                                         const std::string& path);

// A ScriptLog that writes to the program's log.
void log_from_script(bool is_error, const std::string& line);

}  // namespace borough::lua
