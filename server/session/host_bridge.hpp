#pragma once

#include <cstdint>

namespace borough {

class Server;

struct HostTotals {
    uint64_t acts = 0;
    uint64_t acts_lost = 0;  // that never reached the host
};

// A game's host, opened for one Server.
class HostBridge {
public:
    virtual ~HostBridge() = default;
    // Before the first tick.
    virtual void attach(Server& server) = 0;
    // After the last tick. It waits for the host.
    virtual HostTotals finish() = 0;
};

}  // namespace borough
