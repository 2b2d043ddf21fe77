#include <atomic>
#include <csignal>
#include <fstream>

#include "protocol/io/log.hpp"
#include "protocol/io/output_file.hpp"
#include "protocol/io/signals.hpp"
#include "sim/mechanics/vector/targets.hpp"
#include "sim/world/registry.hpp"
#include "tools/cli/arguments.hpp"
#include "tools/cli/program.hpp"
#include "tools/cli/subcommands.hpp"
#include "tools/replay/perturb.hpp"

namespace borough::cli {
namespace {

// What a shell reports for any other program whose reader has gone.
constexpr int reader_gone_status = 128 + SIGPIPE;

// A flip that never happened must not pass for one that no detector noticed.
std::atomic<bool> perturb_missed = false;

Options global_options(Context& context, Registry& registry) {
    Options options;
    options.flag("--json", context.json, "End standard output with one JSON object, whatever the verdict");
    options.add("--log-level LEVEL", "debug, info (the default), warning, error or off", [](const std::string& typed) {
        constexpr auto levels = names("debug", "info", "warning", "error", "off");
        for (size_t i = 0; i < levels.size(); ++i) {
            if (!same_keyword(levels[i], typed)) continue;
            set_log_level(static_cast<LogLevel>(i));
            return Status{};
        }
        return Status{Error{"has the " + unknown_name("level", typed, levels)}};
    });
    options.add("--log-format FORMAT", "text (the default), or json for one object a line",
                [](const std::string& typed) {
                    if (same_keyword(typed, "json")) use_json_logs();
                    const bool known = same_keyword(typed, "json") || same_keyword(typed, "text");
                    return known ? Status{} : Error{"must be text or json, not " + in_quotes(typed)};
                });
    std::string targets;
    for (const std::string_view target : vector_targets()) targets += joined(targets.empty() ? "" : ", ", target);
    options.add("--vector-target NAME", "Instruction set, best first: " + targets + ". All give the same hashes",
                [targets](const std::string& typed) -> Status {
                    if (use_vector_target(typed)) return {};
                    return Error{"must be one of " + targets + " on this processor, not " + in_quotes(typed)};
                });
    const auto on_miss = [](const std::string& why) {
        if (!perturb_missed.exchange(true)) log_error("--perturb ", why);
    };
    options
        .add("--perturb TICK:ENTITY:COMPONENT.FIELD[:SYSTEM]",
             "Prove the detectors: flip the field's lowest bit in that tick, after that system or else the last",
             [&registry, on_miss](const std::string& typed) {
                 registry.amend([typed, on_miss](Registry& any) -> Status {
                     const Status added = perturb(any, typed, on_miss);
                     return added ? added : Error{"--perturb " + added.error().message};
                 });
                 return check_perturbation(typed);
             })
        .repeats = true;
    return options;
}

// The same options, which also note what they are given.
Options noting(const Options& options, std::vector<std::string>& given) {
    Options noted;
    for (const Option& option : options.all()) {
        const std::string names = option.usage.substr(0, option.usage.find(' '));
        const bool takes_value = names != option.usage;
        const auto take = [&given, &option, takes_value,
                           name = names.substr(names.rfind(',') + 1)](const std::string& typed) {
            if (takes_value) given.push_back(joined(name, name.starts_with("--") ? "=" : "", typed));
            return option.take(typed);
        };
        Option& copy = noted.add({}, {}, {});
        copy = option;
        copy.take = take;
    }
    return noted;
}

// Empty unless this process is a worker and `given` would hide that. A game's main() may make up its own command line,
// and a process that is started to make a tick again must not become a second server.
std::vector<std::string> hidden_worker_line(std::span<const char* const> given) {
    if (std::ranges::count(given, std::string_view("--worker")) > 0) return {};
    std::vector<std::string> real;
    std::ifstream file("/proc/self/cmdline");
    for (std::string word; std::getline(file, word, '\0');) real.push_back(word);
    if (std::ranges::search(real, names("bisect", "--worker")).empty()) return {};
    return real;
}

std::string version_text(const Registry& registry) {
    std::string text = "Borough " BOROUGH_VERSION;
    for (const Rules& rules : registry.rules()) text += joined("\nrules: ", rules.name, " ", rules.version);
    return text;
}

ExitStatus parse_and_run(Context& context, Registry& registry, int argc, const char* const* argv) {
    Subcommands commands;
    for (const auto add : subcommand_adders) add(commands);
    registry = context.program.make_registry();
    Options global = global_options(context, registry);
    if (context.program.declare) context.program.declare(global);
    context.command_line.assign(argv, argv + argc);
    const Result<Parsed> parsed =
        parse_arguments(noting(global, context.shared_options), version_text(context.registry), commands, argc, argv);
    if (!parsed) {
        // The parser may have stopped short of it.
        context.json = std::count(argv, argv + argc, std::string_view("--json")) > 0;
        throw BadInput(parsed.error().message);
    }
    if (parsed->command == nullptr) {
        write_whole_file("-", parsed->text);
        return ExitStatus::fine;
    }
    const ExitStatus status = parsed->command->run(context);
    if (perturb_missed) throw BadInput("--perturb found nothing to flip");
    return status;
}

// Anything but BadInput is trouble with the machine, such as too little memory, and is reported in the same way.
int run_guarded(Context& context, FunctionRef<int()> work) {
    try {
        return work();
    } catch (const ReaderGone&) {
        context.json = false;
        return reader_gone_status;
    } catch (const std::exception& error) {
        const bool memory = dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
        const auto* failure = dynamic_cast<const CommandFailure*>(&error);
        std::string message = memory ? "there is not enough memory" : error.what();
        const bool lacks_runner =
            failure != nullptr && failure->status == ExitStatus::other_rules && !context.runner_advice.empty();
        if (lacks_runner) message += "; " + context.runner_advice;
        log_fatal(message);
        context.report.set("error", message);
        return static_cast<int>(failure != nullptr ? failure->status : ExitStatus::bad_input);
    }
}

}  // namespace

int run_program(const Program& program, int argc, const char* const* argv) {
    end_at_stop_signals();
    // As errors from write() these let files be closed properly.
    for (const int signal : {SIGPIPE, SIGXFSZ}) std::signal(signal, SIG_IGN);
    const std::vector<std::string> worker_line = hidden_worker_line({argv, argv + argc});
    std::vector<const char*> words(argv, argv + argc);
    if (!worker_line.empty()) words.clear();
    for (const std::string& word : worker_line) words.push_back(word.c_str());
    // Options may add to this, before any world exists.
    Registry in_use;
    Context context{in_use, program};
    const int status = run_guarded(context, [&] {
        return static_cast<int>(parse_and_run(context, in_use, static_cast<int>(words.size()), words.data()));
    });
    drain_log();
    return run_guarded(context, [&] {
        if (context.json) write_whole_file("-", context.report.text() + '\n');
        return status;
    });
}

void Context::say(std::string_view line) const {
    if (json) return;
    if (output_taken) return log_info(line);
    // On a terminal the result then comes after the progress that led to it.
    drain_log();
    write_whole_file("-", std::string(line) + '\n');
}

}  // namespace borough::cli
