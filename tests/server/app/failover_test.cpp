// The suite "slow" is run by .ci/slow/failover.

#include "tests/server/app/realm.hpp"

namespace borough::test {
namespace {

using namespace std::chrono_literals;

TEST_CASE(
    "a standby takes over from a killed leader, with its players, all that it acknowledged and every tick that they "
    "saw") {
    // A long lease, so that a starved machine does not depose the leader by itself.
    Realm realm({"--synchronous", "--lease", "6"});
    const ScratchDir folder;
    realm.start(1);
    Member& leader = realm.members.front();
    Member& standby = realm.add({"--ban-file", folder.write("bans", "local\nforgiven\n")});
    realm.reconnect_to(leader.udp + "," + standby.udp);
    realm.await_heirs(leader, 1);
    CHECK(standby.get("/healthz").json()["role"] == "standby");
    CHECK(standby.post("/commands", R"({"do": "gunshot", "at": [0, 0]})").status == 503);
    CHECK(leader.post("/ban", R"({"account": "forgiven"})").status == 200);
    CHECK(leader.post("/unban", R"({"account": "forgiven"})").status == 200);
    CHECK(leader.post("/commands", R"({"do": "flag", "name": "a", "tick": 1000000})").status == 202);
    realm.play(30);
    realm.await_heirs(leader, 1);

    realm.recovery_from([&] {
        CHECK(leader.post("/commands", R"({"do": "spawn", "prefab": "dog", "name": "rex"})").status == 200);
        CHECK(leader.post("/ban", R"({"account": "foe"})").status == 200);
        leader.process.signal(SIGKILL);
    });
    CHECK(standby.get("/bans").json()["bans"] == nlohmann::json{"foe", "local"});
    CHECK(contents_of(folder / "bans") == "foe\nlocal\n");
    CHECK(standby.get("/commands").json()["scheduled"].at(0)["tick"] == 1'000'000);
    CHECK(standby.metric(R"(entities{kind="dog"})") == 1);
    realm.check_history(standby);
}

TEST_SUITE("slow" * doctest::skip()) {
    TEST_CASE("play resumes within 5 s of kill -9, twice running") {
        Realm realm;
        realm.start(3);
        for (int heirs = 2; heirs > 0; --heirs) {
            Member& leader = realm.leader_but();
            realm.await_heirs(leader, heirs);
            realm.play(30);
            const double seconds = realm.recovery_from([&] { leader.process.signal(SIGKILL); });
            MESSAGE("kill -9: ", seconds, " s");
            CHECK(seconds < 5);
        }
        realm.check_history(realm.leader_but());
    }

    TEST_CASE("a planned handover takes under half a second and loses nothing, even if it is not synchronous") {
        Realm realm(std::vector<std::string>{});
        realm.start(2);
        Member& first = realm.members.front();
        Member& second = realm.members.back();
        const double there = realm.recovery_from([&] { CHECK(first.post("/handover").status == 202); });
        realm.await_heirs(second, 1);
        const double back = realm.recovery_from([&] { second.process.signal(SIGTERM); });
        CHECK(second.process.status() == 0);
        MESSAGE("handovers: ", there, " s and ", back, " s");
        CHECK(std::max(there, back) < 0.5);
        realm.check_history(first);
        CHECK(Realm::hashes_in(first.recording).rbegin()->first == first.process.report()["ticks"]);
    }

    TEST_CASE("a frozen leader that wakes after the takeover serves nobody, and stands by") {
        Realm realm;
        realm.start(2);
        Member& frozen = realm.members.front();
        Member& heir = realm.members.back();
        sdk::Client loyal(frozen.udp,
                          {.token = realm.key.token({"--spectator", "Cy"}), .spectator = true, .timeout_seconds = 60});
        const auto with_loyal = [&](const std::function<bool()>& done) {
            return realm.until([&] {
                loyal.update();
                return done();
            });
        };
        REQUIRE(with_loyal([&] { return loyal.state() == sdk::State::playing; }));
        realm.play(30);
        realm.recovery_from([&] { frozen.process.signal(SIGSTOP); });
        frozen.process.signal(SIGCONT);
        CHECK(with_loyal([&] { return heir.metric("heirs") == 1; }));
        CHECK(!frozen.leads());
        realm.check_history(heir);
        const Tick takeover = heir.process.report()["terms"][0]["from_tick"];
        CHECK(loyal.tick() <= takeover);
        CHECK(frozen.process.status() == 0);
        CHECK(frozen.process.report()["terms"].size() == 1);
    }

    TEST_CASE("snapshots wait for a synchronous standby, ticks do not, and one that hangs or dies is struck off") {
        Realm realm;
        realm.start(2);
        Member& leader = realm.members.front();
        Member& standby = realm.members.back();
        standby.process.signal(SIGSTOP);
        const auto lead = [&] { return leader.metric("tick") - realm.spectator->tick(); };
        CHECK(realm.until([&] { return lead() >= 10 || leader.metric("heirs") == 0; }));
        CHECK(leader.metric("heirs") == 1);
        realm.await_heirs(leader, 0);
        realm.play(10);
        standby.process.signal(SIGCONT);
        realm.await_heirs(leader, 1);
        standby.process.signal(SIGKILL);
        realm.await_heirs(leader, 0);
        CHECK(leader.metric("heirs_struck_off_total") == 2);
        CHECK(mentions(leader.process.err(), "is struck off"));
        CHECK(realm.player->stats().reconnects == 0);
        realm.check_history(leader);
    }

    TEST_CASE("with etcd stopped nobody leads, and play goes on when it is back") {
        Realm realm;
        realm.start(2);
        realm.play(30);
        realm.recovery_from([&] {
            realm.etcd.reset();
            CHECK(realm.until([&] { return std::ranges::none_of(realm.members, &Member::leads); }));
            const Stopwatch::time_point until = Stopwatch::now() + 3s;
            realm.until([&] { return Stopwatch::now() > until; });
            CHECK(std::ranges::none_of(realm.members, &Member::leads));
            realm.start_etcd();
        });
        realm.check_history(realm.leader_but());
    }

    TEST_CASE("when etcd comes back empty, those who hold the world lead it again") {
        Realm realm;
        realm.start(2);
        CHECK(realm.members.front().post("/ban", R"({"account": "foe"})").status == 200);
        realm.recovery_from([&] { realm.empty_etcd(); });
        Member& leader = realm.leader_but();
        realm.await_heirs(leader, 1);
        CHECK(leader.get("/bans").json()["bans"] == nlohmann::json{"foe"});
        realm.check_history(leader);
    }

    TEST_CASE("of two servers that resume their own recordings, the newer leads although it starts last") {
        Realm realm;
        realm.start(2);
        Member& leader = realm.members.front();
        Member& standby = realm.members.back();
        standby.process.signal(SIGTERM);
        realm.await_heirs(leader, 0);
        realm.play(120);
        leader.process.signal(SIGKILL);

        Member& older = realm.add({"--resume", standby.recording});
        CHECK(realm.until([&] { return mentions(older.process.err(), "sure to be the newest"); }));
        CHECK(!older.leads());
        Member& newer = realm.add({"--resume", leader.recording});
        CHECK(&realm.leader_but() == &newer);
        realm.await_heirs(newer, 1);
    }

    TEST_CASE("an etcd with authentication is used with a login, and the password is never logged") {
        Realm realm;
        REQUIRE(realm.ask_etcd("auth/user/add", R"({"name": "root", "password": "hush@1"})").status == 200);
        REQUIRE(realm.ask_etcd("auth/role/add", R"({"name": "root"})").status == 200);
        REQUIRE(realm.ask_etcd("auth/user/grant", R"({"user": "root", "role": "root"})").status == 200);
        REQUIRE(realm.ask_etcd("auth/enable", "{}").status == 200);
        const ScratchDir folder;
        Member& stranger = realm.add();
        CHECK(realm.until([&] { return mentions(stranger.process.err(), "--etcd-user"); }));
        Member& leader =
            realm.add({"--etcd-user", "root", "--etcd-password-file", folder.write("secret", "hush@1\r\n")});
        CHECK(&realm.leader_but() == &leader);
        Member& standby = realm.add({"--etcd", "root:hush%401@" + realm.etcd_url().substr(7)});
        realm.await_heirs(leader, 1);

        // A restart voids every token.
        realm.etcd.reset();
        realm.start_etcd();
        leader.process.signal(SIGKILL);
        CHECK(&realm.leader_but(&leader) == &standby);
        for (const Member& member : realm.members) CHECK(!mentions(member.process.err(), "hush"));
    }

    TEST_CASE("a world of 100,000 entities is handed over, and taken over") {
        const ScratchDir folder;
        const std::string map = folder / "city.map";
        const std::string crowd = source_dir() / "tools/bench/crowd-100k.toml";
        REQUIRE(Started("borough", {"map", "bake", crowd, "-o", map}).status() == 0);
        // Two worlds of this size share the machine's cores.
        Realm realm({"--synchronous", "--set", "tick_rate=10", "--map", map, crowd});
        realm.start(2);
        Member& first = realm.members.front();
        Member& second = realm.members.back();
        CHECK(first.metric(R"(entities{kind="pedestrian"})") > 50'000);
        const double handover = realm.recovery_from([&] { CHECK(first.post("/handover").status == 202); });
        realm.await_heirs(second, 1);
        const double takeover = realm.recovery_from([&] { second.process.signal(SIGKILL); });
        MESSAGE("100,000 entities: a handover in ", handover, " s, and kill -9 in ", takeover, " s");
        realm.check_history(first);
    }

    TEST_CASE("a diverged standby never takes over, nor does a newcomer until it is told to") {
        Realm realm;
        Member& leader = realm.add();
        REQUIRE(realm.until([&] { return leader.leads(); }));
        const std::string tick = std::to_string(static_cast<int>(leader.metric("tick")) + 120);
        CHECK(leader.post("/commands", R"({"do": "spawn", "prefab": "dog", "name": "rex"})").status == 200);
        Member& diverged = realm.add({"--perturb", tick + ":rex:health.points"});
        realm.await_heirs(leader, 1);
        CHECK(diverged.process.status() == 1);
        CHECK(diverged.process.report()["terms"].empty());
        realm.await_heirs(leader, 0);

        leader.process.signal(SIGKILL);
        Member& newcomer = realm.add();
        CHECK(realm.until([&] { return mentions(newcomer.process.err(), "--start-over"); }));
        CHECK(!newcomer.leads());
        Member& founder = realm.add({"--start-over"});
        CHECK(&realm.leader_but() == &founder);
        realm.await_heirs(founder, 1);
    }

    TEST_CASE("a leader that is told to stop waits for a standby that is not yet an heir") {
        Realm realm;
        realm.start(2);
        Member& leader = realm.members.front();
        Member& standby = realm.members.back();
        standby.process.signal(SIGSTOP);
        realm.await_heirs(leader, 0);
        realm.recovery_from([&] {
            leader.process.signal(SIGTERM);
            standby.process.signal(SIGCONT);
        });
        CHECK(leader.process.status() == 0);
        realm.check_history(standby);
    }

    TEST_CASE("when a leader's world ends, its standby ends too") {
        Realm realm;
        Member& leader = realm.add({"--ticks", "120"});
        REQUIRE(realm.until([&] { return leader.leads(); }));
        Member& standby = realm.add();
        CHECK(leader.process.status() == 0);
        CHECK(standby.process.status() == 0);
        CHECK(standby.process.report()["hash"] == leader.process.report()["hash"]);
    }
}

}  // namespace
}  // namespace borough::test
