#include "server/app/resume.hpp"

#include "protocol/io/executors/executors.hpp"
#include "protocol/io/log.hpp"
#include "protocol/io/progress_log.hpp"

namespace borough {
namespace {

Fault with_advice(Fault fault, const Recording& recording) {
    const std::vector<Tick> checkpoints = recording.checkpoint_ticks();
    const Tick bad = fault.kind == Fault::Kind::other_rules ? recording.last_tick() : fault.tick;
    const auto later = std::ranges::lower_bound(checkpoints, bad);
    if (later == checkpoints.begin()) return fault;
    fault.message +=
        joined("; `replay cut --to ", later[-1], "` makes a recording that ends with a checkpoint before that");
    return fault;
}

}  // namespace

Replayed<LoadedWorld> resume_world(const Registry& registry, const std::string& path, uint32_t threads) {
    Replayed<Recording> recording = Recording::open(path);
    if (!recording) return recording.error();
    if (recording->broken()) return with_advice(*recording->broken(), *recording);

    std::unique_ptr<Executor> executor = make_executor(threads);
    const Playback playback{registry, *executor, false, progress_log("resuming")};
    Replayed<World> world = world_at(*recording, recording->last_tick(), playback);
    if (!world) return with_advice(world.error(), *recording);

    if (recording->truncated()) log_warning("the recording is ", truncation_text(*recording));
    if (!check_rules(*recording, playback)) {
        log_warning("the recording was made under the rules ", rules_text(recording->header().origin.rules),
                    "; its last state is taken over by field name");
    }
    log_info("resuming at tick ", world->tick());
    return LoadedWorld{std::move(executor), recording->header().setup, std::move(*world), false};
}

}  // namespace borough
