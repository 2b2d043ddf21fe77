// A port on 0.0.0.0. It has a key, and is dialled only at loopback addresses.

#include <deque>

#include "protocol/secure/secure_client.hpp"
#include "protocol/secure/secure_server.hpp"
#include "tests/protocol/transport/loopback.hpp"

namespace borough::test {
namespace {

struct WildcardPort {
    struct Dialler {
        std::unique_ptr<Transport> transport;
        Heard heard;
    };

    explicit WildcardPort(uint32_t max_peers) {
        UdpListener listener = listen_udp({}, {.max_peers = max_peers}).or_throw();
        port = listener.address.port;
        server = secure_server(std::move(listener.transport), {key});
    }

    Address at(uint32_t last_byte) const { return {htonl(0x7f000000 + last_byte), port}; }

    Dialler& dial(uint32_t last_byte) {
        const TokenRequest request{{.account = std::to_string(diallers.size())}};
        const auto token = std::make_shared<ConnectToken>(mint_token(key, request).or_throw());
        return diallers.emplace_back(Dialler{secure_client(connect_udp(at(last_byte)).or_throw(), token)});
    }

    void pump() {
        for (Dialler& dialler : diallers) dialler.heard.read(*dialler.transport, steady_time());
        server->wait(milliseconds(1));
        heard.read(*server, steady_time());
    }
    // The limit only ends a test that has failed.
    bool until(FunctionRef<bool()> done) {
        for (const Time limit = steady_time() + seconds(30); !done() && steady_time() < limit;) pump();
        return done();
    }
    bool admits(uint32_t last_byte) {
        const size_t before = heard.connected.size();
        const Dialler& dialler = dial(last_byte);
        return until([&] { return heard.connected.size() > before && !dialler.heard.connected.empty(); });
    }
    // On loopback a connection takes a handful of rounds, however slow the machine is.
    bool ignores(uint32_t last_byte) {
        const Dialler& dialler = dial(last_byte);
        for (int round = 0; round < 50; ++round) pump();
        return dialler.heard.connected.empty();
    }

    ServerKey key = generate_key();
    uint16_t port = 0;
    std::unique_ptr<Transport> server;
    Heard heard;
    std::deque<Dialler> diallers;
};

TEST_CASE("0.0.0.0: each client is answered from the address that it dialled") {
    WildcardPort net(8);
    for (const uint32_t last_byte : {2, 1, 3, 2}) REQUIRE(net.admits(last_byte));
    CHECK(std::ranges::is_sorted(net.heard.connected));
    for (uint8_t i = 0; i < 4; ++i) {
        WildcardPort::Dialler& dialler = net.diallers[i];
        REQUIRE(net.server->send(net.heard.connected[i], Channel::control, Bytes{i}));
        REQUIRE(dialler.transport->send(dialler.heard.connected[0], Channel::control, Bytes{i}));
        REQUIRE(net.until([&] { return !dialler.heard.on(Channel::control).empty(); }));
        CHECK(dialler.heard.on(Channel::control) == std::vector<Bytes>{Bytes{i}});
    }
    CHECK(net.until([&] { return net.heard.on(Channel::control).size() == 4; }));

    net.server->disconnect(net.heard.connected[2]);
    REQUIRE(net.until([&] { return !net.diallers[2].heard.disconnected.empty() && !net.heard.disconnected.empty(); }));
    CHECK(net.heard.disconnected == std::vector{net.heard.connected[2]});
}

TEST_CASE("0.0.0.0: the first request at an address is answered, and stray datagrams are not in its way") {
    WildcardPort net(8);
    RawClient first(net.at(2));
    RawClient second(net.at(2));
    first.send_bare(Bytes{1});
    first.send_bare(Bytes(5000, 0xff));
    RawClient third(net.at(3));
    // They are not serviced meanwhile, so they never ask again.
    for (RawClient* client : {&first, &second, &third}) {
        REQUIRE(net.until([&] {
            uint32_t condition = ENET_SOCKET_WAIT_RECEIVE;
            return enet_socket_wait(client->host->socket, &condition, 0) == 0 && condition != 0;
        }));
        client->service();
        CHECK(client->host->peers[0].state == ENET_PEER_STATE_CONNECTED);
    }
}

TEST_CASE("0.0.0.0: the limit on peers is for all addresses together, and the port is no other server's") {
    WildcardPort net(2);
    REQUIRE(net.admits(1));
    REQUIRE(net.admits(2));
    CHECK(net.ignores(3));
    for (const Address address : {Address{0, net.port}, net.at(2), net.at(9)}) {
        const Result<UdpListener> rival = listen_udp(address, {});
        REQUIRE(!rival);
        CHECK(rival.error().message.find("is in use") != std::string::npos);
    }
}

TEST_CASE("0.0.0.0: 32 addresses can have peers at once, and one that has none gives way") {
    WildcardPort net(64);
    for (uint32_t last_byte = 1; last_byte <= 32; ++last_byte) REQUIRE(net.admits(last_byte));
    CHECK(net.ignores(33));
    net.diallers.pop_back();
    const PeerId gone = net.heard.connected[5];
    net.server->drop(gone);
    REQUIRE(net.until([&] { return !net.heard.disconnected.empty(); }));
    const uint64_t sent = net.server->traffic().sent_bytes;
    CHECK(net.admits(33));
    CHECK(net.server->traffic().sent_bytes > sent);
    CHECK(net.server->address_of(gone).empty());
    CHECK(net.heard.disconnected == std::vector{gone});
}

}  // namespace
}  // namespace borough::test
