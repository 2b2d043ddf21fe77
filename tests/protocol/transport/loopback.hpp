#pragma once

#include <doctest/doctest.h>
#include <enet/enet.h>

#include <thread>

#include "protocol/transport/udp.hpp"
#include "protocol/transport/udp_relay.hpp"
#include "tests/protocol/transport/inbox.hpp"

namespace borough::test {

using std::chrono::milliseconds;
using std::chrono::seconds;

// A client that uses ENet directly, and so can do what our own never does.
struct RawClient {
    RawClient(Address server, size_t peers = 1, uint32_t mtu = ENET_HOST_DEFAULT_MTU) {
        const ENetAddress own{Address::loopback().host, 0};
        host = enet_host_create(&own, peers, channel_count, 0, 0);
        const ENetAddress to{server.host, server.port};
        for (size_t i = 0; i < peers; ++i) {
            host->mtu = mtu;
            host->peers[i].mtu = mtu;
            enet_host_connect(host, &to, channel_count, 0);
        }
        enet_host_flush(host);
    }
    ~RawClient() { enet_host_destroy(host); }
    RawClient(const RawClient&) = delete;
    RawClient& operator=(const RawClient&) = delete;

    void service() {
        for (ENetEvent event; enet_host_service(host, &event, 0) > 0;) {
            if (event.type != ENET_EVENT_TYPE_RECEIVE) continue;
            ++(((event.packet->flags & ENET_PACKET_FLAG_RELIABLE) != 0) ? reliable : unreliable);
            enet_packet_destroy(event.packet);
        }
    }
    void send(Channel channel, const Bytes& bytes, size_t peer = 0) const {
        const uint32_t flags = channel == Channel::datagram ? ENET_PACKET_FLAG_UNSEQUENCED : ENET_PACKET_FLAG_RELIABLE;
        REQUIRE(enet_peer_send(&host->peers[peer], static_cast<uint8_t>(channel),
                               enet_packet_create(bytes.data(), bytes.size(), flags)) == 0);
        enet_host_flush(host);
    }
    void send_bare(Bytes bytes) const {
        const ENetBuffer buffer{bytes.data(), bytes.size()};
        REQUIRE(enet_socket_send(host->socket, &host->peers[0].address, &buffer, 1) > 0);
    }

    ENetHost* host;
    size_t reliable = 0;
    size_t unreliable = 0;
};

struct Loopback {
    explicit Loopback(const TransportLimits& limits = {.max_peers = 4})
        : listener(listen_udp(Address::loopback(), limits).or_throw()), server(*listener.transport) {}

    void pump() {
        if (relay) relay->pump(steady_time());
        at_server.read(server, steady_time());
        if (relay) relay->pump(steady_time());
        if (client) at_client.read(*client, steady_time());
        if (raw) raw->service();
    }
    // The limit only ends a test that has failed.
    bool until(FunctionRef<bool()> done) {
        for (const Time limit = steady_time() + seconds(30); !done() && steady_time() < limit;) {
            pump();
            std::this_thread::sleep_for(milliseconds(1));
        }
        return done();
    }
    void pump_for(Time duration) {
        const Time end = steady_time() + duration;
        until([end] { return steady_time() >= end; });
    }
    PeerId connect(const UdpDialling& dialling = {}) {
        const size_t before = at_server.connected.size();
        client = connect_udp(relay ? relay->address() : listener.address, dialling).or_throw();
        REQUIRE(until([&] { return at_server.connected.size() > before && !at_client.connected.empty(); }));
        return at_server.connected.back();
    }
    PeerId connect_raw(size_t peers = 1, uint32_t mtu = ENET_HOST_DEFAULT_MTU) {
        raw = std::make_unique<RawClient>(relay ? relay->address() : listener.address, peers, mtu);
        REQUIRE(until([&] { return at_server.connected.size() == peers; }));
        return at_server.connected[0];
    }

    UdpListener listener;
    Transport& server;
    std::unique_ptr<UdpRelay> relay;
    std::unique_ptr<Transport> client;
    std::unique_ptr<RawClient> raw;
    Heard at_server;
    Heard at_client;
};

}  // namespace borough::test
