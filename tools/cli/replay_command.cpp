#include "protocol/io/executors/executors.hpp"
#include "protocol/io/log.hpp"
#include "protocol/io/output_file.hpp"
#include "protocol/io/progress_log.hpp"
#include "sim/state/diff.hpp"
#include "sim/state/digest.hpp"
#include "sim/world/checkpoint.hpp"
#include "tools/cli/record_options.hpp"
#include "tools/cli/runner_options.hpp"
#include "tools/cli/subcommands.hpp"
#include "tools/cli/world_options.hpp"
#include "tools/replay/describe.hpp"
#include "tools/replay/trace.hpp"

namespace borough::cli {
namespace {

class ReplayInfo : public Subcommand {
public:
    void declare(Options& options) override { options.text("FILE", path_, "The recording").required(); }

    ExitStatus run(Context& context) override {
        const Recording recording = or_fail(Recording::open(path_));
        context.say(describe(recording, context.report));
        if (const std::optional<Fault> damage = recording.find_damage()) fail_with(*damage);
        return ExitStatus::fine;
    }

private:
    std::string path_;
};

// A command that simulates the recording.
class Replaying : public Subcommand {
public:
    void declare(Options& options) override {
        options.text("FILE", path_, "The recording").required();
        declare_runners(options, runners_);
        declare_threads(options, threads_);
    }

protected:
    Playback playback(const Context& context, std::string doing) {
        executor_ = make_executor(threads_);
        return {context.registry, *executor_, runners_.any_rules, progress_log(std::move(doing))};
    }

    std::string path_;
    RunnerOptions runners_;

private:
    uint32_t threads_ = 0;
    std::unique_ptr<Executor> executor_;
};

class ReplayVerify : public Replaying {
public:
    ExitStatus run(Context& context) override {
        JsonObject& report = context.report;
        report.set("verified", false).set("ticks", 0).set("hash", nullptr).set("truncated", false);
        report.set("first_bad_tick", nullptr);
        Replayed<Recording> recording = Recording::open(path_);
        if (!recording) reject(report, recording.error());
        defer_to_runner(context, runners_, *recording);

        report.set("truncated", recording->truncated());
        const Verification found = verify(*recording, playback(context, "verifying"));
        const Tick first = recording->first_tick();
        report.set("ticks", found.reached - first).set("first_tick", first).set("last_tick", recording->last_tick());
        if (!found.fault || found.reached > first) report.set("hash", hash_text(found.hash));
        if (found.fault) reject(report, *found.fault);

        report.set("verified", true);
        context.say(
            joined("verified ticks ", first, " to ", found.reached, "; the last hash is ", hash_text(found.hash)));
        if (recording->truncated()) context.say("the recording is " + truncation_text(*recording));
        return ExitStatus::fine;
    }

private:
    [[noreturn]] static void reject(JsonObject& report, Fault fault) {
        if (fault.kind == Fault::Kind::other_rules) fault.message += "; --any-rules compares anyway";
        if (fault.kind == Fault::Kind::damaged || fault.kind == Fault::Kind::differs) {
            report.set("first_bad_tick", fault.tick).set("damaged", fault.kind == Fault::Kind::damaged);
        }
        fail_with(fault);
    }
};

class ReplayDump : public Replaying {
public:
    void declare(Options& options) override {
        Replaying::declare(options);
        options.whole("--tick N", tick_, 0, UINT32_MAX, "The tick whose end is wanted").required();
        options.flag("--state", whole_state_, "Print every field of every table, in place of a trace line");
    }

    ExitStatus run(Context& context) override {
        Recording recording = or_fail(Recording::open(path_));
        defer_to_runner(context, runners_, recording);
        const Playback how = playback(context, "seeking");
        std::string line;
        if (whole_state_) {
            const Checkpoint checkpoint = or_fail(checkpoint_at(recording, tick_, how));
            line = dump(Archive::parse(checkpoint.state).or_throw()) + '\n';
        } else {
            const World world = or_fail(world_with_acts_at(recording, tick_, how));
            Tracer tracer(world.registry());
            tracer.note_acts(world);
            // A checkpoint of other rules has another hash once it is loaded.
            const uint64_t hash = runners_.any_rules ? hash_of(world) : or_fail(recording.hash_at(tick_));
            line = tracer.line(world, hash);
        }
        // The line is the one JSON object that --json asks for.
        context.json = false;
        write_whole_file("-", line);
        return ExitStatus::fine;
    }

private:
    Tick tick_ = 0;
    bool whole_state_ = false;
};

class ReplayCut : public Replaying {
public:
    void declare(Options& options) override {
        Replaying::declare(options);
        options.whole("--from N", from_, 0, UINT32_MAX, "The tick whose state the cut starts with (the first)");
        options.whole("--to N", to_, 0, UINT32_MAX, "The cut's last tick (the last)");
        options.text("-o,--output OUT", output_, "The new recording").required();
        options.flag("--force", force_, "Overwrite OUT");
    }

    ExitStatus run(Context& context) override {
        if (same_file(path_, output_)) throw BadInput("the cut would overwrite the recording that it is taken from");
        Recording recording = or_fail(Recording::open(path_));
        defer_to_runner(context, runners_, recording);
        const Tick from = from_.value_or(recording.first_tick());
        const Tick to = to_.value_or(recording.last_tick());
        if (!to_ && recording.broken()) fail_with(*recording.broken());
        or_fail(recording.hash_at(from));
        or_fail(recording.hash_at(to));
        if (from > to) throw BadInput(joined("--from ", from, " is after --to ", to));

        const Checkpoint first = or_fail(checkpoint_at(recording, from, playback(context, "seeking")));
        or_fail(write_excerpt(recording, first, to, output_, force_));
        context.report.set("first_tick", from).set("last_tick", to).set("ticks", to - from).set("output", output_);
        if (output_ != "-") context.say(joined("wrote ticks ", from, " to ", to, " to ", in_quotes(output_)));
        return ExitStatus::fine;
    }

private:
    std::optional<Tick> from_;
    std::optional<Tick> to_;
    std::string output_;
    bool force_ = false;
};

}  // namespace

void add_replay(Subcommands& commands) {
    commands.group("replay", "Work with a recording");
    commands.add<ReplayInfo>("replay info", "Say what a recording holds and what made it");
    commands.add<ReplayVerify>("replay verify", "Simulate a recording again and compare every tick's hash");
    commands.add<ReplayDump>("replay dump", "Print the world at one tick as a trace line");
    commands.add<ReplayCut>("replay cut", "Write a range of ticks as a recording of its own");
}

}  // namespace borough::cli
