#pragma once

#include "server/replicas/evidence.hpp"
#include "tools/cli/subcommand.hpp"

namespace borough::cli {

// Writes a mismatch's evidence and report into a new folder under `parent`, and prints the report.
// With `is_first` it also sets `mismatch` in the JSON.
void keep_evidence(Context& context, const Executor& executor, const Evidence& evidence, const std::string& parent,
                   bool is_first);

}  // namespace borough::cli
