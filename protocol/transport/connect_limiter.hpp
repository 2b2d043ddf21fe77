#pragma once

#include <enet/enet.h>

#include "protocol/transport/udp.hpp"

namespace borough {

// Keeps the ENet hosts of one port within our limits on connections, and their waits after a loss short.
class ConnectLimiter {
public:
    explicit ConnectLimiter(uint32_t max_peers) : max_peers_(max_peers) {}

    void add(ENetHost& host) { hosts_.push_back(&host); }
    void remove(ENetHost& host) { std::erase(hosts_, &host); }

    // Before each pass over the network.
    void update(Time now);
    // A bare CONNECT takes a slot and raises no event, so each is judged before ENet sees it.
    bool admits_connect(ENetHost& host);

private:
    std::vector<ENetHost*> hosts_;
    uint32_t max_peers_;
    double allowance_ = max_connects_per_second;
    Time last_pass_{};
    Time next_sweep_{};
};

}  // namespace borough
