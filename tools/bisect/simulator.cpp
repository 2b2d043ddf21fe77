#include "tools/bisect/simulator.hpp"

#include "protocol/recording/playback.hpp"
#include "sim/world/checkpoint.hpp"
#include "sim/world/step.hpp"

namespace borough {
namespace {

class LocalSimulator : public Simulator {
public:
    LocalSimulator(const Registry& registry, const Executor& executor, Reloading reloading)
        : registry_(registry), executor_(executor), reloading_(reloading), origin_(this_origin(registry)) {}

    const Origin& origin() const override { return origin_; }

    Result<uint64_t> start(const RecordingHeader& header, const Checkpoint* from) override {
        world_.reset();
        Result<World> world = from != nullptr ? load(registry_, header.map, *from, executor_)
                                              : set_up_world(header, registry_, executor_);
        if (!world) return world.error();
        return hash_of(world_.emplace(std::move(*world)));
    }

    std::vector<uint64_t> run(std::span<const TickRecord> ticks) override {
        std::vector<uint64_t> hashes;
        for (const TickRecord& tick : ticks) {
            step(world_to_step(), tick.inputs);
            hashes.push_back(hash_of(world()));
        }
        return hashes;
    }

    Probe probe(const TickRecord& tick, std::span<const SystemHash> other_side) override {
        return probe_tick(world_to_step(), tick.inputs, other_side);
    }

    Checkpoint state() override { return checkpoint_of(world()); }

private:
    World& world() {
        if (!world_) throw BadInput("no world has been started");
        return *world_;
    }

    World& world_to_step() {
        if (reloading_ == Reloading::each_tick) {
            saved_.tick = world().tick();
            save(world(), saved_.state);
            world_ = load(registry_, world().shared_map(), saved_, executor_).or_throw();
        }
        return world();
    }

    const Registry& registry_;
    const Executor& executor_;
    Reloading reloading_;
    Origin origin_;
    std::optional<World> world_;
    Checkpoint saved_;
};

}  // namespace

std::unique_ptr<Simulator> local_simulator(const Registry& registry, const Executor& executor, Reloading reloading) {
    return std::make_unique<LocalSimulator>(registry, executor, reloading);
}

}  // namespace borough
