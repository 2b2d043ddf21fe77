#pragma once

// What a run consists of, and its encoding. Replicas and `bisect` send the same bytes as a recording stores.

#include "protocol/recording/origin.hpp"
#include "sim/world/world.hpp"

namespace borough {

// What went into a tick, and the hash of what came out.
struct TickRecord {
    TickInputs inputs;
    uint64_t hash = 0;

    friend bool operator==(const TickRecord&, const TickRecord&) = default;
};

struct Checkpoint {
    Tick tick = 0;
    uint64_t hash = 0;
    Bytes state;  // as save() writes it
};

// All that stays the same through a run.
struct RecordingHeader {
    Origin origin;
    Setup setup;
    std::shared_ptr<const Map> map;
};

Checkpoint checkpoint_of(const World& world);

// Also checks that the state is of the tick that the checkpoint claims.
Result<World> load(const Registry& registry, std::shared_ptr<const Map> map, const Checkpoint& checkpoint,
                   const Executor& executor);

// The same for a checkpoint of that run, with the run's scripts.
Result<World> load(const Registry& program, const RecordingHeader& header, const Checkpoint& checkpoint,
                   const Executor& executor);

// What the inputs count against max_packed_items.
uint64_t packed_items(const TickInputs& inputs);

void pack(Packer& out, const Setup& setup);
Setup unpack_setup(Unpacker& in);

void pack(Packer& out, const Checkpoint& checkpoint);
Checkpoint unpack_checkpoint(Unpacker& in);

// Consecutive ticks. Players' inputs are stored by field name, so a field that is added later gets its default.
void pack(Packer& out, std::span<const TickRecord> ticks);
std::vector<TickRecord> unpack_ticks(Unpacker& in);

}  // namespace borough
