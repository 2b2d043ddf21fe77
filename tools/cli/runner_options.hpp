#pragma once

// What the commands that simulate a recording share, to hand one of other rules to its runner.

#include "protocol/recording/recording.hpp"
#include "tools/cli/subcommand.hpp"

namespace borough::cli {

struct RunnerOptions {
    std::string data_folder;
    bool any_rules = false;
};

// --data-dir.
void declare_runner_folder(Options& options, std::string& data_folder);
// That, and --any-rules.
void declare_runners(Options& options, RunnerOptions& runners);

// Throws BadInput if the data folder is named and is not there.
std::vector<std::string> chosen_runner_stores(const std::string& data_folder);

// If the recording has other rules and a runner has those, this process becomes the runner, with the same command
// line, and the call never returns. With no runner it sets the context's `runner_advice`.
void defer_to_runner(Context& context, const RunnerOptions& runners, const Recording& recording);

}  // namespace borough::cli
