#pragma once

#include <enet/enet.h>

#include <memory>
#include <vector>

namespace borough::bench {

using Host = std::unique_ptr<ENetHost, decltype(&enet_host_destroy)>;

// An ENet server and its peers on loopback, which do nothing but move packets.
class BareEnet {
public:
    explicit BareEnet(uint32_t peers);

    // Each peer sends one packet and is sent one. Returns the server's CPU time, in seconds.
    double exchange(size_t up_bytes, size_t down_bytes);
    // The packets that the server has read.
    uint64_t received() const { return received_; }

private:
    Host server_;
    std::vector<Host> clients_;
    uint64_t received_ = 0;
};

}  // namespace borough::bench
