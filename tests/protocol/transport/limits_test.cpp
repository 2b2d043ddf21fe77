// The limits of docs/security.md, and those of docs/server.md on connecting.

#include "tests/support/limits.hpp"

#include "protocol/secure/token.hpp"
#include "protocol/transport/connect_limiter.hpp"
#include "tests/protocol/transport/loopback.hpp"

namespace borough::test {
namespace {

auto minting_with(void (*change)(TokenRequest&, size_t)) {
    return [change](int64_t size) {
        const ServerKey key = generate_key();
        TokenRequest request{{.account = "ann"}};
        change(request, size);
        const Result<ConnectToken> token = mint_token(key, request);
        if (token) CHECK(open_ticket(key, parse_token(token_text(*token)).or_throw().ticket));
        return error_in(token);
    };
}

std::string error_for_keys(int64_t count) {
    std::string file;
    for (int64_t i = 0; i < count; ++i) file += key_text(generate_key());
    return error_in(parse_key(file));
}

TEST_CASE("limits: keys and tokens") {
    check_limits({
        {"keys in a file", 8, error_for_keys, "more than 8"},
        {"account", 64, minting_with([](TokenRequest& r, size_t n) { r.identity.account.assign(n, 'a'); }), "64 bytes"},
        {"name", 64, minting_with([](TokenRequest& r, size_t n) { r.identity.name.assign(n, 'a'); }), "64 bytes"},
        {"world", 64, minting_with([](TokenRequest& r, size_t n) { r.world.assign(n, 'a'); }), "64 bytes"},
        {"data", 512, minting_with([](TokenRequest& r, size_t n) { r.identity.data.resize(n); }), "512 bytes"},
        {"servers", 16, minting_with([](TokenRequest& r, size_t n) { r.servers.assign(n, "a:1"); }), "16 servers"},
    });
}

// The server's time stands still at `now`. The last attempt is a real one, and the rest are only its first two bytes.
std::string error_for_attempts(Loopback& net, int64_t count, Time now) {
    RawClient others(net.listener.address);
    for (int64_t attempt = 2; attempt < count; ++attempt) {
        others.send_bare({0x0f, 0xff});
        if (attempt % 100 == 0) net.at_server.read(net.server, now);
    }
    RawClient last(net.listener.address);
    net.at_server.read(net.server, now);
    last.service();
    return last.host->connectedPeers == 1 ? "" : "no answer";
}

TEST_CASE("limits: attempts to connect") {
    const auto at_once = [](int64_t count) {
        Loopback net;
        return error_for_attempts(net, count, seconds(100));
    };
    const auto after_a_burst = [](int64_t count) {
        Loopback net;
        REQUIRE(error_for_attempts(net, 2000, seconds(100)) == "");
        return error_for_attempts(net, count, milliseconds(100'500));
    };
    const auto half_open = [](int64_t count) {
        Loopback net({.max_peers = 4});
        RawClient client(net.listener.address, 4 + count);
        net.at_server.read(net.server, seconds(100));
        client.service();
        return client.host->connectedPeers == client.host->peerCount ? "" : "no answer";
    };
    check_limits({
        {"at once", 2000, at_once, "no answer"},
        {"in the half second after that", 1000, after_a_burst, "no answer"},
        {"half-open, beside the free slots", 128, half_open, "no answer"},
    });
}

// A host whose only slot is half-open. ENet keeps its own time in the host, so that is set by hand.
struct HalfOpenSlot {
    explicit HalfOpenSlot(int64_t age_ms) {
        limiter.add(*host);
        host->peers[0].state = ENET_PEER_STATE_ACKNOWLEDGING_CONNECT;
        host->peers[0].lastSendTime = 1;
        host->serviceTime = static_cast<uint32_t>(1 + age_ms);
    }

    std::string fate() const { return host->peers[0].state == ENET_PEER_STATE_DISCONNECTED ? "dropped" : ""; }

    std::unique_ptr<ENetHost, decltype(&enet_host_destroy)> host{enet_host_create(nullptr, 1, channel_count, 0, 0),
                                                                 enet_host_destroy};
    ConnectLimiter limiter{1};
};

TEST_CASE("limits: the time of a half-open connection") {
    const auto left_alone = [](int64_t age_ms) {
        HalfOpenSlot slot(age_ms);
        slot.limiter.update(seconds(100));
        return slot.fate();
    };
    const auto wanted_by_another = [](int64_t age_ms) {
        HalfOpenSlot slot(age_ms);
        const bool admitted = slot.limiter.admits_connect(*slot.host);
        CHECK(admitted == !slot.fate().empty());
        return slot.fate();
    };
    check_limits({
        {"left alone", 5000, left_alone, "dropped"},
        {"when its slot is wanted", 499, wanted_by_another, "dropped"},
    });
}

}  // namespace
}  // namespace borough::test
