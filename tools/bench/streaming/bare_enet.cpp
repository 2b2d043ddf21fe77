#include "tools/bench/streaming/bare_enet.hpp"

#include "protocol/transport/address.hpp"
#include "protocol/transport/transport.hpp"
#include "sim/state/schema.hpp"
#include "tools/bench/measuring.hpp"

namespace borough::bench {
namespace {

Host open_bare_host(size_t peers) {
    const ENetAddress address{Address::loopback().host, 0};
    Host host(enet_host_create(&address, peers, channel_count, 0, 0), enet_host_destroy);
    if (!host) throw BadInput("cannot open a socket; is the limit on open files too low?");
    return host;
}

// As Borough's transport does it, which is the cheapest way: few scans of the peers. Returns the packets read.
uint64_t drain(ENetHost& host) {
    constexpr uint32_t datagrams_per_service = 256;
    uint64_t packets = 0;
    for (bool more = true; more;) {
        const uint32_t before = host.totalReceivedPackets;
        enet_host_service(&host, nullptr, 0);
        more = host.totalReceivedPackets - before >= datagrams_per_service;
        for (ENetEvent event; enet_host_check_events(&host, &event) > 0;) {
            if (event.type == ENET_EVENT_TYPE_CONNECT) enet_peer_timeout(event.peer, 0, 600'000, 600'000);
            if (event.type != ENET_EVENT_TYPE_RECEIVE) continue;
            enet_packet_destroy(event.packet);
            ++packets;
        }
    }
    return packets;
}

void send_to_all(ENetHost& host, const Bytes& bytes) {
    for (ENetPeer& peer : std::span(host.peers, host.peerCount)) {
        peer.packetThrottle = ENET_PEER_PACKET_THROTTLE_SCALE;
        ENetPacket* packet = enet_packet_create(bytes.data(), bytes.size(), ENET_PACKET_FLAG_UNSEQUENCED);
        if (enet_peer_send(&peer, 1, packet) != 0) enet_packet_destroy(packet);
    }
    enet_host_flush(&host);
}

}  // namespace

BareEnet::BareEnet(uint32_t peers) : server_(open_bare_host(peers)) {
    ENetHost& server = *server_;
    enet_socket_set_option(server.socket, ENET_SOCKOPT_RCVBUF, 4 << 20);
    while (clients_.size() < peers) {
        ENetHost& client = *clients_.emplace_back(open_bare_host(1));
        enet_host_connect(&client, &server.address, channel_count, 0);
        for (int step = 0; step < 3; ++step) {
            drain(client);
            drain(server);
        }
    }
    if (server.connectedPeers != peers) throw BadInput("not all of bare ENet's peers connected");
}

double BareEnet::exchange(size_t up_bytes, size_t down_bytes) {
    const Bytes up(up_bytes);
    const Bytes down(down_bytes);
    for (const Host& client : clients_) {
        drain(*client);
        send_to_all(*client, up);
    }
    const double began = cpu_seconds();
    received_ += drain(*server_);
    send_to_all(*server_, down);
    return cpu_seconds() - began;
}

}  // namespace borough::bench
