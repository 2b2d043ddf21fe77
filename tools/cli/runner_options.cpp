#include "tools/cli/runner_options.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "protocol/io/log.hpp"
#include "server/runners/runner_store.hpp"

namespace borough::cli {
namespace {

// It has done its job, and release 0.1 does not know it.
std::vector<std::string> without_data_dir(std::span<const std::string> typed) {
    std::vector<std::string> kept;
    bool in_options = true;
    for (size_t i = 0; i < typed.size(); ++i) {
        in_options = in_options && typed[i] != "--";
        if (in_options && typed[i] == "--data-dir") {
            ++i;
        } else if (!in_options || !typed[i].starts_with("--data-dir=")) {
            kept.push_back(typed[i]);
        }
    }
    return kept;
}

// Output, signals and the exit status are then the runner's own.
[[noreturn]] void become(const Runner& runner, std::vector<std::string> arguments) {
    std::vector<char*> words(arguments.size() + 1);
    for (size_t i = 0; i < arguments.size(); ++i) words[i] = arguments[i].data();
    drain_log();
    execv(runner.path.c_str(), words.data());
    throw BadInput(joined("cannot start the runner ", in_quotes(runner.path), ": ", std::strerror(errno)));
}

}  // namespace

void declare_runner_folder(Options& options, std::string& data_folder) {
    options.text("--data-dir DIR", data_folder, "Use the runners of this data folder too");
}

void declare_runners(Options& options, RunnerOptions& runners) {
    declare_runner_folder(options, runners.data_folder);
    options.flag("--any-rules", runners.any_rules, "Simulate it in this build, even if it was made under other rules");
}

std::vector<std::string> chosen_runner_stores(const std::string& data_folder) {
    if (!data_folder.empty() && !file_exists(data_folder + "/."))
        throw BadInput("--data-dir " + in_quotes(data_folder) + " is not a folder");
    return runner_stores(data_folder);
}

void defer_to_runner(Context& context, const RunnerOptions& runners, const Recording& recording) {
    const std::vector<std::string> stores = chosen_runner_stores(runners.data_folder);
    const std::vector<Rules>& rules = recording.header().origin.rules;
    if (runners.any_rules || rules == context.registry.rules()) return;
    // The runner has said that these rules are its own, so it will not pass the recording on.
    const std::optional<Runner> runner = find_runner(stores, rules);
    if (!runner) {
        context.runner_advice = runner_advice(rules);
        return;
    }
    log_info("the recording was made under other rules (", rules_text(rules), "), so it goes to the runner ",
             in_quotes(runner->path), ", which is ", printable(runner->version));
    become(*runner, runners.data_folder.empty() ? context.command_line : without_data_dir(context.command_line));
}

}  // namespace borough::cli
