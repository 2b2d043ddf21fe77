#pragma once

#include "protocol/transport/transport.hpp"
#include "sim/core/random.hpp"

namespace borough {

// What a link does to each datagram, in each direction.
struct LinkFaults {
    double loss = 0;         // share
    double duplication = 0;  // share
    Time delay{};
    Time jitter{};  // up to this much more, which reorders

    bool any() const { return loss > 0 || duplication > 0 || delay > Time{} || jitter > Time{}; }
};

// Decides the fate of datagrams, the same way for the same seed.
class BadLink {
public:
    BadLink(const LinkFaults& link_faults, uint64_t seed) : faults(link_faults), random_(seed, 0, {}, "link") {}

    // Calls arrive(time) for each copy that gets through.
    void carry(Time now, FunctionRef<void(Time)> arrive);
    // When a message gets through that is sent again after each loss.
    Time carry_reliably(Time now);

    LinkFaults faults;

private:
    bool happens(double share) { return random_.next() < share * 4294967296.0; }
    Time one_way() { return faults.delay + Time(random_.below(static_cast<size_t>(faults.jitter.count()) + 1)); }

    Random random_;
};

}  // namespace borough
