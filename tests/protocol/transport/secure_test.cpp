#include <doctest/doctest.h>

#include <deque>
#include <set>

#include "protocol/secure/exchange.hpp"
#include "protocol/secure/secure_client.hpp"
#include "protocol/secure/secure_server.hpp"
#include "protocol/transport/layered.hpp"
#include "protocol/transport/memory_network.hpp"
#include "tests/protocol/transport/inbox.hpp"

namespace borough::test {
namespace {

using namespace std::chrono_literals;

// Keeps what is sent, as somebody on the path could.
class Tap final : public LayeredTransport {
public:
    using LayeredTransport::LayeredTransport;

    bool send(PeerId peer, Channel channel, ByteView bytes) override {
        sent.emplace_back(channel, Bytes(bytes.begin(), bytes.end()));
        return inner().send(peer, channel, bytes);
    }

    std::vector<std::pair<Channel, Bytes>> sent;
};

struct Caller {
    std::unique_ptr<Transport> transport;
    Tap* tap = nullptr;
    Heard heard;

    bool send(Channel channel, ByteView bytes) { return transport->send(heard.connected.at(0), channel, bytes); }
    Goodbye refusal() {
        REQUIRE(heard.disconnected.size() == 1);
        return read_goodbye(heard.on(Channel::control).at(0)).value();
    }
};

struct SecureRig {
    explicit SecureRig(const LinkFaults& faults = {}, uint32_t max_peers = 64) : network(7, faults) {
        server = secure_server(network.listen({.max_peers = max_peers}),
                               {key, "harbour", max_peers, [this] { return date(); }, {}, &counts});
    }

