#include "protocol/recording/probe.hpp"

#include "sim/world/checkpoint.hpp"
#include "sim/world/step.hpp"

namespace borough {

Probe probe_tick(World& world, const TickInputs& inputs, std::span<const SystemHash> other_side) {
    Probe probe;
    step(world, inputs, [&](size_t system) {
        const SystemHash ours{world.registry().systems()[system].name, hash_of(world)};
        probe.hashes.push_back(ours);
        const auto disagrees = [&](const SystemHash& theirs) {
            return theirs.system == ours.system && theirs.hash != ours.hash;
        };
        if (!probe.parted_after.empty() || std::none_of(other_side.begin(), other_side.end(), disagrees)) return;
        probe.parted_after = ours.system;
        save(world, probe.state_then);
    });
    return probe;
}

void pack(Packer& out, const Probe& probe) {
    out.list(probe.hashes, [&](const SystemHash& each) {
        out.text(each.system);
        out.fixed(each.hash);
    });
    out.text(probe.parted_after);
    out.bytes(probe.state_then);
}

Probe unpack_probe(Unpacker& in) {
    Probe probe;
    in.list(probe.hashes, [&] { return SystemHash{in.text(), in.fixed()}; });
    probe.parted_after = in.text();
    probe.state_then = in.copied_bytes();
    return probe;
}

}  // namespace borough
