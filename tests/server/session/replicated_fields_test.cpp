// Fields and acts: what reaches a client, and what must not.

#include <doctest/doctest.h>

#include "protocol/io/log.hpp"
#include "server/session/players.hpp"
#include "tests/server/session/rig.hpp"

namespace borough::test {
namespace {

enum class Metal : uint8_t { tin, gold };
constexpr auto choices(Metal) { return names("tin", "gold"); }

struct Purse {
    int32_t coins = -3;
    Metal metal = Metal::gold;
    Text<16> motto = Text<16>::of("carpé");
    Point home = {1.5_m, -2_m};
    Angle tilt = 90_deg;
    uint64_t serial = UINT64_MAX - 1;
    EntityId pal;
    uint32_t savings = 77;
    Text<16> pin = Text<16>::of("swordfish");

    static constexpr std::string_view label = "purse";
    static constexpr auto fields() {
        using T = Purse;
        constexpr Audience all = Audience::everyone;
        return field_list(field("coins", &T::coins).seen_by(all), field("metal", &T::metal).seen_by(all),
                          field("motto", &T::motto).seen_by(all), field("home", &T::home).seen_by(all),
                          field("tilt", &T::tilt).seen_by(all), field("serial", &T::serial).seen_by(all),
                          field("pal", &T::pal).seen_by(all), field("savings", &T::savings).seen_by(Audience::owner),
                          field("pin", &T::pin));
    }
};

struct Wave {
    EntityId to;
    uint32_t number = 0;
    uint32_t thought = 5;
    Text<16> motive = Text<16>::of("swordfish");

    static constexpr std::string_view label = "wave";
    static constexpr auto fields() {
        return field_list(field("to", &Wave::to).seen_by(Audience::everyone),
                          field("number", &Wave::number).seen_by(Audience::everyone),
                          field("thought", &Wave::thought).seen_by(Audience::owner), field("motive", &Wave::motive));
    }
};

struct Plot {
    uint32_t hour = 3;

    static constexpr std::string_view label = "swordfish";
    static constexpr auto fields() { return field_list(field("hour", &Plot::hour)); }
};

// A rig with those, which emits the acts that it is handed in the next tick.
struct PurseRig : Rig {
    explicit PurseRig(RigOptions given,
                      const std::shared_ptr<std::vector<Act>>& acts = std::make_shared<std::vector<Act>>())
        : Rig(with_purses(std::move(given), acts)), next_acts(*acts) {}

    static RigOptions with_purses(RigOptions given, const std::shared_ptr<std::vector<Act>>& acts) {
        given.extend = [acts](Registry& made) {
            made.component<Purse>();
            made.act<Wave>();
            made.act<Plot>();
            made.system(Stage::react, "waves", [acts](World& of) {
                for (const Act& act : std::exchange(*acts, {})) of.emit(act);
            });
        };
        return given;
    }

    // At the origin.
    sdk::Session& add_player() {
        sdk::Session& client = add_client({.name = "Zoë"});
        run(seconds(2));
        move(own(client), {});
        run(seconds(1));
        return client;
    }

    // Each as its name, its doer's slot and its fields.
    std::vector<std::string> acts_heard(const sdk::Session& client, Time duration = seconds(1)) {
        std::vector<std::string> heard;
        run(duration, [&] {
            for (const sdk::Act& act : client.acts()) {
                std::string& line =
                    heard.emplace_back(joined(act.name, " by ", act.by ? joined(act.by.slot) : "nobody"));
                for (const sdk::Field& field : act.fields) {
                    const bool is_reference = field.numbers.size() == 2;
                    const std::string named = field.entity ? joined(field.entity.slot) : "nobody";
                    line += joined(" ", field.name, "=", is_reference ? named : field.text);
                }
            }
        });
        return heard;
    }

