// Coming back to a character, and the host's part in a session.

#include <doctest/doctest.h>

#include <thread>

#include "protocol/secure/secure_client.hpp"
#include "protocol/transport/layered.hpp"
#include "server/session/players.hpp"
#include "sim/mechanics/players.hpp"
#include "tests/server/session/rig.hpp"

namespace borough::test {
namespace {

// Its route can be cut, so that it neither hears nor is heard.
struct Returner {
    Returner(Rig& rig, const sdk::Options& options)
        : session(*rig.clients.emplace_back(std::make_unique<sdk::Session>(
              std::vector<sdk::ServerCandidate>{{"home", [this, &rig] { return dial(rig); }}}, options,
              Bytes(16, 200)))) {}

    struct Line : LayeredTransport {
        Line(std::unique_ptr<Transport> plain, const bool& cut) : LayeredTransport(std::move(plain)), is_cut(cut) {}
        void receive(Time now, FunctionRef<void(const TransportEvent&)> handle) override {
            if (!is_cut) inner().receive(now, handle);
        }
        void flush(Time now) override {
            if (!is_cut) inner().flush(now);
        }
        const bool& is_cut;
    };
    Result<std::unique_ptr<Transport>> dial(Rig& rig) const {
        return {std::make_unique<Line>(is_cut ? MemoryNetwork(1).connect() : rig.network.connect(), is_cut)};
    }

