#include "server/app/resume.hpp"

#include "protocol/io/executors/executors.hpp"
#include "protocol/io/log.hpp"
#include "protocol/io/progress_log.hpp"
#include "protocol/recording/series.hpp"
#include "server/runners/runner_replay.hpp"
#include "server/runners/runner_store.hpp"
#include "sim/mechanics/players.hpp"

namespace borough {
namespace {

Fault with_advice(Fault fault, const Recording& recording, const std::string& path) {
    fault.message = in_quotes(path) + ": " + fault.message;
    const Tick bad = fault.kind == Fault::Kind::other_rules ? recording.last_tick() : fault.tick;
    if (bad <= recording.first_tick()) return fault;
    if (fault.kind == Fault::Kind::damaged) {
        fault.message +=
            joined("; `replay cut --to ", bad - 1, "` makes a recording of all before that, to use instead");
        return fault;
    }
    const std::vector<Tick> checkpoints = recording.checkpoint_ticks();
    const Tick checkpoint = std::ranges::lower_bound(checkpoints, bad)[-1];
    fault.message +=
        joined("; `replay cut --to ", checkpoint, "` makes a recording that ends with a checkpoint before that");
    return fault;
}

void warn_of_losses(const Recording& recording, const std::string& path) {
    if (recording.torn_bytes() != 0) {
        log_warning("the last ", recording.torn_bytes(), " bytes of ", in_quotes(path),
                    " are torn, as by a power cut, and are left out");
    }
    if (recording.truncated()) log_warning("the recording is ", truncation_text(recording));
    if (const std::optional<Fault> damage = recording.find_damage())
        log_error(in_quotes(path), ": ", damage->message, "; the world is whole, from a later checkpoint");
}

// Another game's program would drop all of this one's state, and a data folder would then prune what had it.
Replayed<void> check_same_game(const Recording& recording, const Registry& registry) {
    for (const Rules& rules : recording.header().origin.rules) {
        if (std::ranges::count(registry.rules(), rules.name, &Rules::name) != 0) continue;
        return Fault{.message = "it is a world of " + in_quotes(rules.name) + ", and this program lacks those rules"};
    }
    return {};
}

// After a crash the recording ends with ticks, which only their own rules can make again.
Replayed<Checkpoint> last_state(Recording& recording, const std::string& path, const Playback& playback,
                                const ResumeOptions& options) {
    const Tick last = recording.last_tick();
    if (recording.has_checkpoint(last) || check_rules(recording, playback))
        return checkpoint_at(recording, last, playback);
    return last_state_by_runner(recording, path, runner_stores(options.data_dir), options.runner_options);
}

bool lacks_last_player_id(const Rules& rules) { return rules.name == "borough" && rules.version < 3; }

uint32_t highest_player_in(const TickInputs& inputs) {
    uint32_t highest = 0;
    for (const Command& command : inputs.commands) {
        const Value* player = command.name == "join" || command.name == "leave" ? command.find("player") : nullptr;
        if (player == nullptr || player->numbers.empty()) continue;
        highest = std::max(highest, static_cast<uint32_t>(player->numbers[0] / millionths));
    }
    return highest;
}

// A world of release 0.1 does not know the ids of players who have left. This retires those that its recording names,
// as far as that can be read. It reads nothing of a later release's recording.
void retire_recorded_player_ids(Recording& recording, World& world) {
    if (std::ranges::none_of(recording.header().origin.rules, lacks_last_player_id)) return;
    const auto retire = [&](Tick, const TickInputs& inputs) { retire_player_ids(world, highest_player_in(inputs)); };
    std::ignore = recording.for_each_tick(recording.first_tick() + 1, recording.last_tick(), retire);
}

// A run that was recorded over another leaves the other's later files behind.
bool continues(const Recording& later, const Recording& earlier) {
    const RecordingHeader& first = earlier.header();
    const RecordingHeader& second = later.header();
    if (second.setup.seed != first.setup.seed || second.map->hash() != first.map->hash()) return false;
    return second.origin.started_unix_ms >= first.origin.started_unix_ms;
}

}  // namespace

Replayed<LoadedWorld> resume_world(Recording& recording, const std::string& path, const ResumeOptions& options) {
    recording.drop_torn_tail(Recording::Tear::any_bytes);
    if (recording.broken()) return with_advice(*recording.broken(), recording, path);
    if (const Replayed<void> same = check_same_game(recording, options.registry); !same && !options.data_dir.empty())
        return same.error();

    std::unique_ptr<Executor> executor = make_executor(options.threads);
    const Playback playback{options.registry, *executor, false, progress_log("resuming")};
    const Replayed<Checkpoint> last = last_state(recording, path, playback, options);
    if (!last) return with_advice(last.error(), recording, path);
    warn_of_losses(recording, path);

    Result<UpgradedWorld> upgraded =
        upgrade_checkpoint(options.registry, recording.header(), *last, options.scenario, *executor);
    if (!upgraded) return Fault{.message = upgraded.error().message};
    retire_recorded_player_ids(recording, upgraded->world);
    log_info("resuming at tick ", last->tick, ", from ", in_quotes(path));
    return LoadedWorld{.executor = std::move(executor),
                       .setup = std::move(upgraded->setup),
                       .world = std::move(upgraded->world),
                       .is_new = false,
                       .scenario = options.scenario,
                       .upgrade = std::move(upgraded->report)};
}

Replayed<LoadedWorld> resume_series(const std::string& path, const ResumeOptions& options) {
    Replayed<Recording> named = Recording::open(path);
    if (!named) return named.error();
    std::vector<SeriesFile> files = later_files(path).or_throw();
    if (!files.empty() && rotated_files(path).or_throw().empty()) {
        log_warning("going back to the end of ", in_quotes(path), ", although its series goes on to ",
                    in_quotes(files.back().path));
        return resume_world(*named, path, options);
    }
    std::ranges::reverse(files);
    for (const SeriesFile& file : files) {
        Replayed<std::optional<Recording>> later = open_unless_half_begun(file.path);
        if (!later) return later.error();
        if (!*later) continue;
        if (continues(**later, *named)) return resume_world(**later, file.path, options);
        log_warning(in_quotes(file.path), " is passed over, as it is of another run than ", in_quotes(path));
    }
    return resume_world(*named, path, options);
}

Replayed<std::optional<Recording>> open_unless_half_begun(const std::string& path) {
    Replayed<Recording> recording = Recording::open(path);
    const bool has_begun = recording && recording->checkpoint(recording->first_tick());
    if (!has_begun && Recording::is_half_begun(path)) {
        log_warning(in_quotes(path), " is passed over, as it has no tick and no whole checkpoint");
        return std::optional<Recording>();
    }
    if (!recording) return recording.error();
    return std::optional(std::move(*recording));
}

}  // namespace borough
