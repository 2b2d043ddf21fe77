#include <filesystem>

#include "protocol/io/log.hpp"
#include "tools/cli/subcommands.hpp"
#include "tools/cli/world_options.hpp"
#include "tools/soak/soak.hpp"

namespace borough::cli {
namespace {

std::vector<std::string> world_arguments(const WorldOptions& world) {
    std::vector<std::string> words;
    if (!world.map.empty()) words.insert(words.end(), {"--map", world.map});
    if (world.seed) words.insert(words.end(), {"--seed", joined(*world.seed)});
    if (world.threads != 0) words.insert(words.end(), {"--threads", joined(world.threads)});
    for (const std::string& setting : world.settings) words.insert(words.end(), {"--set", setting});
    if (!world.scenario.empty()) words.push_back(world.scenario);
    return words;
}

class SoakCommand : public Subcommand {
public:
    void declare(Options& options) override {
        world_.declare(options);
        options.number("--seconds S", settings_.seconds, 2, 7 * 24 * 3600, "How long it plays (3600)");
        options.whole("--bots N", settings_.bots, 1, 1024, "How many play at a time (16)");
        options.number("--loss SHARE", settings_.loss, 0, 1, "Of the bots' datagrams, each way (0.05)");
        options.number("--delay MS", settings_.delay_ms, 0, 2000, "Of each of them (30)");
        options.number("--jitter MS", settings_.jitter_ms, 0, 2000, "Up to this much more delay (20)");
        options.number("--max-growth MIB", settings_.max_growth_mib, 0, 1e6, "Of a process's memory, once warm (4)");
        options.text("--folder DIR", folder_, "Keep the recording and the logs here (only after a failure)");
    }

    ExitStatus run(Context& context) override {
        settings_.world = world_arguments(world_);
        settings_.folder = soak::make_folder(folder_);
        catch_stop_signals();
        context.report.set("passed", false);
        const std::vector<std::string> faults = soak::run(settings_, context.report, stop_requested);
        const bool passed = faults.empty() && !stop_requested();
        context.report.set("passed", passed).set("faults", faults);
        for (const std::string& fault : faults) log_error(fault);
        if (passed && folder_.empty()) std::filesystem::remove_all(settings_.folder);
        context.say(passed ? "passed: no mismatch, no growth in memory, and the recording verifies"
                           : joined(faults.empty() ? "cut short" : "failed", "; see ", in_quotes(settings_.folder)));
        return passed ? ExitStatus::fine : faults.empty() ? ExitStatus::interrupted : ExitStatus::failed;
    }

private:
    WorldOptions world_;
    soak::Settings settings_;
    std::string folder_;
};

}  // namespace

void add_soak(Subcommands& commands) {
    commands.add<SoakCommand>("soak", "Run a server, a replica and fighting bots for an hour, and judge them");
}

}  // namespace borough::cli
