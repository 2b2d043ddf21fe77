#include <doctest/doctest.h>

#include <cmath>
#include <set>
#include <utility>

#include "protocol/messages/compact_datagrams.hpp"
#include "protocol/transport/layered.hpp"
#include "server/snapshots/interest_set.hpp"
#include "sim/mechanics/body.hpp"
#include "tests/server/session/rig.hpp"

namespace borough::test {
namespace {

std::set<EntityId> held_by(const sdk::Session& client) {
    std::set<EntityId> ids;
    for (const sdk::Entity& entity : client.latest_entities()) ids.insert(id_of(entity.id));
    return ids;
}

// Checks each client whenever it has a new snapshot.
void run_checked(Rig& rig, Time duration) {
    std::vector<Tick> checked(rig.clients.size());
    rig.run(duration, [&] {
        for (size_t i = 0; i < checked.size(); ++i) {
            if (std::exchange(checked[i], rig.clients[i]->tick()) != rig.clients[i]->tick())
                rig.require_truthful(*rig.clients[i]);
        }
    });
    for (const auto& client : rig.clients) {
        REQUIRE(client->state() == sdk::State::playing);
        REQUIRE(client->stats().snapshot_mismatches == 0);
    }
}

double kbit_over(Rig& rig, const sdk::Session& client, int whole_seconds) {
    const uint64_t before = client.stats().bytes_received;
    run_checked(rig, seconds(whole_seconds));
    return static_cast<double>(client.stats().bytes_received - before) / 125 / whole_seconds;
}

struct LossPattern {
    int in_a_row;
    int out_of;
};

// A client's link that loses snapshots by a pattern, and may hide that it takes compact ones.
class PatchyLink final : public LayeredTransport {
public:
    PatchyLink(std::unique_ptr<Transport> inner, LossPattern loss, bool is_compact)
        : LayeredTransport(std::move(inner)), loss_(loss), is_compact_(is_compact) {}