    bool is_cut = false;
    sdk::Session& session;
};

TEST_CASE("a player whose link fails comes back to the same character, and keeps its place meanwhile") {
    for (const int outage : {4, 29}) {
        CAPTURE(outage);
        Rig rig({.settings = {.max_clients = 1}, .crowd = 5, .spread = 20_m});
        std::string log;
        Returner player(rig, {.log = [&](sdk::LogLevel, std::string_view text) { log.append(text).append("\n"); }});
        rig.run(seconds(1));
        const EntityId self = Rig::own(player.session);
        player.is_cut = true;
        rig.run(seconds(outage));
        CHECK(player.session.state() == sdk::State::reconnecting);
        CHECK(player.session.entities().size() == 6);
        const sdk::Session& rival = rig.add_client();
        rig.run(milliseconds(100));
        CHECK(rival.close_reason() == sdk::CloseReason::server_full);

        player.is_cut = false;
        rig.run(seconds(4));
        REQUIRE(player.session.state() == sdk::State::playing);
        CHECK(Rig::own(player.session) == self);
        CHECK(player.session.stats().reconnects == 1);
        CHECK(log == "connected to home\nthe connection to home was lost; reconnecting\nconnected to home\n");
        player.session.set_input({.pace = sdk::run});
        rig.run(milliseconds(300));
        CHECK(rig.applied.back().players.at(0).pace == pace_run);
        rig.require_truthful(player.session);
    }
}

TEST_CASE("a spectator who reconnects to a full server takes the place of its own lost connection") {
    Rig rig;
    Returner spectator(rig, {.spectator = true});
    for (uint32_t i = 1; i < max_spectators; ++i) rig.add_client({.spectator = true});
    rig.run(seconds(1));
    spectator.is_cut = true;
    rig.run(seconds(4));
    REQUIRE(spectator.session.state() == sdk::State::reconnecting);
    spectator.is_cut = false;
    rig.run(seconds(4));
    for (const auto& client : rig.clients) CHECK(client->state() == sdk::State::playing);
    CHECK(rig.server->counts().refusals == 0);
}

TEST_CASE("a character waits 30 s for its player, and not at all for one who has left") {
    Rig rig;
    Returner lost(rig, {});
    sdk::Session& polite = rig.add_client(sdk::Options{});
    rig.run(seconds(1));
    lost.is_cut = true;
    polite.close();
    rig.run(milliseconds(200));
    CHECK(player_row(rig.world, 2) == no_row);
    // The server takes ten seconds to notice.
    rig.run(seconds(39));
    CHECK(lost.session.close_reason() == sdk::CloseReason::connection_lost);
    CHECK(rig.world.table<Player>().size() == 1);
    rig.run(seconds(2));
    CHECK(rig.world.table<Player>().size() == 0);
}

TEST_CASE("a new server that has only the world, and the key if there is one, gives each player its own character") {
    for (const std::optional<ServerKey>& key : {std::optional<ServerKey>(), std::optional(generate_key())}) {
        Rig rig({.faults = {.loss = 0.05, .delay = milliseconds(30)}, .key = key});
        for (const char* account : {"ann", "bob", "cy"}) rig.add_client({.name = "twin"}, {.account = account});
        rig.run(seconds(2));
        std::vector<EntityId> selves;
        selves.reserve(rig.clients.size());
        for (const auto& client : rig.clients) selves.push_back(Rig::own(*client));
        // The standby had not seen the last ticks.
        rig.world.table<Clock>()[&Clock::tick][0] -= 20;
        rig.restart_server();
        rig.run(seconds(6));
        CHECK(rig.world.table<Player>().size() == 3);
        for (size_t i = 0; i < selves.size(); ++i) {
            REQUIRE(rig.clients[i]->state() == sdk::State::playing);
            CHECK(Rig::own(*rig.clients[i]) == selves[i]);
            CHECK(rig.clients[i]->stats().snapshot_mismatches == 0);
        }
    }
}

TEST_CASE("the digest in the world's state does not pass for the secret") {
    Rig rig;
    const sdk::Session& owner = rig.add_client(sdk::Options{});
    rig.run(milliseconds(200));
    const Player player = rig.world.table<Player>().get(0);
    BarePeer& other = rig.add_peer();
    other.send(encode(Hello{.payload = Bytes(player.secret.view().begin(), player.secret.view().end())}));
    other.send(encode(JoinRequest{}));
    rig.run(milliseconds(200));
    CHECK(std::get<Avatar>(other.messages.at(1)).entity != player.entity);
    CHECK(owner.state() == sdk::State::playing);
}

TEST_CASE("an account's newest connection takes its character, and the older is told and stays away") {
    Rig rig({.key = generate_key()});
    const sdk::Session& older = rig.add_client({}, {.account = "ann", .name = "Ann"});
    rig.run(seconds(1));
    const EntityId self = Rig::own(older);
    const sdk::Session& newer = rig.add_client({.name = "somebody else"}, {.account = "ann"});
    rig.run(seconds(5));
    CHECK(older.close_reason() == sdk::CloseReason::replaced);
    CHECK(Rig::own(newer) == self);
    CHECK(find(newer.self()->fields, "player.name")->text == "Ann");
}

TEST_CASE("of several addresses a client takes one that will have it, and follows a server that has moved") {
    Rig full({.settings = {.max_clients = 0}});
    Rig open;
    MemoryNetwork nobody(1);
    const auto route = [](MemoryNetwork& network) {
        return sdk::ServerCandidate{"one",
                                    [&network] { return Result<std::unique_ptr<Transport>>(network.connect()); }};
    };
    sdk::Session& client = *open.clients.emplace_back(std::make_unique<sdk::Session>(
        std::vector{route(nobody), route(full.network), route(open.network)}, sdk::Options{}, Bytes(16)));
    open.run(milliseconds(500), [&] { full.run(milliseconds(5)); });
    REQUIRE(client.state() == sdk::State::playing);
    const EntityId self = Rig::own(client);

    open.server->stop(open.now, {Goodbye::Reason::moved, "moved"});
    open.run(seconds(1));
    CHECK(client.state() == sdk::State::reconnecting);
    open.restart_server();
    open.run(milliseconds(500));
    REQUIRE(client.state() == sdk::State::playing);
    CHECK(Rig::own(client) == self);
}

TEST_CASE("a server that is not there is reported in three seconds, and a game that stalls loses none of them") {
    MemoryNetwork nobody(1);
    sdk::Session client({{"nowhere", [&] { return Result<std::unique_ptr<Transport>>(nobody.connect()); }}}, {});
    client.update({});
    Time now = seconds(60);
    for (; client.state() != sdk::State::closed; now += milliseconds(10)) client.update(now);
    CHECK((now > milliseconds(62'500) && now < milliseconds(63'100)));
    CHECK(client.close_reason() == sdk::CloseReason::unreachable);
    CHECK(client.close_message().find("nowhere") != std::string::npos);
}

TEST_CASE("a bad token gives its reason") {
    Rig rig({.key = generate_key()});
    const auto reason_for = [&](const Result<ConnectToken>& token) {
        const sdk::Session& client = *rig.clients.emplace_back(std::make_unique<sdk::Session>(
            token ? secure_client(rig.network.connect(), std::make_shared<ConnectToken>(*token))
                  : rig.network.connect()));
        rig.run(milliseconds(200));
        CHECK(client.close_reason() == sdk::CloseReason::bad_token);
        return client.close_message();
    };
    const TokenRequest ann{{.account = "ann"}};
    CHECK(reason_for(Error{}).find("only clients with a connect token") != std::string::npos);
    CHECK(reason_for(mint_token(generate_key(), ann)).find("key") != std::string::npos);
    CHECK(reason_for(mint_token(*rig.options.key, ann, unix_time() - seconds(3600))).find("expired") !=
          std::string::npos);
    CHECK(reason_for(mint_token(*rig.options.key, {{TokenKind::spectator, "ann"}})).find("role") != std::string::npos);
    CHECK(sdk::Client("127.0.0.1:0", {.token = "rubbish"}).close_reason() == sdk::CloseReason::bad_token);
}

TEST_CASE("game messages go both ways, in order and within their limits, over a dreadful link") {
    Rig rig({.faults = dreadful_link});
    Players& players = rig.server->players();
    players.set_hooks({.message = [&](uint32_t player, ByteView bytes) { REQUIRE(players.send(player, bytes)); }});
    sdk::Session& client = rig.add_client();
    CHECK_FALSE(client.send(Bytes{1}));
    rig.run(seconds(3));
    CHECK_FALSE(client.send(Bytes(sdk::max_message_bytes + 1)));
    CHECK_FALSE(players.send(1, Bytes(sdk::max_message_bytes + 1)));
    CHECK_FALSE(players.send(2, Bytes(1)));

    std::vector<Bytes> sent;
    std::vector<Bytes> echoed;
    const auto listen = [&] {
        for (const sdk::Message message : client.messages()) echoed.emplace_back(message.begin(), message.end());
    };
    rig.run(seconds(4), [&] {
        const Bytes message(sent.size() == 7 ? sdk::max_message_bytes : sent.size(), static_cast<uint8_t>(sent.size()));
        if (client.send(message)) sent.push_back(message);
        listen();
    });
    rig.run(seconds(4), listen);
    CHECK(sent.size() == doctest::Approx(5 * sdk::max_messages_per_second).epsilon(0.01));
    CHECK(echoed == sent);

    players.kick(1, "too chatty");
    rig.run(seconds(3));
    CHECK((client.close_reason() == sdk::CloseReason::kicked && client.close_message() == "too chatty"));
    CHECK(rig.world.table<Player>().size() == 0);
}

TEST_CASE("the host answers a join later and from another thread, and its data becomes an input") {
    Rig rig({.key = generate_key()});
    std::map<std::string, JoinReply> asked;
    rig.server->players().set_hooks({.admit = [&](const Applicant& applicant, const JoinReply& reply) {
        CHECK(applicant.data == Bytes{9});
        asked.emplace(applicant.account, reply);
    }});
    for (const char* account : {"ann", "bob", "cy", "di"}) rig.add_client({}, {.account = account, .data = {9}});
    rig.run(seconds(5));
    REQUIRE(asked.size() == 4);
    CHECK(rig.clients[0]->state() == sdk::State::loading);
    CHECK(rig.world.table<Player>().size() == 0);
    rig.clients[3]->close();
    rig.run(milliseconds(100));

    rig.applied.clear();
    std::thread([&] {
        asked.at("ann").accept({{"coins", 12}});
        asked.at("bob").refuse("not today");
        asked.at("bob").accept();
        asked.at("di").accept();
    }).join();
    rig.run(seconds(26));
    CHECK(*rig.applied.at(0).commands.at(0).find("data.coins") == Value(12));
    CHECK(rig.clients[0]->state() == sdk::State::playing);
    CHECK(rig.clients[1]->close_message() == "not today");
    CHECK(rig.clients[2]->close_message().find("in time") != std::string::npos);
    CHECK(rig.server->counts().joins == 1);
}

}  // namespace
}  // namespace borough::test
