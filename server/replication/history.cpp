#include "server/replication/history.hpp"

#include "protocol/io/log.hpp"
#include "protocol/recording/blocks.hpp"
#include "sim/world/checkpoint.hpp"

namespace borough {
namespace {

// The other process has one thread, and may have a busy machine.
constexpr std::chrono::seconds rerun_time{60};
constexpr uint32_t rerun_seconds_per_world_second = 10;
constexpr size_t ticks_per_request = 16;

// Throws BadInput if the simulator breaks down.
Result<Bytes> rerun_blocks(const Rerun& rerun, Simulator& simulator, const RecordingHeader& header,
                           std::span<const SystemHash> other_side) {
    if (const Result<uint64_t> started = simulator.start(header, rerun.start.get()); !started)
        return Error{"on the server " + started.error().message};
    const auto unlike_live = [&](size_t index) {
        return Error{joined("the server made tick ", rerun.start->tick + index + 1,
                            " again from its checkpoint of tick ", rerun.start->tick,
                            " and got another hash than it had live")};
    };
    const size_t last = rerun.ticks.size() - 1;
    for (size_t done = 0; done < last;) {
        std::vector<TickRecord> batch;
        for (size_t i = done; i < std::min(last, done + ticks_per_request); ++i) batch.push_back(*rerun.ticks[i]);
        for (const uint64_t hash : simulator.run(batch)) {
            if (hash != rerun.ticks[done]->hash) return unlike_live(done);
            ++done;
        }
    }
    const Probe probe = simulator.probe(*rerun.ticks[last], other_side);
    if (probe.last_hash() != rerun.ticks[last]->hash) return unlike_live(last);
    const Checkpoint after = simulator.state();
    Bytes blocks;
    append_probe(blocks, after.tick, probe);
    append_checkpoint(blocks, after);
    return blocks;
}

}  // namespace

Bytes Rerun::make_report(const Simulators& simulators, const RecordingHeader& header,
                         std::span<const SystemHash> other_side, const std::atomic<bool>& cancelled) const {
    const auto unknown = [&](const std::string& why) {
        Bytes note;
        append_note(note, start->tick + static_cast<Tick>(ticks.size()), replication::unknown_note, why);
        return note;
    };
    if (cancelled) return unknown("the server stopped before it had made the tick again");
    const std::chrono::seconds allowed(ticks.size() * rerun_seconds_per_world_second /
                                       std::max(header.setup.tick_rate, 1U));
    const std::function<bool()> has_time = for_at_most(rerun_time + allowed);
    try {
        const auto simulator = simulators({.keep_waiting = [&] { return !cancelled && has_time(); }});
        Result<Bytes> blocks = rerun_blocks(*this, *simulator, header, other_side);
        return blocks ? std::move(*blocks) : unknown(blocks.error().message);
    } catch (const BadInput& error) {
        return unknown(joined("on the server ", error.what()));
    }
}

// Both buffers are filled now, as the first touch of fresh memory would make a tick late.
TickHistory::TickHistory(const World& world, uint32_t checkpoint_seconds)
    : checkpoint_seconds_(checkpoint_seconds),
      older_(std::make_shared<Checkpoint>(checkpoint_of(world))),
      newer_(std::make_shared<Checkpoint>(checkpoint_of(world))) {
    leave_room_to_grow(older_->state);
    leave_room_to_grow(newer_->state);
}

void TickHistory::add(const World& world, const TickInputs& inputs, uint64_t hash) {
    ticks_.push_back(std::make_shared<const TickRecord>(TickRecord{inputs, hash}));
    BOROUGH_ASSERT(world.tick() == newest());
    if (world.tick() - newer_->tick < uint64_t{checkpoint_seconds_} * world.tick_rate()) return;
    ticks_.erase(ticks_.begin(), ticks_.begin() + (newer_->tick - older_->tick));
    std::swap(older_, newer_);
    const bool in_a_rerun = newer_.use_count() > 1;
    if (in_a_rerun) newer_ = std::make_shared<Checkpoint>();
    newer_->tick = world.tick();
    newer_->hash = hash;
    save(world, newer_->state);
}

std::optional<uint64_t> TickHistory::hash_at(Tick tick) const {
    if (tick < oldest() || tick > newest()) return std::nullopt;
    return tick == oldest() ? older_->hash : at(tick).hash;
}

std::optional<Rerun> TickHistory::rerun_of(Tick tick) const {
    if (tick <= oldest() || tick > newest()) return std::nullopt;
    const std::shared_ptr<Checkpoint>& start = newer_->tick < tick ? newer_ : older_;
    return Rerun{start, {ticks_.begin() + (start->tick - oldest()), ticks_.begin() + (tick - oldest())}};
}

}  // namespace borough
