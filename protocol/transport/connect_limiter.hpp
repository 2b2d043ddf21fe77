#pragma once

#include <enet/enet.h>

#include "protocol/transport/udp.hpp"

namespace borough {

// Keeps an ENet host's slots within our limits on half-open connections, and its waits after a loss short.
class ConnectLimiter {
public:
    explicit ConnectLimiter(uint32_t max_peers) : max_peers_(max_peers) {}

    // Before each pass over the network.
    void update(ENetHost& host, Time now);
    // A bare CONNECT takes a slot and raises no event, so each is judged before ENet sees it.
    bool admits_connect(ENetHost& host);

private:
    uint32_t max_peers_;
    double allowance_ = max_connects_per_second;
    Time last_pass_{};
    Time next_sweep_{};
};

}  // namespace borough
