#include <filesystem>

#include "content/bake/plane.hpp"
#include "content/export/crowd_svg.hpp"
#include "protocol/io/log.hpp"
#include "protocol/io/output_file.hpp"
#include "sim/state/digest.hpp"
#include "sim/state/value_text.hpp"
#include "sim/world/checkpoint.hpp"
#include "sim/world/step.hpp"
#include "tools/bisect/restore_check.hpp"
#include "tools/cli/record_options.hpp"
#include "tools/cli/subcommands.hpp"
#include "tools/cli/tick_profile.hpp"
#include "tools/cli/world_options.hpp"
#include "tools/replay/trace.hpp"

namespace borough::cli {
namespace {

constexpr size_t max_refusals_logged = 20;
constexpr size_t max_restore_differences = 20;
constexpr std::chrono::seconds run_progress_interval{5};

void report_restore_failure(const World& world, const RestoreFailure& failure, JsonObject& report) {
    std::string text =
        joined("--check-restore failed at tick ", failure.tick,
               failure.system ? " after the system " + in_quotes(*failure.system) : "", ": ", failure.cause);
    std::vector<JsonObject> listed;
    for (const Difference& found : failure.differences.listed) {
        if (listed.size() == max_restore_differences) break;
        const std::string field = found.table + "." + found.field;
        const std::string entity = entity_text({found.key, world.id_of(found.key).generation});
        text += joined("\n  ", found.of_entity ? "entity " + entity : joined("row ", found.key), " ", field, ": ",
                       found.a, " in the world, ", found.b, " in the copy");
        JsonObject& entry = listed.emplace_back().set("entity", found.of_entity ? Json(entity) : Json());
        entry.set("field", field).set("a", Json::raw(found.a)).set("b", Json::raw(found.b));
    }
    if (failure.differences.total > listed.size())
        text += joined("\n  and ", failure.differences.total - listed.size(), " more");
    log_error(text);
    JsonObject details;
    details.set("tick", failure.tick).set("system", failure.system).set("cause", failure.cause);
    report.set("restore_mismatch", details.set("differences", listed));
}

Status read_crop(const std::string& typed, std::optional<Box>& crop) {
    const Result<std::vector<double>> numbers = parse_numbers(typed, 3);
    if (!numbers) return numbers.error();
    const double x = (*numbers)[0];
    const double y = (*numbers)[1];
    const double reach = (*numbers)[2];
    if (reach < 1 || std::max(std::abs(x), std::abs(y)) + reach > 16000)
        return Error{"needs a radius of at least 1 m, and must stay within 16000 m of the origin"};
    crop = Box::around(bake::to_point({x, y}), bake::to_fixed(reach));
    return {};
}

class RunCommand : public Subcommand {
public:
    void declare(Options& options) override {
        world_.declare(options);
        options.whole("--ticks N", ticks_, 0, INT32_MAX, "How many ticks to make").required();
        declare_recording(options, recording_);
        options.text("--hashes FILE", hashes_path_, "Write a TICK HASH line for every tick");
        options.text("--trace FILE", trace_path_, "Write every entity and act, as a line of JSON for each tick");
        options.whole("--trace-every N", trace_every_, 1, INT32_MAX,
                      "Trace every Nth tick, with all acts since the line before");
        options.flag("--check-restore", check_restore_,
                     "At every tick, check that a saved and loaded copy steps the same");
        options.flag("--profile", profile_, "Report the time that each system takes");
        options.text("--draw FILE", picture_path_, "Picture the last tick over the map, as SVG");
        options.add("--around X,Y,R", "Picture only R metres about that point",
                    [this](const std::string& typed) { return read_crop(typed, crop_); });
    }

