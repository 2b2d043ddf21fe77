// `replay players`, `replay inputs` and `replay acts`: who did what, and when.

#include "protocol/io/executors/executors.hpp"
#include "protocol/io/log.hpp"
#include "protocol/io/output_file.hpp"
#include "protocol/io/progress_log.hpp"
#include "sim/world/scripts.hpp"
#include "tools/cli/record_options.hpp"
#include "tools/cli/runner_options.hpp"
#include "tools/cli/subcommands.hpp"
#include "tools/cli/world_options.hpp"
#include "tools/replay/audit_log.hpp"
#include "tools/replay/player_sessions.hpp"

namespace borough::cli {
namespace {

// What could be read has been printed, and must not pass for all that happened.
void fail_if_broken(const Recording& recording) {
    if (recording.broken()) fail_with(*recording.broken());
}

class ReplayPlayers : public Subcommand {
public:
    void declare(Options& options) override { options.text("FILE", path_, "The recording").required(); }

    ExitStatus run(Context& context) override {
        Recording recording = or_fail(Recording::open(path_));
        const RecordingClock clock(recording);
        const auto time = [&](std::optional<Tick> tick) {
            return tick ? std::optional(clock.utc(*tick)) : std::nullopt;
        };
        const auto padded = [](const std::string& text, size_t width) {
            return text + std::string(width - std::min(width - 1, text.size()), ' ');
        };
        context.say("id     joined                    left                      inputs    name and account");
        std::vector<JsonObject> players;
        for (const PlayerSession& session : or_fail(read_player_sessions(recording))) {
            JsonObject& entry = players.emplace_back().set("id", session.id).set("name", session.name);
            entry.set("account", session.account.empty() ? Json() : Json(session.account));
            entry.set("joined", time(session.joined)).set("joined_tick", session.joined);
            entry.set("left", time(session.left)).set("left_tick", session.left).set("inputs", session.inputs);
            context.say(
                joined(padded(joined(session.id), 7), padded(time(session.joined).value_or("before the recording"), 26),
                       padded(time(session.left).value_or("still there"), 26), padded(joined(session.inputs), 10),
                       in_quotes(session.name), session.account.empty() ? "" : " " + in_quotes(session.account)));
        }
        context.report.set("players", players).set("truncated", recording.truncated());
        fail_if_broken(recording);
        return ExitStatus::fine;
    }

private:
    std::string path_;
};

// A command that lists what happened in a range of ticks, perhaps to one player.
class ReplayListing : public Subcommand {
public:
    void declare(Options& options) override {
        options.text("FILE", path_, "The recording").required();
        options.text("--from WHEN", from_, "A tick, or a time in UTC such as 2026-01-31T18:00:05Z (the first)");
        options.text("--to WHEN", to_, "The same for the end, which is included (the last)");
    }

    ExitStatus run(Context& context) override {
        Recording recording = or_fail(Recording::open(path_));
        prepare(context, recording);
        const RecordingClock clock(recording);
        const int64_t from = from_.empty() ? 0 : parsed(clock, "--from ", from_).first;
        const int64_t to = to_.empty() ? INT64_MAX : parsed(clock, "--to ", to_).last;
        if (from > recording.last_tick()) fail_if_broken(recording);
        if (from > recording.last_tick() || to < recording.first_tick()) {
            throw BadInput(joined("the recording has nothing of that time: it is from ",
                                  clock.utc(recording.first_tick()), " (tick ", recording.first_tick(), ") to ",
                                  clock.utc(recording.last_tick()), " (tick ", recording.last_tick(), ")"));
        }
        if (from > to) throw BadInput("no tick is after --from and before --to");

        AuditQuery query{.first = static_cast<Tick>(std::max<int64_t>(from, recording.first_tick() + 1)),
                         .last = static_cast<Tick>(std::min<int64_t>(to, recording.last_tick()))};
        if (!player_.empty())
            query.sessions = sessions_of(or_fail(read_player_sessions(recording)), player_).or_throw();
        OutputFile out("-");
        uint64_t lines = 0;
        const auto print = [&](const std::string& line) {
            out.write(line);
            ++lines;
        };
        if (query.first <= query.last) list(context, recording, query, print);
        out.close();
        context.report.set("lines", lines).set("first_tick", query.first).set("last_tick", query.last);
        if (to > query.last) fail_if_broken(recording);
        return ExitStatus::fine;
    }

protected:
    virtual void prepare(Context& /*context*/, const Recording& /*recording*/) {}
    virtual void list(const Context& context, Recording& recording, const AuditQuery& query, PrintLine print) = 0;

    std::string player_;

private:
    static RecordingClock::Span parsed(const RecordingClock& clock, const char* option, const std::string& typed) {
        const Result<RecordingClock::Span> span = clock.parse(typed);
        if (!span) throw BadInput(option + span.error().message);
        return *span;
    }

    std::string path_;
    std::string from_;
    std::string to_;
};

class ReplayInputs : public ReplayListing {
public:
    void declare(Options& options) override {
        ReplayListing::declare(options);
        options.text("--player WHO", player_, "A name, an account or an id (everybody)");
    }

private:
    void list(const Context& context, Recording& recording, const AuditQuery& query, PrintLine print) override {
        or_fail(list_inputs(recording, context.registry, query, print));
    }
};

class ReplayActs : public ReplayListing {
public:
    void declare(Options& options) override {
        ReplayListing::declare(options);
        options.text("--player WHO", player_, "Only acts by or upon this name, account or id");
        options.texts("--act NAME", acts_, "Only acts of this kind; may be repeated");
        declare_runner_folder(options, runners_.data_folder);
        declare_threads(options, threads_);
    }

private:
    void prepare(Context& context, const Recording& recording) override {
        defer_to_runner(context, runners_, recording);
    }

    void list(const Context& context, Recording& recording, const AuditQuery& query, PrintLine print) override {
        const std::vector<std::string> kinds =
            chosen_kinds(*registry_for(context.registry, recording.header().setup).or_throw());
        const std::unique_ptr<Executor> executor = make_executor(threads_);
        const Playback playback{context.registry, *executor, false, progress_log("simulating")};
        or_fail(list_acts(recording, playback, query, kinds, print));
    }

    std::vector<std::string> chosen_kinds(const Registry& registry) const {
        std::vector<std::string> kinds;
        for (const std::string& name : acts_) {
            const Result<const Schema*> kind = registry.find_act(name);
            if (!kind) throw BadInput("--act has the " + kind.error().message);
            kinds.emplace_back((*kind)->name);
        }
        return kinds;
    }

    std::vector<std::string> acts_;
    RunnerOptions runners_;
    uint32_t threads_ = 0;
};

}  // namespace

void add_replay_audit(Subcommands& commands) {
    commands.add<ReplayPlayers>("replay players", "List who joined and left, and when");
    commands.add<ReplayInputs>("replay inputs", "Print what players pressed and aimed at, tick by tick");
    commands.add<ReplayActs>("replay acts", "Print who did what to whom, and when");
}

}  // namespace borough::cli
