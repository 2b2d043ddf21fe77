#pragma once

#include <string>
#include <vector>

#include "sim/core/result.hpp"
#include "sim/state/schema.hpp"

namespace borough {

struct ProgramOutput {
    int status = 0;
    Bytes bytes;
};

struct OutputLimits {
    size_t bytes = 0;
    int silence_seconds = 0;  // 0 waits for as long as it takes
};

// Runs a program to its end, with no input, or kills it at a limit. The error completes a sentence about it.
Result<ProgramOutput> output_of(const std::string& program, std::vector<std::string> arguments,
                                const OutputLimits& limits);

}  // namespace borough
