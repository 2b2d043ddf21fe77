// Ids, refusals and the first messages of players who join.

#include <doctest/doctest.h>

#include "server/session/players.hpp"
#include "sim/mechanics/player_events.hpp"
#include "sim/world/checkpoint.hpp"
#include "tests/server/session/rig.hpp"

namespace borough::test::joining {
namespace {

// Refuses all whose names start with an x.
void add_doorman(Registry& registry) {
    registry.on<PlayerJoining>([](World&, PlayerJoining& joining) {
        const std::string name(joining.player.name.view());
        if (name.starts_with('x')) joining.verdict = Error{name + " is not on the list"};
    });
}

// The first byte of each message, read as by a program that does nothing but update until it is playing.
Bytes heard_once_playing(Rig& rig, const sdk::Session& client) {
    Bytes heard;
    bool has_begun = false;
    rig.run(seconds(5), [&] {
        for (const sdk::Message message : has_begun ? client.messages() : std::span<const sdk::Message>())
            heard.push_back(message[0]);
        has_begun = has_begun || client.state() == sdk::State::playing;
    });
    return heard;
}

// Runs where the host's requests do: after a tick, and before the server has told anybody of it.
struct Greeter : TickObserver {
    explicit Greeter(std::function<void()> greeting) : greet(std::move(greeting)) {}
    void after_tick(const World&, const TickInputs& inputs, uint64_t) override {
        if (std::ranges::count(inputs.commands, "join", &Command::name) > 0) greet();
    }
    std::function<void()> greet;
};

}  // namespace

TEST_CASE("joins that are refused in one tick each hear their own reason, and not that the server is full") {
    Rig rig({.extend = add_doorman});
    const sdk::Session& xan = rig.add_client({.name = "xan"});
    const sdk::Session& ann = rig.add_client({.name = "ann"});
    const sdk::Session& xia = rig.add_client({.name = "xia"});
    rig.run(seconds(1));
    REQUIRE(std::ranges::any_of(rig.applied, [](const TickInputs& tick) { return tick.commands.size() == 3; }));
    CHECK(ann.state() == sdk::State::playing);
    CHECK(xan.close_message() == "xan is not on the list");
    CHECK(xia.close_message() == "xia is not on the list");
    CHECK(xan.close_reason() == sdk::CloseReason::refused);
    CHECK(xia.close_reason() == sdk::CloseReason::refused);
}

TEST_CASE("a world with all the players that it can hold says that it is full") {
    Rig rig({.settings = {.max_clients = max_players + 1}});
    for (uint32_t id = 1; id <= max_players; ++id) rig.world.table<Player>().append({.id = id + 100});
    const sdk::Session& late = rig.add_client({.name = "late"});
    rig.run(seconds(1));
    CHECK(late.close_reason() == sdk::CloseReason::server_full);
}

TEST_CASE("the next server gives out no id that a join has had, even one that was refused") {
    Rig rig({.extend = add_doorman});
    sdk::Session& ann = rig.add_client({.name = "ann"});
    rig.add_client({.name = "xan"});
    rig.run(seconds(1));
    ann.close();
    rig.run(seconds(1));
    REQUIRE(rig.world.table<Player>().size() == 0);
    Bytes saved;
    save(rig.world, saved);
    rig.world = load(rig.registry, rig.world.shared_map(), saved).or_throw();
    rig.restart_server();
    rig.add_client({.name = "bob"});
    rig.run(seconds(1));
    REQUIRE(rig.world.table<Player>().size() == 1);
    CHECK(rig.world.table<Player>().get(0).id == 3);
}

TEST_CASE("a message that is sent in the tick of the join arrives once the client is playing") {
    for (const LinkFaults& faults : {LinkFaults{}, dreadful_link}) {
        Rig rig({.faults = faults});
        Greeter greeter([&] { CHECK(rig.server->players().send(1, Bytes{7})); });
        rig.server->add_observer(greeter);
        CHECK(heard_once_playing(rig, rig.add_client()) == Bytes{7});
    }
}

TEST_CASE("a player who is kicked as it joins still gets what was sent before that") {
    Rig rig;
    Greeter greeter([&] {
        rig.server->players().send(1, Bytes{7});
        rig.server->players().kick(1, "go away");
    });
    rig.server->add_observer(greeter);
    const sdk::Session& client = rig.add_client();
    size_t heard = 0;
    rig.run(seconds(1), [&] { heard += client.messages().size(); });
    CHECK(client.close_reason() == sdk::CloseReason::kicked);
    CHECK(heard == 1);
}

TEST_CASE("messages wait in order for a player who is on its way back, up to the limit") {
    Rig rig;
    const sdk::Session& client = rig.add_client(sdk::Options{});
    rig.run(seconds(1));
    rig.restart_server();
    Bytes sent;
    for (size_t i = 0; i < 256; ++i) {
        sent.push_back(static_cast<uint8_t>(i));
        REQUIRE(rig.server->players().send(1, Bytes{sent.back()}));
    }
    CHECK_FALSE(rig.server->players().send(1, Bytes{0}));
    Bytes heard;
    rig.run(seconds(15), [&] {
        for (const sdk::Message message : client.messages()) heard.push_back(message[0]);
    });
    CHECK(client.stats().reconnects == 1);
    CHECK(heard == sent);
}

}  // namespace borough::test::joining
