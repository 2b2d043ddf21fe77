// Two versions of a game, as real programs. The suite "slow" is run by .ci/slow/failover.

#include "tests/server/app/realm.hpp"

namespace borough::test {
namespace {

const std::string quest_town = "map = \"open\"\nprefab.barrel.extends = \"crate\"\n";

nlohmann::json verified_by(std::string_view game, const std::string& recording) {
    Started verify(game, {"replay", "verify", recording, "--json"});
    CHECK_MESSAGE(verify.status() == 0, verify.err());
    return verify.report();
}

// So many ticks, with no clients.
Started served_by(std::string_view game, int ticks, std::vector<std::string> words) {
    words.insert(words.begin(), {"serve", "--json", "--threads", "1", "--listen", "127.0.0.1:0", "--http", "off",
                                 "--ticks", std::to_string(ticks)});
    return {game, std::move(words)};
}

int spawn_on(const Operated& server, const std::string& prefab) {
    return server.post("/commands", R"({"do": "spawn", "prefab": ")" + prefab + R"(", "name": ")" + prefab + "\"}")
        .status;
}

// -1 if the player's character has no such field.
double own_field(const sdk::Client& client, std::string_view name) {
    const sdk::Field* field = client.self() != nullptr ? sdk::find(client.self()->fields, name) : nullptr;
    return field != nullptr ? field->number() : -1;
}

TEST_CASE("--resume under a new version brings its content, with the recorded scenario's or a new one's") {
    const ScratchDir folder;
    const std::string town = folder.write("town.toml", quest_town);
    REQUIRE(served_by("quest_1", 3, {town, "--record", folder / "1.replay"}).status() == 0);

    Operated second({"--resume", folder / "1.replay", "--record", folder / "2.replay"}, "quest_2");
    CHECK(spawn_on(second, "dragon") == 200);
    CHECK(spawn_on(second, "barrel") == 200);
    sdk::Client newcomer(second.udp, {.name = "Ada"});
    CHECK(eventually([&] {
        newcomer.update();
        return own_field(newcomer, "shield.charge") == 5;
    }));
    second.process.signal(SIGTERM);
    CHECK(second.process.status() == 0);
    CHECK(mentions(second.process.err(), R"(upgrade: new prefabs: "dragon")"));
    CHECK(verified_by("quest_2", folder / "2.replay")["first_tick"] == 3);

    Started unchanged = served_by("quest_2", 0, {"--resume", folder / "2.replay", town});
    CHECK(unchanged.status() == 0);
    CHECK(unchanged.report()["hash"] == second.process.report()["hash"]);
    CHECK(!mentions(unchanged.err(), "upgrade"));

    Started changed = served_by(
        "quest_2", 2,
        {"--resume", folder / "2.replay", town, "--set", "weapon.axe.damage=9", "--record", folder / "3.replay"});
    CHECK(changed.status() == 0);
    CHECK(mentions(changed.err(), R"(upgrade: changed weapons: "axe")"));
    verified_by("quest_2", folder / "3.replay");

    Started older = served_by("quest_1", 2, {"--resume", folder / "3.replay", "--record", folder / "4.replay"});
    CHECK(older.status() == 2);
    CHECK(mentions(older.err(), "this build has the older version 1"));
    CHECK(!std::filesystem::exists(folder / "4.replay"));
}

TEST_CASE("a data folder's world is upgraded at a restart, and an upgrade that fails leaves the folder as it was") {
    const ScratchDir folder;
    const std::string data = folder / "data";
    const std::string town = folder.write("town.toml", quest_town + R"(
entity = [{ prefab = "crate", name = "veto" }]
event = [{ tick = 5, do = "despawn", entity = "veto" }])");
    const auto stored_files = [&] {
        std::map<std::string, std::string> files;
        for (const auto& file : std::filesystem::recursive_directory_iterator(data)) {
            if (file.is_regular_file())
                files[file.path()] = std::to_string(std::hash<std::string>()(contents_of(file)));
        }
        return files;
    };
    const auto check_refused_by = [&](std::string_view game, std::string_view cause) {
        const auto before = stored_files();
        Started refused = served_by(game, 3, {"--data-dir", data});
        CHECK(refused.status() == 2);
        CHECK_MESSAGE(mentions(refused.err(), cause), refused.err());
        CHECK(stored_files() == before);
    };
    REQUIRE(served_by("quest_1", 3, {town, "--data-dir", data}).status() == 0);
    check_refused_by("quest_2", "there is a veto");
    check_refused_by("borough", R"(it is a world of "quest")");

    REQUIRE(served_by("quest_1", 3, {town, "--data-dir", data}).status() == 0);
    Started upgraded = served_by("quest_2", 3, {town, "--data-dir", data});
    CHECK(upgraded.status() == 0);
    CHECK(mentions(upgraded.err(), "upgraded the world at tick 6"));
    check_refused_by("quest_1", "this build has the older version 1");

    Started unchanged = served_by("quest_2", 0, {"--data-dir", data});
    CHECK(unchanged.status() == 0);
    CHECK(unchanged.report()["hash"] == upgraded.report()["hash"]);
}

TEST_CASE("--set with no scenario file does not put the built-in city in the place of a stored scenario") {
    const ScratchDir folder;
    const std::string town = folder.write("town.toml", "city.blocks = [2, 2]\nweapon.pike.damage = 4\n");
    const auto with_set = [&](const std::string& data) {
        return served_by("borough", 1,
                         {"--data-dir", folder / data, "--set", "city.blocks=[2,2]", "--set", "population.cars=1"});
    };
    REQUIRE(served_by("borough", 1, {town, "--data-dir", folder / "town"}).status() == 0);
    Started refused = with_set("town");
    CHECK(refused.status() == 2);
    CHECK_MESSAGE(mentions(refused.err(), "give its scenario file too"), refused.err());

    REQUIRE(with_set("city").status() == 0);
    CHECK(with_set("city").status() == 0);
}

TEST_CASE("a game's option wins over a newer one of Borough's, and the older ones are as they were") {
    Started newer = served_by("quest_1", 1, {"--map", "open", "--keep-days", "soon"});
    CHECK(newer.status() == 0);
    CHECK_MESSAGE(mentions(newer.err(), "the quest says soon"), newer.err());

    Started older = served_by("quest_1", 1, {"--map", "open", "--seed", "soon"});
    CHECK(older.status() == 2);
    CHECK(mentions(older.err(), "--seed must be a whole number"));
}

TEST_CASE("a world of release 0.1 takes new content, and keeps the rest of its own") {
    const ScratchDir folder;
    const std::filesystem::path stored = source_dir() / "tests/releases/0.1";
    Started upgraded = served_by("borough", 3,
                                 {"--resume", stored / "town.replay", stored / "town.toml", "--set",
                                  "weapon.pike.damage=4", "--record", folder / "next.replay"});
    CHECK(upgraded.status() == 0);
    CHECK(mentions(upgraded.err(), R"(new weapons: "pike")"));
    CHECK(!mentions(upgraded.err(), "dropped"));
    CHECK(verified_by("borough", folder / "next.replay")["first_tick"] == 300);
}

// A leader with the first version and its two clients, and a standby with the second.
struct Rollout {
    explicit Rollout(const std::string& scenario)
        : leader(realm.add({scenario}, "quest_1")), standby(add_standby(scenario)) {
        realm.reconnect_to(leader.udp + "," + standby.udp);
        REQUIRE(realm.until([&] { return leader.metric("upgrade_ready") == 1; }));
    }