    ExitStatus run(Context& context) override {
        if (trace_every_ && trace_path_.empty()) throw BadInput("--trace-every needs --trace");
        if (crop_ && picture_path_.empty()) throw BadInput("--around needs --draw");
        if (profile_ && check_restore_) throw BadInput("--profile would time the work of --check-restore too: use one");
        const std::vector<std::string> outputs{hashes_path_, trace_path_, picture_path_, recording_.path};
        OpenedWorld opened = open_world(context, world_, outputs);
        reserve_output(context, recording_);
        // Opening a pipe waits for its reader, and a signal must be able to end that.
        std::error_code absent;
        const auto is_pipe = [&absent](const std::string& path) { return std::filesystem::is_fifo(path, absent); };
        if (std::ranges::none_of(outputs, is_pipe)) catch_stop_signals();
        writer_.emplace(recording_).begin(opened.world, opened.setup);
        if (!hashes_path_.empty()) hashes_.emplace(hashes_path_);
        if (!trace_path_.empty()) trace_.emplace(trace_path_);
        std::optional<OutputFile> picture;
        if (!picture_path_.empty()) picture.emplace(picture_path_);
        tracer_.emplace(opened.world.registry());
        if (check_restore_) context.report.set("restore_mismatch", nullptr);

        TickProfile profile(opened.world.registry());
        const auto start = std::chrono::steady_clock::now();
        const ExitStatus status = make_ticks(context, opened, profile);
        const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
        writer_->end(opened.world);
        report_recording(context, *writer_);
        if (hashes_) hashes_->close();
        if (trace_) trace_->close();
        if (picture) {
            picture->write(bake::draw_crowd(opened.world, crop_));
            picture->close();
        }

        const World& world = opened.world;
        report_world(context, summarise(world));
        context.report.set("seconds", seconds);
        if (profile_) context.report.set("profile_ms", profile.json(world.tick()));
        const EntityCounts counts = count_entities(world);
        std::string summary = joined(world.tick(), " ticks in ", seconds, " s, hash ", hash_text(hash_of(world)), ", ",
                                     counts.total, " entities (pedestrians ", counts.pedestrians, ", dogs ",
                                     counts.dogs, ", cars ", counts.cars, ", patrollers ", counts.patrollers, ")");
        if (check_restore_ && status == ExitStatus::fine) summary += "\nevery loaded copy stepped as the world did";
        if (profile_) summary += "\n" + profile.table(world.tick(), counts.total);
        if (std::count(outputs.begin(), outputs.end(), "-") > 0) {
            log_info(summary);
        } else {
            context.say(summary);
        }
        if (writer_->is_whole() == false && status == ExitStatus::fine) throw BadInput("the recording is incomplete");
        return status;
    }

private:
    ExitStatus make_ticks(Context& context, OpenedWorld& opened, TickProfile& profile) {
        World& world = opened.world;
        catch_stop_signals();
        write_tick(world, hash_of(world));
        auto next_progress = std::chrono::steady_clock::now() + run_progress_interval;
        while (world.tick() < ticks_) {
            if (stop_requested()) {
                log_warning("stopped at tick ", world.tick(), " of ", ticks_);
                return ExitStatus::interrupted;
            }
            inputs_.commands.clear();
            add_events(opened.setup, world.tick() + 1, inputs_);
            profile.begin_tick();
            const std::optional<RestoreFailure> failure = make_tick(world, profile);
            const uint64_t hash = hash_of(world);
            profile.after_hash();
            write_tick(world, hash);
            writer_->add(world, inputs_, hash);
            if (failure) {
                report_restore_failure(world, *failure, context.report);
                return ExitStatus::failed;
            }
            if (const auto now = std::chrono::steady_clock::now(); now >= next_progress) {
                log_info("tick ", world.tick(), " of ", ticks_);
                next_progress = now + run_progress_interval;
            }
        }
        return ExitStatus::fine;
    }

    std::optional<RestoreFailure> make_tick(World& world, TickProfile& profile) {
        if (check_restore_) return step_checking_restore(world, inputs_, saved_);
        step(world, inputs_, [&profile](size_t system) { profile.after_system(system); });
        return std::nullopt;
    }

    // Tick 0 too.
    void write_tick(const World& world, uint64_t hash) {
        for (const Act& act : world.acts()) {
            const std::optional<Refused> refused = act.as<Refused>();
            if (refused && refusals_++ < max_refusals_logged)
                log_warning("tick ", world.tick(), ": a command was refused: ", refused->reason.view());
        }
        if (hashes_) hashes_->write(joined(world.tick(), ' ', hash_text(hash), '\n'));
        if (!trace_) return;
        tracer_->note_acts(world);
        if (world.tick() % trace_every_.value_or(1) == 0) trace_->write(tracer_->line(world, hash));
    }

    WorldOptions world_;
    Tick ticks_ = 0;
    RecordOptions recording_;
    std::string hashes_path_;
    std::string trace_path_;
    std::optional<Tick> trace_every_;
    std::string picture_path_;
    std::optional<Box> crop_;
    bool check_restore_ = false;
    bool profile_ = false;

    std::optional<RecordingWriter> writer_;
    std::optional<OutputFile> hashes_;
    std::optional<OutputFile> trace_;
    std::optional<Tracer> tracer_;
    TickInputs inputs_;
    Bytes saved_;
    size_t refusals_ = 0;
};

}  // namespace

void add_run(Subcommands& commands) {
    commands.add<RunCommand>("run", "Run a world with no network, as fast as it goes");
}

}  // namespace borough::cli
