#pragma once

// The real network, through ENet.

#include <memory>

#include "protocol/transport/address.hpp"
#include "protocol/transport/bad_link.hpp"
#include "protocol/transport/socket_buffers.hpp"

namespace borough {

// The longest UDP payload that is sent: with IPv4's headers it fits the 1,280 bytes that tunnels leave.
inline constexpr uint32_t largest_mtu = 1252;

// A connection that was asked for and not yet confirmed takes a free slot, or that of the oldest like it. There are
// this many slots beside `max_peers`.
inline constexpr uint32_t half_open_slots = 128;
inline constexpr Time half_open_timeout = std::chrono::seconds(5);
inline constexpr uint32_t max_connects_per_second = 2000;
inline constexpr uint32_t max_udp_peers = 4095 - half_open_slots;
// On 0.0.0.0, how many of the machine's addresses can have peers at once.
inline constexpr uint32_t max_local_addresses = 32;

struct UdpListener {
    std::unique_ptr<Transport> transport;
    Address address;  // with the port that was picked, if 0 was asked for
    SocketBuffers buffers;
};

Result<UdpListener> listen_udp(Address address, const TransportLimits& limits);

struct UdpDialling {
    TransportLimits limits;
    uint32_t mtu = largest_mtu;
    LinkFaults faults;  // simulated
    uint64_t fault_seed = 1;
};

// A transport with one peer, which is reported as connected once the server has answered.
Result<std::unique_ptr<Transport>> connect_udp(Address server, const UdpDialling& dialling = {});

}  // namespace borough