    Member& add_standby(const std::string& scenario) {
        REQUIRE(realm.until([&] { return leader.leads(); }));
        return realm.add({scenario}, "quest_2");
    }

    // Ends the world, and checks that the second recording begins where the first ends.
    void check_recordings() {
        standby.process.signal(SIGTERM);
        REQUIRE(realm.until([&] { return realm.player->state() == sdk::State::closed; }));
        CHECK(leader.process.status() == 0);
        CHECK(standby.process.status() == 0);
        const nlohmann::json before = verified_by("quest_1", leader.recording);
        const nlohmann::json after = verified_by("quest_2", standby.recording);
        CHECK(after["first_tick"] == before["ticks"]);
        CHECK(after["hash"] == standby.process.report()["hash"]);
    }

    // A long lease, so that a starved machine does not depose the leader by itself.
    Realm realm{{"--synchronous", "--lease", "10"}};
    Member& leader;
    Member& standby;
};

TEST_SUITE("slow" * doctest::skip()) {
    TEST_CASE("upgrade by handover: players keep their characters, and get the new content") {
        const ScratchDir folder;
        const std::string town = folder.write("town.toml", quest_town);
        Rollout rollout(town);
        auto& [realm, leader, standby] = rollout;
        const Member& spare = realm.add({town}, "quest_2");
        CHECK(realm.until([&] { return mentions(spare.process.err(), R"(rehearsal: new weapons: "axe")"); }));
        CHECK(!mentions(spare.process.err(), "upgraded"));
        CHECK(!std::filesystem::exists(spare.recording));
        spare.process.signal(SIGTERM);
        CHECK(realm.until([&] { return leader.metric("replicas") == 1; }));
        CHECK(leader.post("/ban", R"({"account": "foe"})").status == 200);
        const double coins = own_field(*realm.player, "purse.coins");
        CHECK(coins > 0);

        const double pause = realm.recovery_from([&] { leader.process.signal(SIGTERM); });
        MESSAGE("upgrade by handover: ", pause, " s");
        CHECK(pause < 1);
        CHECK(own_field(*realm.player, "purse.coins") > coins);
        CHECK(own_field(*realm.player, "shield.charge") == 101);
        CHECK(realm.player->weapons().back() == "axe");
        CHECK(std::ranges::count(realm.player->prefabs(), "dragon", &sdk::Prefab::name) == 1);
        CHECK(spawn_on(standby, "dragon") == 200);
        CHECK(standby.get("/bans").json()["bans"] == nlohmann::json{"foe"});
        CHECK(mentions(standby.process.err(), "upgraded the world"));

        Member& older = realm.add({town}, "quest_1");
        CHECK(older.process.status() == 2);
        rollout.check_recordings();
    }

    TEST_CASE("upgrade by handover: two servers are replaced in turn, each in its own data folder") {
        const ScratchDir folder;
        const std::string town = folder.write("town.toml", quest_town);
        Realm realm;
        const auto start = [&](std::optional<Operated>& server, const std::string& data, std::string_view game) {
            server.emplace(
                std::vector<std::string>{town, "--data-dir", folder / data, "--etcd", realm.etcd_url(), "--world",
                                         "harbour", "--key-file", realm.key.path, "--lease", "10"},
                game);
        };
        std::optional<Operated> first;
        std::optional<Operated> second;
        start(first, "first", "quest_1");
        REQUIRE(realm.until([&] { return first->get("/readyz").status == 200; }));
        start(second, "second", "quest_1");
        REQUIRE(realm.until([&] { return first->metric("heirs") == 1; }));

        second->process.signal(SIGTERM);
        CHECK(second->process.status() == 0);
        start(second, "second", "quest_2");
        realm.reconnect_to(first->udp + "," + second->udp);
        REQUIRE(realm.until([&] { return first->metric("upgrade_ready") == 1 && first->metric("heirs") == 0; }));
        CHECK(!mentions(second->process.err(), "upgraded"));
        realm.recovery_from([&] { first->process.signal(SIGTERM); });
        CHECK(own_field(*realm.player, "shield.charge") == 101);

        CHECK(first->process.status() == 0);
        start(first, "first", "quest_2");
        CHECK(realm.until([&] { return second->metric("heirs") == 1; }));
        CHECK(!mentions(first->process.err(), "upgraded"));
    }

    TEST_CASE("upgrade by handover: 10,000 entities") {
        Rollout rollout(source_dir() / "tools/bench/crowd-10k.toml");
        const double pause =
            rollout.realm.recovery_from([&] { CHECK(rollout.leader.post("/handover").status == 202); });
        MESSAGE("upgrade by handover of 10,000 entities: ", pause, " s");
        CHECK(pause < 1);
        rollout.check_recordings();
    }

    TEST_CASE("upgrade by handover: if it fails, in the rehearsal or in earnest, the old leader plays on") {
        const ScratchDir folder;
        const std::string town = folder.write("town.toml", quest_town);
        Rollout rollout(town);
        auto& [realm, leader, standby] = rollout;
        CHECK(leader.post("/commands", R"({"do": "spawn", "prefab": "crate", "name": "veto"})").status == 200);
        Member& late = realm.add({town}, "quest_2");
        CHECK(realm.until([&] { return !late.process.out().empty(); }));

        const uint32_t tick = realm.player->tick();
        CHECK(leader.post("/handover").status == 202);
        CHECK(realm.until([&] { return !standby.process.out().empty(); }));
        for (Member* failed : {&late, &standby}) {
            CHECK(failed->process.status() == 2);
            CHECK(mentions(failed->process.err(), "cannot be upgraded: on_upgrade failed: there is a veto"));
            CHECK(!std::filesystem::exists(failed->recording));
        }
        const Stopwatch::time_point failed_at = Stopwatch::now();
        CHECK(realm.until([&] { return realm.player->tick() > tick + 30; }));
        MESSAGE("30 ticks after a failed upgrade: ",
                std::chrono::duration<double>(Stopwatch::now() - failed_at).count());
        CHECK(leader.leads());
        CHECK(own_field(*realm.player, "purse.coins") > 30);
    }
}

}  // namespace
}  // namespace borough::test
