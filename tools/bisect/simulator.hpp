#pragma once

#include "protocol/recording/probe.hpp"

namespace borough {

// Something that makes ticks when told to: this build, or another that is driven from it.
// One that breaks down throws BadInput.
class Simulator {
public:
    virtual ~Simulator() = default;

    virtual const Origin& origin() const = 0;
    // Gives the first hash. With no checkpoint it makes tick 0 from the set-up.
    virtual Result<uint64_t> start(const RecordingHeader& header, const Checkpoint* from) = 0;
    // Gives each tick's hash, and ignores those that it is passed.
    virtual std::vector<uint64_t> run(std::span<const TickRecord> ticks) = 0;
    virtual Probe probe(const TickRecord& tick, std::span<const SystemHash> other_side) = 0;
    virtual Checkpoint state() = 0;
};

// Loading afresh before each tick drops every cache, which shows up any that a result depends on.
enum class Reloading : uint8_t { never, each_tick };

std::unique_ptr<Simulator> local_simulator(const Registry& registry, const Executor& executor,
                                           Reloading reloading = Reloading::never);

}  // namespace borough
