#pragma once

#include <chrono>

#include "protocol/recording/probe.hpp"

namespace borough {

// Something that makes ticks when told to: this build, or another that is driven from it.
// One that breaks down throws BadInput.
class Simulator {
public:
    virtual ~Simulator() = default;

    virtual const Origin& origin() = 0;
    // Gives the first hash. With no checkpoint it makes tick 0 from the set-up. One that has a process of its own
    // takes a new one, so nothing is left of the ticks that it made before.
    virtual Result<uint64_t> start(const RecordingHeader& header, const Checkpoint* from) = 0;
    // Loads another state of the run that was started, in the same process.
    virtual Result<uint64_t> rewind(const Checkpoint& to) = 0;
    // Gives each tick's hash.
    virtual std::vector<uint64_t> run(std::span<const TickRecord> ticks) = 0;
    virtual Probe probe(const TickRecord& tick, std::span<const SystemHash> other_side) = 0;
    virtual Checkpoint state() = 0;
};

// Loading afresh before each tick drops every cache, which shows up any that a result depends on. A tick that comes
// out as it was recorded is made once more, which shows up state that outlives a load, such as a static variable.
enum class Reloading : uint8_t { never, each_tick };

std::unique_ptr<Simulator> local_simulator(const Registry& registry, const Executor& executor,
                                           Reloading reloading = Reloading::never);

struct SimulatorOptions {
    Reloading reloading = Reloading::never;
    // Asked while another process is waited for, which is killed once this is false. Empty waits for ever.
    std::function<bool()> keep_waiting;
};

// True for that long from now.
std::function<bool()> for_at_most(std::chrono::seconds time);

// A game's rules may keep state outside the world, by mistake. So a process that has a live world steps no other, and
// gets its simulators from process_simulators().
using Simulators = std::function<std::unique_ptr<Simulator>(const SimulatorOptions&)>;

}  // namespace borough
