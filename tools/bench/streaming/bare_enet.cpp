#include "tools/bench/streaming/bare_enet.hpp"

#include <enet/enet.h>

#include "protocol/transport/address.hpp"
#include "tools/bench/process.hpp"

namespace borough::bench {
namespace {

using Host = std::unique_ptr<ENetHost, decltype(&enet_host_destroy)>;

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

struct BareEnet::Hosts {
    Host server;
    std::vector<Host> clients;
    uint64_t received = 0;
};

BareEnet::BareEnet(uint32_t peers) : hosts_(std::make_unique<Hosts>(Hosts{open_bare_host(peers)})) {
    ENetHost& server = *hosts_->server;
    enet_socket_set_option(server.socket, ENET_SOCKOPT_RCVBUF, 4 << 20);
    while (hosts_->clients.size() < peers) {
        ENetHost& client = *hosts_->clients.emplace_back(open_bare_host(1));
        enet_host_connect(&client, &server.address, channel_count, 0);
        for (int step = 0; step < 3; ++step) {
            drain(client);
            drain(server);
        }
    }
    if (server.connectedPeers != peers) throw BadInput("not all of bare ENet's peers connected");
}

BareEnet::~BareEnet() = default;

double BareEnet::exchange(size_t up_bytes, size_t down_bytes) {
    const Bytes up(up_bytes);
    const Bytes down(down_bytes);
    for (const Host& client : hosts_->clients) {
        drain(*client);
        send_to_all(*client, up);
    }
    const double began = cpu_seconds();
    hosts_->received += drain(*hosts_->server);
    send_to_all(*hosts_->server, down);
    return cpu_seconds() - began;
}

uint64_t BareEnet::received() const { return hosts_->received; }

}  // namespace borough::bench
