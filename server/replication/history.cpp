#include "server/replication/history.hpp"

#include "protocol/io/log.hpp"
#include "protocol/recording/blocks.hpp"
#include "sim/world/checkpoint.hpp"
#include "sim/world/step.hpp"

namespace borough {

Bytes Rerun::make_report(const Registry& registry, std::shared_ptr<const Map> map,
                         std::span<const SystemHash> other_side, const std::atomic<bool>& cancelled) const {
    const Tick wanted = start->tick + static_cast<Tick>(ticks.size());
    Bytes blocks;
    const auto unknown = [&](const std::string& why) {
        append_note(blocks, wanted, replication::unknown_note, why);
        return blocks;
    };
    Result<World> world = load(registry, std::move(map), *start, World::serial());
    if (!world) return unknown("on the server " + world.error().message);
    Probe probe;
    for (const auto& tick : ticks) {
        if (cancelled) return unknown("the server stopped before it had made the tick again");
        if (tick == ticks.back()) {
            probe = probe_tick(*world, tick->inputs, other_side);
        } else {
            step(*world, tick->inputs);
        }
        if (hash_of(*world) == tick->hash) continue;
        return unknown(joined("the server made tick ", world->tick(), " again from its checkpoint of tick ",
                              start->tick, " and got another hash than it had live"));
    }
    append_probe(blocks, wanted, probe);
    append_checkpoint(blocks, checkpoint_of(*world));
    return blocks;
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
