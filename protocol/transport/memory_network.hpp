#pragma once

#include <memory>

#include "protocol/transport/bad_link.hpp"

namespace borough {

// A network inside one thread, with one listener. The same seed and calls give the same deliveries.
// A transport that stops calling receive() is a stalled peer, and one that is destroyed is a dead one.
class MemoryNetwork {
public:
    explicit MemoryNetwork(uint64_t seed, const LinkFaults& faults = {});

    // Replaces any earlier listener for new connections.
    std::unique_ptr<Transport> listen(const TransportLimits& limits);
    std::unique_ptr<Transport> connect(const TransportLimits& limits = {}, size_t max_datagram_bytes = 1200);

    void set_faults(const LinkFaults& faults);

    struct State;

private:
    std::shared_ptr<State> state_;
};

}  // namespace borough
