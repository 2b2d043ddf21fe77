#pragma once

// A port on 0.0.0.0. A client drops replies that come from another address than it dialled, and ENet cannot choose
// the source of a datagram. So each local address gets a socket and an ENet host of its own when it is first dialled,
// and the socket on 0.0.0.0, the door, sees only the datagrams that come before that.

#include <enet/enet.h>

#include <functional>

#include "protocol/transport/udp.hpp"

namespace borough {

// From its lowest bit, a PeerId holds ENet's slot, the index of the local address, and a count of connections.
inline constexpr int peer_slot_bits = 12;
inline constexpr int peer_address_bits = 5;
static_assert(max_local_addresses == 1U << peer_address_bits);

// The transport of one local address.
class BoundTransport : public Transport {
public:
    virtual ENetSocket socket() const = 0;
    virtual size_t peer_count() const = 0;
    // Reads the next datagram of another socket as if it had come to its own.
    virtual void take_datagram(ENetSocket door) = 0;
};

// From the first two bytes of a datagram. A request to connect has ENET_PROTOCOL_MAXIMUM_PEER_ID.
inline size_t recipient_slot(const uint8_t* datagram) {
    return (datagram[0] << 8 | datagram[1]) & ENET_PROTOCOL_MAXIMUM_PEER_ID;
}

#ifdef __linux__
// Null if it cannot. The socket is not yet bound.
using OpenBoundTransport = std::function<std::unique_ptr<BoundTransport>(uint32_t index)>;

// `address` is 0.0.0.0 with a port that is free. The error is the system's reason.
Result<std::unique_ptr<Transport>> listen_at_every_address(Address address, OpenBoundTransport open);
#endif

}  // namespace borough