    UnixTime date() const { return 1'800'000'000s + std::chrono::floor<UnixTime>(now); }

    std::shared_ptr<ConnectToken> token(std::string world = "") const {
        return std::make_shared<ConnectToken>(*mint_token(key, {identity, {"a:1"}, std::move(world), 30s}, date()));
    }

    // With no token it speaks in the clear.
    Caller& call(const std::shared_ptr<ConnectToken>& with) {
        auto tap = std::make_unique<Tap>(network.connect());
        Caller& caller = callers.emplace_back();
        caller.tap = tap.get();
        caller.transport = with ? secure_client(std::move(tap), with) : std::move(tap);
        run(50ms);
        return caller;
    }

    void run(Time span, Time step = 5ms) {
        for (const Time end = now + span; now < end; now += step) {
            for (Caller& caller : callers) caller.heard.read(*caller.transport, now);
            heard.read(*server, now);
        }
    }

    ServerKey key = generate_key();
    Identity identity{TokenKind::player, "42", "Ada", {7}};
    MemoryNetwork network;
    SecureCounts counts;
    std::unique_ptr<Transport> server;
    Heard heard;
    std::deque<Caller> callers;
    Time now{};
};

}  // namespace

TEST_CASE("one account has at most 32 connections in a role, even if they all come at once") {
    SecureRig rig;
    rig.identity.kind = TokenKind::spectator;
    const std::shared_ptr<ConnectToken> token = rig.token();
    for (int i = 0; i < 40; ++i) rig.callers.emplace_back().transport = secure_client(rig.network.connect(), token);
    rig.run(1s);
    CHECK(rig.heard.connected.size() == 32);
    CHECK(rig.call(token).refusal() == Goodbye{Goodbye::Reason::full, "this account has 32 connections, its limit"});

    rig.identity.kind = TokenKind::player;
    rig.call(rig.token());
    rig.identity = {TokenKind::spectator, "another"};
    rig.call(rig.token());
    CHECK(rig.heard.connected.size() == 34);
    rig.server->drop(rig.heard.connected[0]);
    rig.run(50ms);
    rig.call(token);
    CHECK(rig.heard.connected.size() == 35);
}

TEST_CASE("replicas may share an account in any number") {
    SecureRig rig;
    rig.identity.kind = TokenKind::replica;
    const std::shared_ptr<ConnectToken> token = rig.token();
    for (int i = 0; i < 40; ++i) rig.callers.emplace_back().transport = secure_client(rig.network.connect(), token);
    rig.run(1s);
    CHECK(rig.heard.connected.size() == 40);
}

TEST_CASE("sealed messages cross a bad link: reliable ones all in order, and no datagram twice") {
    const LinkFaults faults{.loss = 0.2, .duplication = 0.3, .delay = 20ms, .jitter = 40ms};
    SecureRig rig(faults);
    Caller& caller = rig.call(rig.token());
    rig.run(3s);
    REQUIRE(rig.heard.connected.size() == 1);
    const PeerId peer = rig.heard.connected[0];
    CHECK(*rig.server->identity_of(peer) == rig.identity);

    const std::vector<Bytes> messages = numbered_messages(500);
    for (const Bytes& message : messages) {
        for (const Channel channel : {Channel::control, Channel::datagram, Channel::bulk}) {
            CHECK(caller.send(channel, message));
            CHECK(rig.server->send(peer, channel, message));
        }
    }
    rig.run(5s);
    for (Heard* heard : {&rig.heard, &caller.heard}) {
        CHECK(heard->on(Channel::control) == messages);
        CHECK(heard->on(Channel::bulk) == messages);
        const std::vector<Bytes>& got = heard->on(Channel::datagram);
        CHECK(got.size() > 350);
        CHECK(std::set(got.begin(), got.end()).size() == got.size());
    }
    CHECK(rig.counts.datagrams_opened == rig.heard.on(Channel::datagram).size());
    CHECK(rig.counts.datagrams_expected > 490);
    CHECK(rig.counts.rejected > 50);
}

TEST_CASE("a datagram grows by 18 bytes, still fits, and shows nothing of itself") {
    SecureRig rig;
    const auto token = rig.token();
    Caller& first = rig.call(token);
    Caller& second = rig.call(token);
    const Bytes plain(first.transport->max_datagram_bytes(first.heard.connected.at(0)), 0);
    CHECK(plain.size() == 1200 - 18);
    CHECK(!first.send(Channel::datagram, Bytes(plain.size() + 1)));
    CHECK(first.send(Channel::datagram, plain));
    CHECK(second.send(Channel::datagram, plain));
    const Bytes& sealed = first.tap->sent.back().second;
    CHECK(sealed.size() == 1200);
    CHECK(std::ranges::count(sealed, 0) < 30);
    // The same token and message, but each connection has keys of its own.
    CHECK(sealed != second.tap->sent.back().second);
}

TEST_CASE("all that a client sent, played again from another connection, lets nobody in") {
    SecureRig rig;
    Caller& real = rig.call(rig.token());
    real.send(Channel::control, Bytes{1});
    real.send(Channel::datagram, Bytes{2});
    Caller& copy = rig.call(nullptr);
    for (const auto& [channel, bytes] : real.tap->sent) copy.send(channel, bytes);
    rig.run(1s);
    CHECK(copy.heard.disconnected.size() == 1);
    CHECK(rig.heard.connected.size() == 1);
    CHECK(rig.heard.disconnected.empty());
    CHECK(rig.heard.on(Channel::control).size() + rig.heard.on(Channel::datagram).size() == 2);
}

TEST_CASE("a ticket without its secret is of no use") {
    SecureRig rig;
    const auto token = rig.token();
    token->secret[0] ^= 1;
    CHECK(rig.call(token).refusal().text.find("could not show") != std::string::npos);
    CHECK(rig.heard.connected.empty());
}

TEST_CASE("each kind of bad token gets its reason") {
    SecureRig rig;
    const auto refused_with = [&](Caller& caller, std::string_view words,
                                  Goodbye::Reason why = Goodbye::Reason::token) {
        rig.run(50ms);
        return caller.refusal().reason == why && caller.refusal().text.find(words) != std::string::npos;
    };
    const auto stale = rig.token();
    CHECK(refused_with(rig.call(std::make_shared<ConnectToken>(*mint_token(generate_key(), {rig.identity}))),
                       "another key"));
    CHECK(refused_with(rig.call(rig.token("uptown")), "another world"));
    Caller& plain = rig.call(nullptr);
    plain.send(Channel::control, encode(Hello{}));
    CHECK(refused_with(plain, "only clients with a connect token"));
    Caller& later = rig.call(nullptr);
    later.send(Channel::control, Bytes{'B', 'S', 'E', 'C', 2});
    CHECK(refused_with(later, "version 2", Goodbye::Reason::protocol));
    Caller& weak = rig.call(nullptr);
    Bytes knock = make_knock(*stale, new_private_key());
    std::fill_n(knock.begin() + 5, 32, 0);
    weak.send(Channel::control, knock);
    CHECK(refused_with(weak, "public key", Goodbye::Reason::misbehaviour));
    Caller& silent = rig.call(nullptr);
    rig.run(30s, 100ms);
    CHECK(refused_with(silent, "in time", Goodbye::Reason::misbehaviour));
    CHECK(refused_with(rig.call(stale), "expired"));
    CHECK(rig.heard.connected.empty());
    rig.call(rig.token("harbour"));
    CHECK(rig.heard.connected.size() == 1);
}

TEST_CASE("whoever is connected can connect again long after the first token expired, but not for ever") {
    SecureRig rig;
    const auto token = rig.token("harbour");
    Caller& caller = rig.call(token);
    rig.run(1h, 1s);
    CHECK(caller.heard.on(Channel::control).empty());
    CHECK(token->servers == std::vector<std::string>{"a:1"});
    CHECK(open_ticket(rig.key, token->ticket)->world == "harbour");
    rig.callers.clear();
    rig.run(renewal_margin - 2s, 1s);
    rig.call(token);
    REQUIRE(rig.heard.connected.size() == 2);
    CHECK(*rig.server->identity_of(rig.heard.connected[1]) == rig.identity);
    rig.callers.clear();
    rig.run(renewed_lifetime, 1s);
    CHECK(rig.call(token).refusal().reason == Goodbye::Reason::token);
}

TEST_CASE("connections that prove nothing cannot fill the server") {
    SecureRig rig({}, 8);
    rig.call(rig.token());
    for (int i = 0; i < 20; ++i) rig.call(nullptr);
    rig.call(rig.token());
    CHECK(rig.heard.connected.size() == 2);
    CHECK(rig.heard.disconnected.empty());
}

TEST_CASE("a forged datagram is skipped, and a forged reliable message ends the connection") {
    SecureRig rig;
    Caller& caller = rig.call(rig.token());
    const PeerId peer = caller.heard.connected.at(0);
    caller.tap->send(peer, Channel::datagram, Bytes(40, 0xee));
    caller.send(Channel::datagram, Bytes{1});
    rig.run(50ms);
    CHECK(rig.heard.on(Channel::datagram) == std::vector(1, Bytes{1}));
    CHECK(rig.heard.disconnected.empty());
    caller.send(Channel::bulk, Bytes{2});
    caller.tap->send(peer, Channel::bulk, Bytes(caller.tap->sent.back().second));
    rig.run(50ms);
    CHECK(rig.heard.on(Channel::bulk) == std::vector(1, Bytes{2}));
    CHECK(rig.heard.disconnected.size() == 1);
}

TEST_CASE("the replay window holds as datagram numbers pass 16 bits, and across long gaps") {
    const Secret up{1};
    const Secret down{2};
    Cipher sender(up, down);
    Cipher receiver(down, up);
    Bytes scratch;
    const auto next = [&] {
        Bytes sealed;
        sender.seal(Channel::datagram, Bytes{9}, sealed);
        return sealed;
    };
    const auto opens = [&](const Bytes& sealed) {
        return receiver.open(Channel::datagram, sealed, scratch).has_value();
    };
    const Bytes first = next();
    CHECK(!sender.open(Channel::datagram, first, scratch));
    CHECK(!receiver.open(Channel::bulk, ByteView(first).subspan(2), scratch));
    CHECK(opens(first));
    for (int round = 0; round < 3; ++round) {
        for (int lost = 0; lost < 30'000; ++lost) next();
        const Bytes too_old = next();
        const Bytes oldest = next();
        for (size_t lost = 2; lost < replay_window; ++lost) next();
        const Bytes newest = next();
        CHECK(opens(newest));
        CHECK(opens(oldest));
        for (const Bytes& again : {first, too_old, oldest, newest}) CHECK(!opens(again));
    }
}

}  // namespace borough::test
