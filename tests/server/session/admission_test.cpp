#include <doctest/doctest.h>

#include "server/session/players.hpp"
#include "sim/mechanics/players.hpp"
#include "tests/server/session/rig.hpp"

namespace borough::test {
namespace {

// Takes every peer, and sends its messages back.
struct EchoRole : RoleHandler {
    explicit EchoRole(Transport& to) : transport(to) {}
    std::optional<Goodbye> admit(PeerId, const Hello& hello, Time) override {
        payload = hello.payload;
        return std::nullopt;
    }
    void receive(PeerId peer, Channel channel, ByteView bytes, Time) override { transport.send(peer, channel, bytes); }
    void disconnected(PeerId) override { ++gone; }
    void pump(Time) override {}

    Transport& transport;
    Bytes payload;
    int gone = 0;
};

Goodbye refusal_of(const Bytes& first_message) {
    Rig rig;
    EchoRole echo(*rig.transport);
    rig.server->add_role(replica_role, echo);
    BarePeer& peer = rig.add_peer();
    peer.send(first_message);
    rig.run(milliseconds(100));
    REQUIRE(peer.goodbye());
    CHECK(rig.server->connections() == 0);
    CHECK(rig.server->counts().refusals == 1);
    return *peer.goodbye();
}

TEST_CASE("a refusal says what differs") {
    using Reason = Goodbye::Reason;
    CHECK(refusal_of(encode(Hello{.newest = 901, .oldest = 900})) ==
          Goodbye{Reason::protocol,
                  "the protocol differs: the server speaks version 1 and the client versions 900 to 901"});
    CHECK(refusal_of(encode(Hello{.role = "replica", .rules = {{"strollers", 8}}})) ==
          Goodbye{Reason::rules,
                  "the rules \"strollers\" differ: the server has version 7 and this build has version 8"});
    CHECK(refusal_of(encode(Hello{.role = "replica", .rules = {{"strollers", 7}, {"chess", 1}}})) ==
          Goodbye{Reason::rules, "the rules \"chess\" differ: the server has none and this build has version 1"});
    CHECK(refusal_of(encode(Hello{.role = "mayor"})) == Goodbye{Reason::role, "this server has no role \"mayor\""});
    CHECK(refusal_of(encode(Hello{.name = std::string(65, 'a')})).text.find("64 bytes") != std::string::npos);
    CHECK(refusal_of(encode(Hello{.name = "\xff"})).text.find("UTF-8") != std::string::npos);
    CHECK(refusal_of(Bytes(40, 1)).reason == Reason::protocol);
}

TEST_CASE("a later client with other rules and more capabilities is welcomed under this protocol") {
    Rig rig;
    BarePeer& peer = rig.add_peer();
    peer.send(encode(Hello{.newest = 900, .rules = {{"strollers", 99}}, .capabilities = {"teleport"}}));
    rig.run(milliseconds(50));
    const auto& welcome = std::get<Welcome>(peer.messages.at(0));
    CHECK(welcome.protocol == newest_protocol);
    CHECK(welcome.capabilities.empty());
    CHECK(welcome.prefabs.back() == PrefabSpec{"stroller", "dog", false, 0.25_m, 1_m});
    CHECK(welcome.activities.back() == "sniff");
}

TEST_CASE("a role's handler gets its peer's payload, messages and end") {
    Rig rig;
    EchoRole echo(*rig.transport);
    rig.server->add_role(replica_role, echo);
    BarePeer& peer = rig.add_peer();
    peer.send(encode(Hello{.role = "replica", .rules = rig.registry.rules(), .payload = {4, 2}}));
    peer.send({1, 2, 3}, Channel::bulk);
    rig.run(milliseconds(50));
    CHECK(echo.payload == Bytes{4, 2});
    CHECK(peer.chunks == std::vector<Bytes>{Bytes{1, 2, 3}});
    peer.transport->disconnect(peer.id);
    rig.run(milliseconds(50));
    CHECK(echo.gone == 1);
}

TEST_CASE("a full server says so, and has room again when a player leaves") {
    Rig rig({.settings = {.max_clients = 2}});
    sdk::Session& first = rig.add_client();
    rig.add_client();
    const sdk::Session& third = rig.add_client();
    rig.run(milliseconds(200));
    CHECK(third.close_reason() == sdk::CloseReason::server_full);
    CHECK(third.close_message() == "the server is full: its limit is 2 players");
    const EntityId left = id_of(first.self()->id);
    first.close();
    rig.run(milliseconds(100));
    CHECK_FALSE(rig.world.alive(left));
    const sdk::Session& fourth = rig.add_client();
    rig.run(milliseconds(200));
    CHECK(fourth.state() == sdk::State::playing);
    CHECK(rig.server->counts().players == 2);
}

TEST_CASE("a server that stops tells its clients, and those that come later") {
    Rig rig({.faults = dreadful_link});
    const sdk::Session& playing = rig.add_client();
    rig.run(seconds(2));
    rig.server->stop(rig.now);
    const sdk::Session& late = rig.add_client();
    rig.run(seconds(2));
    CHECK(playing.close_reason() == sdk::CloseReason::server_shutdown);
    CHECK(late.close_reason() == sdk::CloseReason::server_shutdown);
    CHECK(playing.entities().empty());
    CHECK(rig.server->connections() == 0);
}

TEST_CASE("a client tells a server that is not there from one that went silent") {
    Rig rig;
    const sdk::Session& lost = rig.add_client();
    rig.run(seconds(1));
    rig.server_runs = false;
    const std::unique_ptr<Transport> no_room = rig.network.listen({.max_peers = 0});
    const sdk::Session& unanswered = rig.add_client();
    rig.run(seconds(11));
    CHECK(lost.close_reason() == sdk::CloseReason::connection_lost);
    CHECK(unanswered.close_reason() == sdk::CloseReason::unreachable);
}

TEST_CASE("a client gives up on a listener that never welcomes it") {
    Rig rig;
    const std::unique_ptr<Transport> mute = rig.network.listen({});
    const sdk::Session& client = rig.add_client();
    rig.run(seconds(21), [&] { mute->receive(rig.now, [](const TransportEvent&) {}); });
    CHECK(client.close_reason() == sdk::CloseReason::failed);
}

TEST_CASE("a new server on the same world removes the players who have no way to return") {
    Rig rig;
    const sdk::Session& earlier = rig.add_client();
    rig.run(milliseconds(200));
    const EntityId orphan = id_of(earlier.self()->id);
    rig.restart_server();
    const sdk::Session& later = rig.add_client();
    rig.run(milliseconds(200));
    CHECK_FALSE(rig.world.alive(orphan));
    CHECK(later.state() == sdk::State::playing);
    CHECK(rig.world.table<Player>().size() == 1);
}

TEST_CASE("garbage, floods, silence and a stalled client do not disturb a player") {
    Rig rig({.crowd = 20, .spread = 500_m});
    sdk::Session& player = rig.add_client();
    player.set_input({.pace = sdk::walk});
    rig.add_client();
    const BarePeer& silent = rig.add_peer();
    const BarePeer& babbler = rig.add_joined_peer();
    const BarePeer& damaged = rig.add_joined_peer();
    const BarePeer& flooder = rig.add_joined_peer();
    const std::unique_ptr<sdk::Session> stalled = std::move(rig.clients.back());
    rig.clients.pop_back();
    REQUIRE(rig.server->counts().players == 5);

    damaged.send(Bytes(30, 0xee));
    for (uint32_t i = 0; i <= max_messages_per_second * message_burst.count(); ++i) flooder.send(encode(MapRequest{}));
    Random random(1, 0, {}, "test.babble");
    const uint64_t snapshots = player.stats().snapshots;
    rig.run(seconds(11), [&] {
        const uint32_t near = rig.world.tick() + random.below(300) - 150;
        const Acks acks{random.chance(0.5_x) ? near : random.next(), uint64_t{random.next()} << 32 | random.next()};
        Bytes bytes = encode(
            InputsDatagram{near, std::vector<InputFrame>(random.below(20), {random.next(), random.next()}), acks});
        if (random.chance(0.5_x)) bytes[random.below(bytes.size())] = static_cast<uint8_t>(random.next());
        babbler.send(bytes, Channel::datagram);
    });
    CHECK(silent.goodbye().value().text == "no Hello arrived in time");
    CHECK(damaged.goodbye().value().reason == Goodbye::Reason::misbehaviour);
    CHECK(flooder.goodbye().value().reason == Goodbye::Reason::misbehaviour);
    CHECK(flooder.chunks.size() <= 1);
    CHECK(rig.server->counts().players == 2);
    CHECK(rig.server->counts().bad_messages > 100);
    CHECK(player.stats().snapshots - snapshots >= 11 * 30);
    CHECK(player.stats().corrections == 0);
}

TEST_CASE("sending more inputs moves nobody faster") {
    Rig rig({.spread = 1000_m});
    const BarePeer& hasty = rig.add_joined_peer();
    const EntityId own = rig.world.table<Player>()[&Player::entity][0];
    const Point start = rig.world.get<Body>(own).position;
    rig.run(seconds(2), [&] {
        for (const uint32_t ahead : {8U, 60U}) {
            hasty.send(encode(InputsDatagram{rig.world.tick() + ahead, std::vector<InputFrame>(8, {.pace = 255})}),
                       Channel::datagram);
        }
    });
    const Metres covered = distance(start, rig.world.get<Body>(own).position);
    CHECK(covered > 12_m);
    CHECK(covered <= 13_m);
}

}  // namespace
}  // namespace borough::test
