// A session of protocol version 1, as its first release spoke it. Neither the file nor what is expected of it may ever
// change. Each side also says one thing from a schema with more in it, which the other must ignore.

#include <doctest/doctest.h>

#include <cmath>
#include <fstream>
#include <utility>

#include "sim/mechanics/body.hpp"
#include "tests/server/host/rig.hpp"
#include "tests/support/paths.hpp"

namespace borough::test {
namespace {

struct StoredMessage {
    Channel channel;
    Bytes bytes;
};

std::vector<StoredMessage> stored_from(std::string_view sender) {
    std::ifstream file(source_dir() / "tests/server/host/protocol-1.txt");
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
    std::vector<sdk::Entity> held;
    for (const StoredMessage& message : stored_from("server")) {
        held.assign(client.latest_entities().begin(), client.latest_entities().end());
        server->receive(now += milliseconds(30), [&](const TransportEvent& event) { peer = event.peer; });
        server->send(peer, message.channel, message.bytes);
        server->flush(now);
        client.update(now);
    }
    CHECK(client.close_reason() == sdk::CloseReason::server_shutdown);
    CHECK(client.tick_rate() == 30);
    CHECK(client.stats().snapshot_mismatches == 0);
    CHECK(client.stats().snapshots == 62);
    CHECK(client.tick() == 65'580);
    REQUIRE(held.size() == 15);
    const sdk::Entity& below = held[0];
    CHECK((below.id == sdk::Id{2, 1} && below.level == -1 && below.on_lead && below.owner == sdk::Id{13, 2}));
    const sdk::Entity& heeling = held[6];
    CHECK((heeling.prefab == "stroller" && heeling.kind == "dog" && heeling.activity == "heel" && !heeling.on_lead));
    CHECK(std::hypot(heeling.x - 9.6761F, heeling.y + 5.9534F) < 1e-4F);
    CHECK((heeling.vx == 0.875F && heeling.vy == -2.8125F));
    CHECK(std::abs(heeling.facing + 1.2763F) < 1e-4F);
    CHECK(held[13].z == 0.25F);
}

TEST_CASE("the server serves a client of protocol version 1") {
    Rig rig({.first_tick = 65'500});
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
}

}  // namespace
}  // namespace borough::test
