#include "protocol/transport/udp_relay.hpp"

#include <enet/enet.h>

namespace borough {
namespace {

// The order of ENetBuffer's members differs by platform.
ENetBuffer enet_buffer(void* data, size_t size) {
    ENetBuffer buffer;
    buffer.data = data;
    buffer.dataLength = size;
    return buffer;
}

}  // namespace

Result<std::unique_ptr<UdpRelay>> UdpRelay::open(Address server, const LinkFaults& faults, uint64_t seed) {
    if (const Status started = start_sockets(); !started) return started.error();
    const ENetSocket socket = enet_socket_create(ENET_SOCKET_TYPE_DATAGRAM);
    if (socket == ENET_SOCKET_NULL) return Error{"cannot open another socket; raise the limit on open files"};
    std::unique_ptr<UdpRelay> relay(new UdpRelay(static_cast<intptr_t>(socket), server, BadLink(faults, seed)));
    ENetAddress own{server.is_loopback() ? Address::loopback().host : ENET_HOST_ANY, 0};
    if (enet_socket_bind(socket, &own) != 0 || enet_socket_get_address(socket, &own) != 0) {
        return Error{"no UDP port is free for a simulated link"};
    }
    enet_socket_set_option(socket, ENET_SOCKOPT_NONBLOCK, 1);
    enet_socket_set_option(socket, ENET_SOCKOPT_RCVBUF, ENET_HOST_RECEIVE_BUFFER_SIZE);
    relay->address_ = Address::loopback(own.port);
    return relay;
}

UdpRelay::~UdpRelay() { enet_socket_destroy(static_cast<ENetSocket>(socket_)); }

void UdpRelay::pump(Time now) {
    const auto socket = static_cast<ENetSocket>(socket_);
    std::array<uint8_t, ENET_PROTOCOL_MAXIMUM_MTU> bytes;
    for (size_t count = 0; count < max_held_datagrams; ++count) {
        ENetAddress source{};
        ENetBuffer buffer = enet_buffer(bytes.data(), bytes.size());
        const int size = enet_socket_receive(socket, &source, &buffer, 1);
        if (size <= 0) break;
        const Address from{source.host, source.port};
        if (from != server_ && client_.port == 0 && from.is_loopback()) client_ = from;
        if (from != server_ && from != client_) continue;
        if (from == server_) downstream_bytes_ += size + udp_header_bytes;
        link_.carry(now, [&](Time arrival) {
            if (held_.size() >= max_held_datagrams) return;
            held_.emplace(arrival, Held{from == server_ ? client_ : server_, {bytes.begin(), bytes.begin() + size}});
        });
    }
    for (; !held_.empty() && held_.begin()->first <= now; held_.erase(held_.begin())) {
        Held& due = held_.begin()->second;
        const ENetAddress to{due.to.host, due.to.port};
        const ENetBuffer buffer = enet_buffer(due.bytes.data(), due.bytes.size());
        enet_socket_send(socket, &to, &buffer, 1);
    }
}

}  // namespace borough