    std::vector<Act>& next_acts;
};

TEST_CASE("a game's fields arrive by name and in units, and the owner's only at the owner") {
    PurseRig rig({});
    const sdk::Session& client = rig.add_player();
    const EntityId other = rig.spawn("player", {5_m, 0_m});
    for (const EntityId id : {other, Rig::own(client)}) rig.world.put(id, Purse{});
    rig.run(milliseconds(300));

    const std::span<const sdk::Field> fields = drawn_by(client, other)->fields;
    REQUIRE(fields.size() == 7);
    CHECK(find(fields, "purse.coins")->number() == -3);
    CHECK(find(fields, "purse.metal")->text == "gold");
    CHECK(find(fields, "purse.motto")->text == "carpé");
    CHECK(std::ranges::equal(find(fields, "purse.home")->numbers, std::array{1.5, -2.0}));
    CHECK(find(fields, "purse.tilt")->number() == doctest::Approx(1.570796));
    CHECK(find(fields, "purse.serial")->text == "18446744073709551614");
    CHECK_FALSE(find(fields, "purse.pal")->entity);

    const std::span<const sdk::Field> own = client.self()->fields;
    CHECK(find(own, "purse.savings")->number() == 77);
    CHECK(find(own, "health.points")->number() == 100);
    CHECK(find(own, "player.name")->text == "Zoë");
    CHECK(find(own, "purse.pin") == nullptr);

    rig.world.table<Purse>().untyped().detach(other.slot);
    rig.world.table<Body>()[&Body::radius][other.slot] = 1_m;
    rig.run(milliseconds(300));
    CHECK(drawn_by(client, other)->fields.empty());
    CHECK((drawn_by(client, other)->footprint.width == 2 && drawn_by(client, other)->footprint.length == 2));
    CHECK(client.self()->footprint.width == 0.5F);
}

TEST_CASE("a field names an entity only while that is in view") {
    PurseRig rig({.settings = {.view_radius = 30_m}});
    const sdk::Session& client = rig.add_player();
    const EntityId holder = rig.spawn("player", {5_m, 0_m});
    const EntityId pal = rig.spawn("player", {90_m, 0_m});
    for (const EntityId id : {holder, Rig::own(client)}) rig.world.put(id, Purse{.pal = pal});
    const auto is_named = [&] {
        rig.run(milliseconds(300));
        const EntityId named = id_of(find(drawn_by(client, holder)->fields, "purse.pal")->entity);
        CHECK(id_of(find(client.self()->fields, "purse.pal")->entity) == named);
        return named == pal;
    };
    CHECK_FALSE(is_named());
    rig.move(pal, {20_m, 0_m});
    CHECK(is_named());
    rig.world.table<Body>()[&Body::indoors][pal.slot] = true;
    CHECK_FALSE(is_named());
}

TEST_CASE("fields that keep changing are true at their tick over a dreadful link and the smallest MTU") {
    PurseRig rig(
        {.faults = dreadful_link, .settings = {.view_radius = 40_m}, .crowd = 80, .spread = 50_m, .churn = 0.01_x});
    const sdk::Session& client = rig.add_client(548);
    Random random(1, 0, {}, "test.purses");
    std::map<Tick, std::map<EntityId, int32_t>> coins_at;
    size_t checked = 0;
    rig.run(seconds(10), [&] {
        const Columns<Purse> purses = rig.world.table<Purse>();
        if (const auto [entry, is_new] = coins_at.try_emplace(rig.world.tick()); is_new) {
            for (uint32_t row = 0; row < purses.size(); ++row)
                entry->second[rig.world.id_of(purses.slot_of(row))] = purses[&Purse::coins][row];
            for (const sdk::Entity& entity : client.latest_entities()) {
                if (entity.kind == "player") continue;
                const std::map<EntityId, int32_t>& truth = coins_at.at(entity.tick);
                const sdk::Field* coins = find(entity.fields, "purse.coins");
                REQUIRE((coins != nullptr) == truth.contains(id_of(entity.id)));
                if (coins != nullptr) REQUIRE(coins->number() == truth.at(id_of(entity.id)));
                checked += coins != nullptr ? 1 : 0;
            }
        }
        const EntityId id = rig.world.id_of(random.below(rig.world.slot_count()));
        if (id) rig.world.put(id, Purse{.coins = static_cast<int32_t>(random.next())});
        if (id && random.chance(0.2_x)) purses.untyped().detach(id.slot);
    });
    CHECK(checked > 3000);
    CHECK(client.stats().snapshot_mismatches == 0);
}

TEST_CASE("acts reach those who are near, and name nothing that is out of view") {
    PurseRig rig({.settings = {.view_radius = 30_m}});
    const sdk::Session& client = rig.add_player();
    REQUIRE(Rig::own(client).slot == 0);
    const EntityId near = rig.spawn("player", {5_m, 0_m});
    const EntityId far = rig.spawn("player", {90_m, 0_m});
    rig.next_acts = {Act::of(Wave{far, 1}, near, {5_m, 0_m}),
                     Act::of(Wave{near, 2}, far, {5_m, 0_m}),
                     Act::of(Wave{near, 3}, far, {90_m, 0_m}),
                     Act::of(Wave{near, 4}, Rig::own(client), {90_m, 0_m}),
                     Act::of(Plot{}, Rig::own(client), {}),
                     Act::of(Refused{Text<128>::of("no")}, near, {}),
                     Act::of(Refused{Text<128>::of("never")}, Rig::own(client), {})};
    CHECK(rig.acts_heard(client) ==
          std::vector<std::string>{"wave by 1 to=nobody number=1", "wave by nobody to=1 number=2",
                                   "wave by 0 to=1 number=4 thought=5", "refused by 0 reason=never"});
}

TEST_CASE("acts arrive once and in order over a dreadful link, up to the limit for a tick") {
    PurseRig rig({.faults = dreadful_link});
    const sdk::Session& client = rig.add_player();
    std::vector<std::string> heard;
    std::vector<std::string> meant;
    for (uint32_t number = 0; number < 100; ++number) {
        rig.next_acts.push_back(Act::of(Wave{{}, number}, {}, {}));
        meant.push_back(joined("wave by nobody to=nobody number=", number));
        std::ranges::move(rig.acts_heard(client, milliseconds(number < 99 ? 20 : 3000)), std::back_inserter(heard));
    }
    CHECK(heard == meant);
    rig.next_acts.assign(257, Act::of(Wave{}, {}, {}));
    CHECK(rig.acts_heard(client, seconds(3)).size() == 256);
    CHECK(rig.server->counts().dropped_acts == 1);
}

TEST_CASE("acts that need more than the whole budget leave half of it to snapshots") {
    for (const uint32_t kbit : {8U, 16U, 32U, 64U}) {
        CAPTURE(kbit);
        PurseRig rig({.settings = {.kbit_per_client = kbit}});
        const sdk::Session& client = rig.add_player();
        const auto snapshots_with = [&](size_t acts_in_a_tick) {
            const uint64_t before = client.stats().snapshots;
            rig.run(seconds(4), [&] { rig.next_acts.assign(acts_in_a_tick, Act::of(Wave{}, {}, {})); });
            return client.stats().snapshots - before;
        };
        const uint64_t in_quiet = snapshots_with(0);
        REQUIRE(in_quiet > 20);
        CHECK(snapshots_with(10) >= in_quiet * 45 / 100);
    }
}

TEST_CASE("snapshots make room for acts, and have the whole budget again a second after them") {
    PurseRig rig({.settings = {.view_radius = 300_m, .kbit_per_client = 128}, .crowd = 1000, .spread = 100_m});
    const sdk::Session& client = rig.add_player();
    const auto records_with = [&](size_t acts_in_a_tick) {
        const uint64_t before = rig.server->counts().records;
        rig.run(seconds(1), [&] { rig.next_acts.assign(acts_in_a_tick, Act::of(Wave{}, {}, {})); });
        return rig.server->counts().records - before;
    };
    rig.run(seconds(2));
    const uint64_t in_quiet = records_with(0);
    for (int second = 0; second < 5; ++second) CHECK(records_with(100) < in_quiet * 60 / 100);
    records_with(0);
    const uint64_t bytes_before = client.stats().bytes_received;
    records_with(0);
    CHECK((client.stats().bytes_received - bytes_before) / 125 > 128 * 90 / 100);
}

TEST_CASE("a client that lowers its budget after many acts has all of that a second later") {
    PurseRig rig({.settings = {.view_radius = 300_m, .kbit_per_client = 256}, .crowd = 1000, .spread = 100_m});
    sdk::Session& client = rig.add_player();
    rig.run(seconds(3), [&] { rig.next_acts.assign(100, Act::of(Wave{}, {}, {})); });
    rig.next_acts.clear();
    client.set_view({.kbit_per_second = 32});
    rig.run(milliseconds(1200));
    const uint64_t before = client.stats().bytes_received;
    rig.run(seconds(1));
    CHECK((client.stats().bytes_received - before) / 125 > 32 * 85 / 100);
}

TEST_CASE("acts that fitted in the budget take nothing from the snapshots after them") {
    const auto bytes_for_a_crowd_after = [](size_t acts_in_a_tick) {
        PurseRig rig({.settings = {.kbit_per_client = 256}});
        const sdk::Session& client = rig.add_player();
        const uint64_t at_first = client.stats().bytes_received;
        rig.run(seconds(4), [&] { rig.next_acts.assign(acts_in_a_tick, Act::of(Wave{}, {}, {})); });
        rig.next_acts.clear();
        for (int i = 0; i < 3000; ++i) rig.spawn("obstacle", {1.5_m * (i % 60) - 45_m, 1.5_m * (i / 60) + 10_m});
        const uint64_t before = client.stats().bytes_received;
        const uint64_t kbit_before = (before - at_first) / 125 / 4;
        if (acts_in_a_tick > 0) REQUIRE((kbit_before > 256 * 70 / 100 && kbit_before < 256));
        rig.run(seconds(1));
        return client.stats().bytes_received - before;
    };
    CHECK(bytes_for_a_crowd_after(25) > bytes_for_a_crowd_after(0) * 90 / 100);
}

TEST_CASE("a pile of changing things where a player stands starves neither the player nor the rest of the view") {
    PurseRig rig({.settings = {.kbit_per_client = 64}});
    std::vector<EntityId> pile;
    for (int i = 0; i < 40; ++i) {
        pile.push_back(rig.spawn("obstacle", {}));
        rig.world.table<Body>()[&Body::kind][pile.back().slot] = BodyKind::intangible;
    }
    const sdk::Session& client = rig.add_player();
    const EntityId far = rig.spawn("player", {50_m, 0_m});
    const auto change_pile = [&] {
        for (const EntityId id : pile) rig.world.put(id, Purse{.coins = static_cast<int32_t>(rig.world.tick())});
    };
    rig.run(seconds(1), change_pile);
    rig.world.put(far, Purse{.coins = 12});
    rig.run(seconds(4), [&] {
        change_pile();
        REQUIRE(client.self()->tick == client.tick());
    });
    REQUIRE(rig.world.get<Body>(Rig::own(client)).position == Point{});
    REQUIRE(drawn_by(client, far) != nullptr);
    CHECK(find(drawn_by(client, far)->fields, "purse.coins") != nullptr);
}

TEST_CASE("what is marked for the server alone is in no byte that a client gets") {
    PurseRig rig({});
    const std::unique_ptr<Transport> wire = rig.network.connect();
    std::string all;
    rig.run(seconds(1), [&] {
        for (Slot slot = 0; slot < rig.world.slot_count(); ++slot) {
            rig.world.put(rig.world.id_of(slot), Purse{});
            rig.next_acts = {Act::of(Wave{}, rig.world.id_of(slot), {}), Act::of(Plot{}, rig.world.id_of(slot), {})};
        }
        wire->receive(rig.now, [&](const TransportEvent& event) {
            all.append(event.bytes.begin(), event.bytes.end());
            if (event.kind != TransportEvent::Kind::connected) return;
            for (const Bytes& message : {encode(Hello{}), encode(JoinRequest{})})
                wire->send(event.peer, Channel::control, message);
        });
    });
    CHECK(all.find("carpé") != std::string::npos);
    CHECK(all.find("swordfish") == std::string::npos);
    CHECK(all.find("purse.pin") == std::string::npos);
}

}  // namespace
}  // namespace borough::test
