#include "protocol/io/executors/executors.hpp"
#include "protocol/io/log.hpp"
#include "protocol/io/output_file.hpp"
#include "protocol/io/progress_log.hpp"
#include "server/replication/evidence.hpp"
#include "tools/bisect/bisect.hpp"
#include "tools/bisect/worker_protocol.hpp"
#include "tools/cli/record_options.hpp"
#include "tools/cli/runner_options.hpp"
#include "tools/cli/subcommands.hpp"
#include "tools/cli/world_options.hpp"

namespace borough::cli {
namespace {

class BisectCommand : public Subcommand {
public:
    void declare(Options& options) override {
        options.text("A", a_, "A recording, or a replica's evidence folder");
        options.text("B", b_, "Another recording to compare it with");
        options.text("--against COMMAND", against_,
                     "Compare this build with the one that COMMAND starts, on A's inputs");
        options.flag("--check-restore", restore_, "Compare a running world with one that is loaded before each tick");
        options.text("-o,--output FILE", output_, "Write a small recording that reproduces the difference");
        options.flag("--force", force_, "Overwrite that file");
        options.flag("--worker", worker_, "Be the other build of --against, which adds this itself");
        declare_runners(options, runners_);
        declare_threads(options, threads_);
    }

    ExitStatus run(Context& context) override {
        const std::unique_ptr<Executor> executor = make_executor(threads_);
        if (worker_) {
            work_for_driver(
                *local_simulator(context.registry, *executor, restore_ ? Reloading::each_tick : Reloading::never));
            return ExitStatus::fine;
        }
        const bool of_evidence = choose_files();
        const Playback playback{context.registry, *executor, false, progress_log("bisecting")};
        Recording a = Recording::open(a_).or_throw();
        std::optional<Recording> b;
        if (!b_.empty()) b = Recording::open(b_).or_throw();
        // No one program has the rules of both, so two that differ are compared here.
        if (!b || b->header().origin.rules == a.header().origin.rules) defer_to_runner(context, runners_, a);
        if (!context.runner_advice.empty()) log_warning(context.runner_advice);

        const Simulators simulators = process_simulators(context.shared_options, threads_);
        Findings findings;
        if (of_evidence) {
            findings = bisect_evidence(a, *b, playback, simulators);
        } else if (b) {
            findings = bisect_recordings({in_quotes(a_), a}, {in_quotes(b_), *b}, playback, simulators);
        } else if (restore_) {
            findings = bisect_restoring(a, playback, simulators);
        } else {
            findings = bisect_against(a, *remote_simulator(against_), playback, simulators);
        }
        report_json(findings, context.report);
        if (output_ != "-") context.say(report_text(findings));
        if (!output_.empty()) write_reproduction(context, a, findings);
        return findings.diverged() ? ExitStatus::failed : ExitStatus::fine;
    }

private:
    // True if A is evidence, whose two recordings then become A and B.
    bool choose_files() {
        const int modes = (b_.empty() ? 0 : 1) + (against_.empty() ? 0 : 1) + (restore_ ? 1 : 0);
        if (modes > 1) throw BadInput("give only one of B, --against and --check-restore");
        if (a_.empty()) throw BadInput("give an evidence folder, two recordings, or one and --against COMMAND");
        const std::vector<std::string> folders = evidence_folders(a_);
        if (folders.empty() && modes == 0) {
            if (file_exists(a_ + "/.")) throw BadInput("the folder " + in_quotes(a_) + " holds no evidence");
            Recording::open(a_).or_throw();
            throw BadInput(
                "one recording needs something to be compared with: another, --against COMMAND or --check-restore");
        }
        if (folders.size() > 1) {
            log_info(in_quotes(a_), " holds ", folders.size(), " mismatches; the earliest is ", in_quotes(folders[0]));
        }
        if (!folders.empty()) a_ = joined(folders[0], "/", server_evidence_file);
        if (modes == 0) b_ = joined(folders[0], "/", replica_evidence_file);
        if (!output_.empty() && (same_file(output_, a_) || (!b_.empty() && same_file(output_, b_)))) {
            throw BadInput(in_quotes(output_) + " is being compared, and cannot be the output too");
        }
        if (!force_ && !output_.empty() && output_ != "-" && file_exists(output_)) {
            throw BadInput(in_quotes(output_) + " exists; --force overwrites it");
        }
        return modes == 0;
    }

    void write_reproduction(Context& context, Recording& a, const Findings& findings) const {
        context.report.set("reproduction", nullptr);
        if (!findings.repeats_from) return log_warning("there is no desync to reproduce, so no recording is written");
        or_fail(write_excerpt(a, *findings.repeats_from, findings.tick, output_, force_));
        context.report.set("reproduction", output_);
        log_info("wrote ticks ", findings.repeats_from->tick, " to ", findings.tick, " to ", in_quotes(output_));
    }

    std::string a_;
    std::string b_;
    std::string against_;
    std::string output_;
    bool restore_ = false;
    bool force_ = false;
    bool worker_ = false;
    RunnerOptions runners_;
    uint32_t threads_ = 0;
};

}  // namespace

void add_bisect(Subcommands& commands) {
    commands.add<BisectCommand>("bisect", "Find the tick, the system and the field at which two runs part");
}

}  // namespace borough::cli
