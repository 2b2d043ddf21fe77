#include "protocol/recording/playback.hpp"

#include "protocol/io/log.hpp"
#include "protocol/io/signals.hpp"
#include "sim/state/digest.hpp"
#include "sim/world/checkpoint.hpp"
#include "sim/world/scripts.hpp"
#include "sim/world/step.hpp"

namespace borough {
namespace {

Fault hash_differs(const Recording& recording, const Playback& playback, Tick tick, uint64_t recorded, uint64_t made) {
    std::string message = "tick " + std::to_string(tick) + " differs: the recording has " + hash_text(recorded) +
                          " and this build makes " + hash_text(made);
    const std::string unlike =
        registry_difference(recording.header().origin, "the recording", this_origin(playback.registry), "this build");
    return {Fault::Kind::differs, tick, unlike.empty() ? message : message + "; " + unlike};
}

Replayed<World> load_checkpoint(const Recording& recording, const Checkpoint& checkpoint, const Playback& playback) {
    Result<World> world = load(playback.registry, recording.header(), checkpoint, playback.executor);
    if (!world) return Fault{Fault::Kind::differs, checkpoint.tick, world.error().message};
    return std::move(*world);
}

Replayed<World> simulate_from_checkpoint(Recording& recording, Tick from, Tick tick, const Playback& playback) {
    const Replayed<Checkpoint> start = recording.checkpoint(from);
    if (!start) return start.error();
    if (const Replayed<void> same = check_rules(recording, playback); !same && start->tick != tick) return same.error();
    Replayed<World> world = load_checkpoint(recording, *start, playback);
    while (world && world->tick() < tick) {
        if (const Replayed<uint64_t> made = replay_tick(recording, *world, tick, playback); !made) return made.error();
    }
    return world;
}

Replayed<World> first_world(const Recording& recording, const Playback& playback) {
    if (recording.first_tick() != 0) {
        const Replayed<Checkpoint> first = recording.checkpoint(recording.first_tick());
        return first ? load_checkpoint(recording, *first, playback) : first.error();
    }
    Result<World> world = set_up_world(recording.header(), playback.registry, playback.executor);
    if (!world) return Fault{Fault::Kind::differs, 0, world.error().message};
    return std::move(*world);
}

// Seeking trusts checkpoints, so each must hold the world that the inputs lead to.
Replayed<void> check_checkpoint(const Recording& recording, const World& world, const Playback& playback) {
    const Replayed<Checkpoint> stored = recording.checkpoint(world.tick());
    if (!stored) return stored.error();
    const Checkpoint made = checkpoint_of(world);
    if (stored->hash != made.hash) return hash_differs(recording, playback, made.tick, stored->hash, made.hash);
    if (stored->state == made.state) return {};
    const Replayed<World> loaded = load_checkpoint(recording, *stored, playback);
    if (!loaded) return loaded.error();
    if (hash_of(*loaded) == made.hash) return {};
    return Fault{Fault::Kind::damaged, made.tick,
                 "the checkpoint of tick " + std::to_string(made.tick) + " is not the state that its hash stands for"};
}

Replayed<void> verify_ticks(Recording& recording, const Playback& playback, Tick until, Verification& done) {
    Replayed<World> world = first_world(recording, playback);
    if (!world) return world.error();
    for (uint64_t hash = hash_of(*world);;) {
        if (recording.has_checkpoint(world->tick())) {
            if (Replayed<void> sound = check_checkpoint(recording, *world, playback); !sound) return sound;
        }
        done.reached = world->tick();
        done.hash = hash;
        if (world->tick() >= until) return {};
        const Replayed<uint64_t> made = replay_tick(recording, *world, until, playback);
        if (!made) return made.error();
        hash = *made;
    }
}

Replayed<void> copy_excerpt(Recording& source, const Checkpoint& first, Tick to, FunctionRef<Status(ByteView)> write) {
    Bytes blocks;
    append_header(blocks, source.header(), first.tick);
    append_checkpoint(blocks, first);
    for (Tick tick = first.tick;; blocks.clear()) {
        const bool done = tick >= to;
        if (done) {
            append_end(blocks, tick);
        } else {
            const auto ticks = source.ticks_from(tick + 1);
            if (!ticks) return ticks.error();
            const std::span<const TickRecord> wanted = ticks->first(std::min<size_t>(ticks->size(), to - tick));
            append_ticks(blocks, tick + 1, wanted);
            tick += static_cast<Tick>(wanted.size());
        }
        if (!done && source.has_checkpoint(tick)) {
            const Replayed<Checkpoint> stored = source.checkpoint(tick);
            if (!stored) return stored.error();
            append_checkpoint(blocks, *stored);
        }
        if (const Status written = write(blocks); !written) return Fault{.message = written.error().message};
        if (done) return {};
    }
}

}  // namespace

Replayed<uint64_t> replay_tick(Recording& recording, World& world, Tick goal, const Playback& playback) {
    const auto ticks = recording.ticks_from(world.tick() + 1);
    if (!ticks) return ticks.error();
    const Tick tick = world.tick() + 1;
    step(world, ticks->front().inputs);
    const uint64_t hash = hash_of(world);
    if (hash != ticks->front().hash) return hash_differs(recording, playback, tick, ticks->front().hash, hash);
    if (playback.on_progress) playback.on_progress(tick, goal);
    return hash;
}

std::string truncation_text(const Recording& recording) {
    if (!recording.truncated()) return {};
    return joined("truncated after tick ", recording.last_tick(),
                  recording.being_written() ? ", as it is still being written" : ": whatever wrote it did not finish");
}

Replayed<void> check_rules(const Recording& recording, const Playback& playback) {
    const std::vector<Rules>& recorded = recording.header().origin.rules;
    if (playback.any_rules || recorded == playback.registry.rules()) return {};
    return Fault{Fault::Kind::other_rules, recording.first_tick(),
                 "the recording was made under other rules (" + rules_text(recorded) + ") than this build's (" +
                     rules_text(playback.registry.rules()) + "), so this build cannot replay it"};
}

Result<World> set_up_world(const RecordingHeader& header, const Registry& registry, const Executor& executor) {
    const auto scripted = registry_for(registry, header.setup);
    if (!scripted) return scripted.error();
    World world(**scripted, header.map, executor);
    const std::vector<SetupProblem> problems = set_up(world, header.setup);
    if (!problems.empty()) return Error{"the recorded set-up fails in this build: " + problems[0].problem.message};
    return world;
}

Replayed<World> world_at(Recording& recording, Tick tick, const Playback& playback) {
    return simulate_from_checkpoint(recording, tick, tick, playback);
}

Replayed<World> world_with_acts_at(Recording& recording, Tick tick, const Playback& playback) {
    if (tick > recording.first_tick() && recording.has_checkpoint(tick)) {
        Replayed<World> simulated = simulate_from_checkpoint(recording, tick - 1, tick, playback);
        if (simulated) return simulated;
    }
    return world_at(recording, tick, playback);
}

Verification verify(Recording& recording, const Playback& playback) {
    Verification done{recording.first_tick(), 0, recording.find_damage()};
    if (const Replayed<void> same = check_rules(recording, playback); !same) {
        if (!done.fault) done.fault = same.error();
        return done;
    }
    if (done.fault && done.fault->tick <= recording.first_tick()) return done;
    // The ticks before any damage are still replayed, as one of them may be the first bad one.
    const Tick until = done.fault ? std::min(done.fault->tick - 1, recording.last_tick()) : recording.last_tick();
    if (const Replayed<void> same = verify_ticks(recording, playback, until, done); !same) done.fault = same.error();
    return done;
}

Replayed<Checkpoint> checkpoint_at(Recording& recording, Tick tick, const Playback& playback) {
    if (recording.has_checkpoint(tick)) return recording.checkpoint(tick);
    const Replayed<World> world = world_at(recording, tick, playback);
    return world ? Replayed<Checkpoint>(checkpoint_of(*world)) : world.error();
}

Replayed<void> write_excerpt(Recording& source, const Checkpoint& first, Tick to, const std::string& path, bool force) {
    // So that damage in the source does not cost the file that is being replaced.
    const auto discard = [](ByteView) { return Status{}; };
    if (Replayed<void> sound = copy_excerpt(source, first, to, discard); !sound) return sound;
    Result<OpenFile> out = OpenFile::create(path, force);
    if (!out) return Fault{.message = out.error().message};
    const UnfinishedFile unfinished(path == "-" ? "" : path);
    return copy_excerpt(source, first, to, [&](ByteView blocks) { return out->write(blocks); });
}

}  // namespace borough