    void receive(Time now, FunctionRef<void(const TransportEvent&)> handle) override {
        inner().receive(now, [&](const TransportEvent& event) {
            if (event.channel != Channel::datagram || arrived_++ % loss_.out_of >= loss_.in_a_row) handle(event);
        });
    }
    bool send(PeerId peer, Channel channel, ByteView bytes) override {
        std::optional<Hello> hello = channel == Channel::control ? read_hello(bytes) : std::nullopt;
        if (!hello || is_compact_) return inner().send(peer, channel, bytes);
        std::erase(hello->capabilities, compact_capability);
        return inner().send(peer, channel, encode(*hello));
    }

private:
    LossPattern loss_;
    bool is_compact_;
    int arrived_ = 0;
};

struct PatchyRun {
    double kbit;
    Tick stalest = 0;  // the most that an entity was behind its snapshot
};

// The round trip is 8 ticks.
PatchyRun run_patchy(LossPattern loss, bool is_compact) {
    Rig rig({.faults = {.delay = milliseconds(110)}, .crowd = 200, .spread = 40_m});
    auto link = std::make_unique<PatchyLink>(rig.network.connect(), loss, is_compact);
    const sdk::Session& client = *rig.clients.emplace_back(std::make_unique<sdk::Session>(std::move(link)));
    rig.run(seconds(3));
    PatchyRun run{kbit_over(rig, client, 4)};
    rig.run(seconds(4), [&] {
        for (const sdk::Entity& entity : client.latest_entities())
            run.stalest = std::max(run.stalest, client.tick() - entity.tick);
    });
    return run;
}

TEST_CASE("repeats save bytes, and single losses leave nothing stale") {
    constexpr double envelope_kbit = snapshot_envelope_bytes * 30 / 125.0;
    for (const LossPattern loss : {LossPattern{0, 11}, LossPattern{1, 11}}) {
        const PatchyRun compact = run_patchy(loss, true);
        CHECK(compact.kbit < run_patchy(loss, false).kbit - envelope_kbit);
        CHECK(compact.stalest == 0);
    }
}

TEST_CASE("a change that is lost twice comes within a round trip, and a link that keeps losing runs gets no repeats") {
    for (const int in_a_row : {2, 4}) {
        const Tick stalest = run_patchy({in_a_row, 100}, true).stalest;
        CHECK(stalest > 0);
        CHECK(stalest <= 8 + 2 * in_a_row);
        CHECK(run_patchy({in_a_row, 11}, true).stalest == 0);
        CHECK(run_patchy({in_a_row, 11}, false).stalest == 0);
    }
}

TEST_CASE("a client holds all that is in range and nothing beyond the margin") {
    Rig rig({.settings = {.view_radius = 60_m}, .crowd = 400, .spread = 100_m, .churn = 0.002_x});
    sdk::Session& client = rig.add_client();
    client.set_input({.direction = 1, .pace = sdk::sprint});
    rig.run(seconds(1));
    size_t in_margin = 0;
    for (int look = 0; look < 50; ++look) {
        run_checked(rig, milliseconds(200));
        const std::map<EntityId, Truth>& truth = rig.truth_at(client.tick());
        const Point centre = truth.at(id_of(client.self()->id)).motion.position;
        const std::set<EntityId> held = held_by(client);
        for (const EntityId id : held) {
            REQUIRE(truth.contains(id));
            REQUIRE(within(centre, truth.at(id).motion.position, 63_m));
            in_margin += within(centre, truth.at(id).motion.position, 61_m) ? 0 : 1;
        }
        // Newcomers are found within a tenth of a second.
        for (const auto& [id, entity] : truth) {
            const bool was_there = rig.truth_at(client.tick() - 3).contains(id) &&
                                   rig.truth_at(client.tick() - 2).contains(id) &&
                                   rig.truth_at(client.tick() - 1).contains(id);
            if (was_there && within(centre, entity.motion.position, 59_m)) REQUIRE(held.contains(id));
        }
    }
    CHECK(in_margin > 0);
    CHECK(client.self()->prefab == "player");
    CHECK(client.entities().size() == client.latest_entities().size());
}

TEST_CASE("what clients decode is true over a dreadful link, through slot reuse and past tick 65,536") {
    for (const Tick first_tick : {65'400U, 0x7fffff80U}) {
        CAPTURE(first_tick);
        Rig rig({.seed = first_tick,
                 .faults = dreadful_link,
                 .settings = {.view_radius = 40_m},
                 .first_tick = first_tick,
                 .crowd = 250,
                 .spread = 50_m,
                 .churn = 0.01_x});
        for (const size_t datagram_bytes : {548U, 1224U})
            rig.add_client(datagram_bytes).set_input({.direction = 2, .pace = sdk::run});
        run_checked(rig, seconds(15));
        for (const auto& client : rig.clients) {
            CHECK(client->tick() > first_tick + 400);
            CHECK(client->stats().snapshots > 200);
            const std::span<const sdk::Entity> held = client->latest_entities();
            CHECK(std::any_of(held.begin(), held.end(),
                              [](const sdk::Entity& entity) { return entity.id.generation > 3; }));
        }
    }
}

TEST_CASE("an owner is told exactly when it is in view") {
    Rig rig({.faults = {.delay = milliseconds(50)}, .settings = {.view_radius = 40_m}, .crowd = 200, .spread = 50_m});
    const sdk::Session& client = rig.add_client();
    run_checked(rig, seconds(5));
    const std::set<EntityId> held_before = held_by(client);
    const Tick before = client.tick();
    run_checked(rig, milliseconds(400));
    const std::set<EntityId> held = held_by(client);
    int told = 0;
    int withheld = 0;
    for (const sdk::Entity& entity : client.latest_entities()) {
        const EntityId owner = rig.truth_at(entity.tick).at(id_of(entity.id)).appearance.link;
        if (!owner || !held_before.contains(id_of(entity.id)) ||
            owner != rig.truth_at(before).at(id_of(entity.id)).appearance.link)
            continue;
        if (held.contains(owner) != held_before.contains(owner)) continue;
        CHECK(id_of(entity.owner) == (held.contains(owner) ? owner : EntityId{}));
        ++(held.contains(owner) ? told : withheld);
    }
    CHECK(told > 5);
    CHECK(withheld > 5);
}

TEST_CASE("2,000 in view all arrive over a dreadful link") {
    Rig rig({.faults = dreadful_link,
             .settings = {.view_radius = 200_m, .kbit_per_client = 5000},
             .crowd = 2000,
             .spread = 60_m});
    const sdk::Session& client = rig.add_client();
    run_checked(rig, seconds(4));
    CHECK(client.latest_entities().size() == 2001);
    for (const sdk::Entity& entity : client.latest_entities()) REQUIRE(entity.tick + 20 > client.tick());
}

TEST_CASE("over budget, near things go first, none starves and the shortfall is counted") {
    Rig rig({.faults = {.delay = milliseconds(50)},
             .settings = {.view_radius = 300_m, .kbit_per_client = 128},
             .crowd = 1000,
             .spread = 100_m});
    const sdk::Session& client = rig.add_client();
    run_checked(rig, seconds(4));
    const double kbit = kbit_over(rig, client, 3);
    CHECK(kbit <= 128 * 1.04);
    CHECK(kbit >= 128 * 0.9);
    CHECK(rig.server->counts().deferred_records > 0);
    REQUIRE(client.latest_entities().size() == 1001);
    std::array<double, 2> age{};
    std::array<double, 2> count{};
    for (const sdk::Entity& entity : client.latest_entities()) {
        REQUIRE(client.tick() - entity.tick < 60);
        const bool is_far = std::hypot(entity.x - client.self()->x, entity.y - client.self()->y) > 40;
        age[is_far ? 1 : 0] += client.tick() - entity.tick;
        ++count[is_far ? 1 : 0];
    }
    CHECK(age[0] / count[0] < age[1] / count[1] / 2);
    rig.run(seconds(1), [&] { REQUIRE(client.self()->tick == client.tick()); });
}

TEST_CASE("over budget, another player goes before strollers that are as far away") {
    Rig rig({.settings = {.view_radius = 300_m, .kbit_per_client = 96}, .crowd = 1000, .spread = 100_m});
    const sdk::Session& client = rig.add_client();
    rig.run(milliseconds(200));
    rig.move(Rig::own(client), {});
    rig.spawn("player", {80_m, 0_m});
    rig.run(seconds(4));
    std::array<double, 2> age{};
    std::array<double, 2> count{};
    Tick looked_at = 0;
    rig.run(seconds(2), [&] {
        if (std::exchange(looked_at, client.tick()) == client.tick()) return;
        for (const sdk::Entity& entity : client.latest_entities()) {
            if (std::abs(std::hypot(entity.x, entity.y) - 80) > 3) continue;
            age[entity.kind == "player" ? 0 : 1] += client.tick() - entity.tick;
            ++count[entity.kind == "player" ? 0 : 1];
        }
    });
    CHECK(age[0] / count[0] < age[1] / count[1] / 2);
}

TEST_CASE("over budget, the car that a player is in is in every snapshot") {
    Rig rig(
        {.settings = {.view_radius = 300_m, .kbit_per_client = 64}, .crowd = 1000, .spread = 100_m, .has_city = true});
    const EntityId car = rig.park_car({}, 0_deg);
    sdk::Session& client = rig.add_player_at({0_m, 2_m});
    rig.tap(client, sdk::button::enter);
    rig.run(seconds(1));
    REQUIRE(client.vehicle() != nullptr);
    rig.run(seconds(1), [&] {
        const auto latest = client.latest_entities();
        const auto found = std::ranges::find(latest, car, [](const sdk::Entity& entity) { return id_of(entity.id); });
        REQUIRE(found != latest.end());
        REQUIRE(found->tick == client.tick());
    });
}

TEST_CASE("once a crowd that was over budget has thinned, every snapshot has all of it again") {
    Rig rig({.settings = {.view_radius = 300_m, .kbit_per_client = 128}, .crowd = 1000, .spread = 100_m});
    sdk::Session& client = rig.add_client();
    rig.run(seconds(2));
    REQUIRE(rig.server->counts().deferred_records > 0);
    client.set_view({.radius = 50});
    rig.run(seconds(2));
    const uint64_t deferred = rig.server->counts().deferred_records;
    run_checked(rig, seconds(1));
    CHECK(rig.server->counts().deferred_records == deferred);
    CHECK(client.latest_entities().size() > 50);
}

TEST_CASE("a view that was over budget only while it arrived is then in every snapshot") {
    Rig rig({.settings = {.view_radius = 300_m, .kbit_per_client = 64}});
    for (int i = 0; i < 1000; ++i) rig.spawn("obstacle", {3_m * (i % 40) - 60_m, 3_m * (i / 40) + 20_m});
    const sdk::Session& client = rig.add_client();
    rig.run(seconds(10));
    const uint64_t deferred = rig.server->counts().deferred_records;
    REQUIRE(deferred > 0);
    run_checked(rig, seconds(1));
    CHECK(rig.server->counts().deferred_records == deferred);
    CHECK(client.latest_entities().size() == 1001);
}

TEST_CASE("clients that are over budget try their whole views seldom, and in different ticks") {
    for (const Tick between_joins : {0U, 1U}) {
        Rig rig({.settings = {.view_radius = 300_m, .kbit_per_client = 64}, .crowd = 1000, .spread = 100_m});
        constexpr uint64_t clients = 16;
        for (uint64_t i = 0; i < clients; ++i) {
            rig.add_client();
            for (const Tick next = rig.world.tick() + between_joins; rig.world.tick() < next;) rig.run(milliseconds(5));
        }
        rig.run(seconds(2));
        const ServerCounts before = rig.server->counts();
        uint64_t tries = before.failed_tries;
        uint64_t most_at_once = 0;
        rig.run(seconds(2), [&] {
            const uint64_t earlier = std::exchange(tries, rig.server->counts().failed_tries);
            most_at_once = std::max(most_at_once, tries - earlier);
        });
        const uint64_t snapshots = rig.server->counts().snapshots - before.snapshots;
        CHECK(tries - before.failed_tries > snapshots / 20);
        CHECK(tries - before.failed_tries < snapshots / 8);
        CHECK(most_at_once <= clients / 4);
    }
}

TEST_CASE("a crowd that only just fits the datagrams of a snapshot is in every one, once it has arrived") {
    Rig rig({.faults = {.delay = milliseconds(120)},
             .settings = {.view_radius = 300_m, .kbit_per_client = 20'000},
             .crowd = 3000,
             .spread = 100_m});
    constexpr size_t small_datagram_bytes = 540;
    rig.add_client(small_datagram_bytes);
    rig.run(seconds(4));
    const uint64_t deferred = rig.server->counts().deferred_records;
    REQUIRE(deferred > 0);
    rig.run(seconds(1));
    CHECK(rig.server->counts().deferred_records == deferred);
}

TEST_CASE("the smallest budget still gives snapshots, only fewer") {
    Rig rig({.settings = {.kbit_per_client = 8}, .crowd = 10, .spread = 30_m});
    const sdk::Session& client = rig.add_client();
    run_checked(rig, seconds(3));
    CHECK(kbit_over(rig, client, 5) <= 8.5);
    CHECK(client.latest_entities().size() == 11);
}

TEST_CASE("in a crowd beyond the limit, a client sees the nearest") {
    Rig rig({.settings = {.view_radius = 500_m, .kbit_per_client = 20'000}, .crowd = 5500, .spread = 150_m});
    const sdk::Session& client = rig.add_client();
    rig.run(milliseconds(500));
    const std::set<EntityId> held = held_by(client);
    CHECK(held.size() >= max_view_entities);
    CHECK(held.size() < max_view_entities + 200);
    const std::map<EntityId, Truth>& truth = rig.truth_at(client.tick());
    for (const auto& [id, entity] : truth) {
        if (within(truth.at(id_of(client.self()->id)).motion.position, entity.motion.position, 100_m))
            REQUIRE(held.contains(id));
    }
}

TEST_CASE("a client recovers from an outage longer than the history") {
    Rig rig({.crowd = 100, .spread = 40_m, .churn = 0.002_x});
    const sdk::Session& client = rig.add_client();
    run_checked(rig, seconds(1));
    rig.network.set_faults({.loss = 1});
    rig.run(seconds(6));
    rig.network.set_faults({});
    run_checked(rig, seconds(1));
    for (const sdk::Entity& entity : client.latest_entities()) REQUIRE(entity.tick == rig.world.tick());
    CHECK(client.latest_entities().size() > 50);
}

TEST_CASE("each datagram fits the smallest MTU and decodes with no other") {
    Rig rig({.settings = {.kbit_per_client = 2000}, .crowd = 300, .spread = 30_m});
    const BarePeer& peer = rig.add_joined_peer(548);
    rig.run(milliseconds(300));
    REQUIRE(peer.datagrams.size() > 50);
    uint32_t sequence = 0;
    for (const Bytes& datagram : peer.datagrams) {
        // The transport would have turned down a longer one, and left a gap.
        REQUIRE(read_snapshot(datagram)->sequence == ++sequence);
        REQUIRE(ReceivedView(30, 0).accept(*read_snapshot(datagram)) == ReceivedView::Outcome::applied);
    }
}

}  // namespace
}  // namespace borough::test
