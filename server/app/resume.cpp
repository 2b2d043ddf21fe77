#include "server/app/resume.hpp"

#include "protocol/io/executors/executors.hpp"
#include "protocol/io/log.hpp"
#include "protocol/io/progress_log.hpp"
#include "protocol/recording/series.hpp"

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

void warn_of_differences(const LoadedWorld& scenario, const RecordingHeader& stored) {
    const auto warn = [](const std::string& difference) {
        log_warning(difference, "; the stored world goes on with its own. A new world needs an empty data folder");
    };
    const Setup& setup = scenario.setup;
    if (scenario.world.shared_map()->hash() != stored.map->hash()) warn("the scenario's map is not the stored world's");
    if (setup.seed != stored.setup.seed)
        warn(joined("the scenario's seed is ", setup.seed, " and the stored world's is ", stored.setup.seed));
    if (setup.tick_rate != stored.setup.tick_rate) {
        warn(joined("the scenario's tick rate is ", setup.tick_rate, " and the stored world's is ",
                    stored.setup.tick_rate));
    }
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

    std::unique_ptr<Executor> executor = make_executor(options.threads);
    const Playback playback{options.registry, *executor, false, progress_log("resuming")};
    Replayed<World> world = world_at(recording, recording.last_tick(), playback);
    if (!world) return with_advice(world.error(), recording, path);

    warn_of_losses(recording, path);
    if (options.scenario != nullptr) warn_of_differences(*options.scenario, recording.header());
    if (!check_rules(recording, playback)) {
        log_warning("the recording was made under the rules ", rules_text(recording.header().origin.rules),
                    "; its last state is taken over by field name");
    }
    log_info("resuming at tick ", world->tick(), ", from ", in_quotes(path));
    return LoadedWorld{std::move(executor), recording.header().setup, std::move(*world), false};
}

Replayed<LoadedWorld> resume_series(const std::string& path, const ResumeOptions& options) {
    Replayed<Recording> named = Recording::open(path);
    if (!named) return named.error();
    const std::vector<SeriesFile> files = later_files(path).or_throw();
    if (!files.empty() && is_rotated_path(path)) {
        log_warning("going back to the end of ", in_quotes(path), ", although its series goes on to ",
                    in_quotes(files.back().path));
        return resume_world(*named, path, options);
    }
    for (auto file = files.rbegin(); file != files.rend(); ++file) {
        Replayed<std::optional<Recording>> later = open_unless_half_begun(file->path);
        if (!later) return later.error();
        if (!*later) continue;
        if (continues(**later, *named)) return resume_world(**later, file->path, options);
        log_warning(in_quotes(file->path), " is passed over, as it is of another run than ", in_quotes(path));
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
