#include "protocol/io/log.hpp"
#include "server/runners/runner_store.hpp"
#include "tools/cli/runner_options.hpp"
#include "tools/cli/subcommands.hpp"

namespace borough::cli {
namespace {

void report_runner(const Runner& runner, JsonObject& report) {
    JsonObject rules;
    for (const Rules& each : runner.rules) rules.set(each.name, each.version);
    report.set("path", runner.path).set("version", runner.version).set("rules", rules);
}

class RunnersAdd : public Subcommand {
public:
    void declare(Options& options) override {
        options.text("PROGRAM", program_, "The file of a Borough program, or of a game's").required();
        options.text("--data-dir DIR", data_folder_, "Keep it in this data folder, and not in your own store");
    }

    ExitStatus run(Context& context) override {
        if (data_folder_.empty() && !users_runner_store())
            throw BadInput("you have no store of runners: set BOROUGH_RUNNERS or HOME, or give --data-dir");
        const Runner runner = add_runner(chosen_runner_stores(data_folder_).front(), program_).or_throw();
        report_runner(runner, context.report);
        context.say(joined("kept ", in_quotes(runner.path), " for the rules ", rules_text(runner.rules)));
        return ExitStatus::fine;
    }

private:
    std::string program_;
    std::string data_folder_;
};

class RunnersList : public Subcommand {
public:
    void declare(Options& options) override { declare_runner_folder(options, data_folder_); }

    ExitStatus run(Context& context) override {
        std::vector<JsonObject> listed;
        for (const std::string& path : runner_paths(chosen_runner_stores(data_folder_))) {
            const Result<Runner> runner = identify_runner(path);
            if (!runner) {
                log_warning("the runner ", in_quotes(path), " ", runner.error().message);
                continue;
            }
            report_runner(*runner, listed.emplace_back());
            context.say(
                joined(rules_text(runner->rules), "  (", printable(runner->version), ")  ", printable(runner->path)));
        }
        if (listed.empty()) context.say("there are no runners; `runners add PROGRAM` keeps one");
        context.report.set("runners", listed);
        return ExitStatus::fine;
    }

private:
    std::string data_folder_;
};

}  // namespace

void add_runners(Subcommands& commands) {
    commands.group("runners", "Keep programs for recordings of other rules");
    commands.add<RunnersAdd>("runners add", "Keep a copy of a program, for recordings of its rules");
    commands.add<RunnersList>("runners list", "List the programs that are kept, and their rules");
}

}  // namespace borough::cli
