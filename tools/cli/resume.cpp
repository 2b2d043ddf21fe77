#include "tools/cli/resume.hpp"

#include "server/ops/log.hpp"
#include "tools/cli/record_options.hpp"
#include "tools/executors/executors.hpp"
#include "tools/output/output_file.hpp"
#include "tools/replay/describe.hpp"
#include "tools/replay/progress.hpp"

namespace borough::cli {

OpenedWorld resume_world(Context& context, const std::string& path, const WorldOptions& options,
                         const std::vector<std::string>& outputs) {
    const auto of_world = [](const std::string& setting) { return !as_keyword(setting).starts_with("net."); };
    if (!options.map.empty() || options.seed ||
        std::any_of(options.settings.begin(), options.settings.end(), of_world)) {
        throw BadInput(
            "--resume takes the world from the recording, so it goes with no --map, --seed or --set but those of net");
    }
    for (const std::string& output : outputs) {
        if (same_file(output, path))
            throw BadInput("writing " + in_quotes(output) + " would overwrite the recording that is resumed");
    }
    Recording recording = or_fail(Recording::open(path));
    std::unique_ptr<Executor> executor = make_executor(options.threads);
    const Playback playback{context.registry, *executor, false, progress_log("resuming")};
    Replayed<World> world =
        recording.broken() ? *recording.broken() : world_at(recording, recording.last_tick(), playback);
    if (!world) {
        Fault fault = world.error();
        const std::vector<Tick> checkpoints = recording.checkpoint_ticks();
        const Tick bad = fault.kind == Fault::Kind::other_rules ? recording.last_tick() : fault.tick;
        if (const auto later = std::lower_bound(checkpoints.begin(), checkpoints.end(), bad);
            later != checkpoints.begin()) {
            fault.message +=
                joined("; `replay cut --to ", later[-1], "` makes a recording that ends with a checkpoint before that");
        }
        fail_with(fault);
    }
    if (recording.truncated()) log_warning("the recording is ", truncation_text(recording));
    if (const Replayed<void> same = check_rules(recording, playback); !same) {
        log_warning("the recording was made under the rules ", rules_text(recording.premise().origin.rules),
                    "; its last state is taken over by field name");
    }
    log_info("resuming at tick ", world->tick());

    scenario::NetSettings net;
    if (!options.scenario.empty() || !options.settings.empty()) {
        if (!options.scenario.empty())
            log_info("only [net] of ", in_quotes(options.scenario), " applies to a resumed world");
        WorldOptions for_net = options;
        if (options.scenario.empty()) for_net.map = "open";
        net = open_world(context, for_net, outputs).net;
    }
    return {std::move(executor), recording.premise().setup, net, std::move(*world)};
}

}  // namespace borough::cli
