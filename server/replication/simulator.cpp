#include "server/replication/simulator.hpp"

#include "protocol/recording/playback.hpp"
#include "sim/world/checkpoint.hpp"
#include "sim/world/step.hpp"

namespace borough {
namespace {

class LocalSimulator : public Simulator {
public:
    LocalSimulator(const Registry& registry, const Executor& executor, Reloading reloading)
        : registry_(registry), executor_(executor), reloading_(reloading), origin_(this_origin(registry)) {}

    const Origin& origin() override { return origin_; }

    Result<uint64_t> start(const RecordingHeader& header, const Checkpoint* from) override {
        world_.reset();
        setup_ = header.setup;
        Result<World> world =
            from != nullptr ? load(registry_, header, *from, executor_) : set_up_world(header, registry_, executor_);
        if (!world) return world.error();
        return hash_of(world_.emplace(std::move(*world)));
    }

    Result<uint64_t> rewind(const Checkpoint& to) override { return start({{}, setup_, world().shared_map()}, &to); }

    std::vector<uint64_t> run(std::span<const TickRecord> ticks) override {
        std::vector<uint64_t> hashes;
        for (const TickRecord& tick : ticks) {
            hashes.push_back(make(tick, [&] {
                step(world(), tick.inputs);
                return hash_of(world());
            }));
        }
        return hashes;
    }

    Probe probe(const TickRecord& tick, std::span<const SystemHash> other_side) override {
        Probe found;
        make(tick, [&] {
            found = probe_tick(world(), tick.inputs, other_side);
            return found.last_hash();
        });
        return found;
    }

    Checkpoint state() override { return checkpoint_of(world()); }

private:
    World& world() {
        if (!world_) throw BadInput("no world has been started");
        return *world_;
    }

    uint64_t make(const TickRecord& tick, FunctionRef<uint64_t()> step_and_hash) {
        if (reloading_ == Reloading::never) return step_and_hash();
        saved_.tick = world().tick();
        save(world(), saved_.state);
        const auto from_save = [&] {
            world_ = load(world().registry(), world().shared_map(), saved_, executor_).or_throw();
            return step_and_hash();
        };
        const uint64_t hash = from_save();
        return hash == tick.hash ? from_save() : hash;
    }

    const Registry& registry_;
    const Executor& executor_;
    Reloading reloading_;
    Origin origin_;
    Setup setup_;
    std::optional<World> world_;
    Checkpoint saved_;
};

}  // namespace

std::unique_ptr<Simulator> local_simulator(const Registry& registry, const Executor& executor, Reloading reloading) {
    return std::make_unique<LocalSimulator>(registry, executor, reloading);
}

std::function<bool()> for_at_most(std::chrono::seconds time) {
    return [end = std::chrono::steady_clock::now() + time] { return std::chrono::steady_clock::now() < end; };
}

}  // namespace borough
