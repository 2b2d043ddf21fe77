// A session of protocol version 1, as its first release spoke it. Neither the file nor what is expected of it may ever
// change. Each side also says one thing from a schema with more in it, which the other must ignore.

#include <doctest/doctest.h>

#include <cmath>
#include <fstream>
#include <utility>

#include "protocol/io/log.hpp"
#include "server/session/players.hpp"
#include "sim/mechanics/body.hpp"
#include "tests/server/session/rig.hpp"
#include "tests/support/paths.hpp"

namespace borough::test {
namespace {

struct StoredMessage {
    Channel channel;
    Bytes bytes;
};

std::vector<StoredMessage> stored_from(std::string_view sender) {
    std::ifstream file(source_dir() / "tests/server/session/protocol-1.txt");
    std::vector<StoredMessage> all;
    std::string from;
    std::string hex;
    for (int channel = 0; file >> from >> channel >> hex;) {
        if (from != sender) continue;
        Bytes& bytes = all.emplace_back(StoredMessage{static_cast<Channel>(channel)}).bytes;
        for (size_t i = 0; i < hex.size(); i += 2)
            bytes.push_back(static_cast<uint8_t>(std::stoi(hex.substr(i, 2), nullptr, 16)));
    }
    REQUIRE(all.size() > 20);
    return all;
}

TEST_CASE("the SDK understands a server of protocol version 1") {
    MemoryNetwork network(1);
    const std::unique_ptr<Transport> server = network.listen({});
    sdk::Session client(network.connect());
    Time now{};
    PeerId peer = 0;
    std::vector<std::string> heard;
    const std::vector<StoredMessage> stored = stored_from("server");
    const auto deliver = [&](const StoredMessage& message) {
        server->receive(now += milliseconds(30), [&](const TransportEvent& event) { peer = event.peer; });
        server->send(peer, message.channel, message.bytes);
        server->flush(now);
        client.update(now);
        for (const sdk::Act& act : client.acts())
            heard.push_back(joined(act.name, " ", act.tick, " ", act.by.slot, " ", act.fields[0].text));
        for (const sdk::Message bytes : client.messages()) heard.push_back(joined(int{bytes[0]}, int{bytes[1]}));
    };
    for (const StoredMessage& message : std::span(stored).first(stored.size() - 1)) deliver(message);
    CHECK(client.tick_rate() == 30);
    CHECK(client.stats().snapshot_mismatches == 0);
    CHECK(client.stats().snapshots == 70);
    CHECK(client.tick() == 65'582);
    std::ranges::sort(heard);
    CHECK(heard == std::vector<std::string>{"42", "attack 65536 14 ranged", "shot 65536 14 pistol"});

    const std::span<const sdk::Entity> held = client.latest_entities();
    REQUIRE(held.size() == 12);
    const sdk::Entity& heeling = held[4];
    CHECK((heeling.prefab == "stroller" && heeling.kind == "dog" && heeling.activity == "heel" && !heeling.on_lead));
    CHECK(std::hypot(heeling.x + 6.4375F, heeling.y + 8.3729F) < 1e-4F);
    CHECK((heeling.vx == 0.46875F && heeling.vy == -1.34375F));
    CHECK(std::abs(heeling.facing + 1.669F) < 1e-4F);
    CHECK((heeling.footprint.width == 1 && held[0].footprint.width == 0.5F));
    CHECK((held[9].id == sdk::Id{2, 1} && held[9].level == -1 && held[9].owner == sdk::Id{5, 1} && held[10].on_lead));
    CHECK(find(client.self()->fields, "player.name")->text == "Zoë");
    CHECK(find(client.self()->fields, "health.points")->number() == 100);
    deliver(stored.back());
    CHECK(client.close_reason() == sdk::CloseReason::server_shutdown);
}

TEST_CASE("the server serves a client of protocol version 1") {
    Rig rig({.first_tick = 65'500});
    Bytes said;
    rig.server->players().set_hooks({.message = [&](uint32_t, ByteView bytes) {
        said = {bytes.begin(), bytes.end()};
    }});
    BarePeer& peer = rig.add_peer();
    for (const StoredMessage& message : stored_from("client")) {
        // Its acknowledgements are of another run, so what comes back is not decoded.
        peer.send(message.bytes, message.channel);
        rig.run(milliseconds(30));
    }
    REQUIRE_FALSE(peer.disconnected);
    CHECK(std::get<Welcome>(peer.messages.at(0)).protocol == 1);
    CHECK_FALSE(peer.chunks.empty());
    CHECK(read_snapshot(peer.datagrams.at(0)));
    CHECK(rig.server->counts().bad_messages == 0);
    const Body body = rig.world.get<Body>(std::get<Avatar>(peer.messages.at(1)).entity);
    CHECK(body.velocity == Velocity{0_mps, 5_mps});
    CHECK(body.facing == 180_deg);
    CHECK(said == Bytes{7});
    const PlayerInput last = rig.applied.back().players.at(0);
    CHECK((last.weapon == 2 && last.aim_distance == 20 && last.throttle == -127 && last.steering == 127));
}

}  // namespace
}  // namespace borough::test
