#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

namespace borough::bench {

// An ENet server and its peers on loopback, which do nothing but move packets.
class BareEnet {
public:
    explicit BareEnet(uint32_t peers);
    ~BareEnet();

    // Each peer sends one packet and is sent one. Returns the server's CPU time, in seconds.
    double exchange(size_t up_bytes, size_t down_bytes);
    // The packets that the server has read.
    uint64_t received() const;

private:
    struct Hosts;
    std::unique_ptr<Hosts> hosts_;
};

}  // namespace borough::bench
