#pragma once

#include "protocol/recording/contents.hpp"

namespace borough {

struct SystemHash {
    std::string system;
    uint64_t hash = 0;  // of the world just after it

    friend bool operator==(const SystemHash&, const SystemHash&) = default;
};

// One tick, looked at between its systems.
struct Probe {
    std::vector<SystemHash> hashes;
    std::string parted_after;  // the first system whose hash is not the other side's, if there is one
    Bytes state_then;          // the state just after that system

    uint64_t last_hash() const { return hashes.empty() ? 0 : hashes.back().hash; }
};

// Makes the next tick. Systems are matched by name, as the other side may be another commit.
Probe probe_tick(World& world, const TickInputs& inputs, std::span<const SystemHash> other_side = {});

void pack(Packer& out, const Probe& probe);
Probe unpack_probe(Unpacker& in);

}  // namespace borough
