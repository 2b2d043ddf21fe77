// The suite "slow" is run by .ci/slow/failover.

#include "tests/server/app/realm.hpp"

namespace borough::test {
namespace {

using namespace std::chrono_literals;

TEST_CASE("a standby takes over from a killed leader, with its players, its bans and every tick that they saw") {
    // A long lease, so that a starved machine does not depose the leader by itself.
    Realm realm({"--synchronous", "--lease", "6"});
    realm.start(2);
    Member& leader = realm.members.front();
    Member& standby = realm.members.back();
    CHECK(standby.get("/healthz").json()["role"] == "standby");
    CHECK(standby.post("/commands", R"({"do": "gunshot", "at": [0, 0]})").status == 503);
    CHECK(leader.post("/ban", R"({"account": "foe"})").status == 200);
    realm.play(30);
    realm.await_heirs(leader, 1);
    realm.recovery_from([&] { leader.process.signal(SIGKILL); });
    CHECK(standby.get("/bans").json()["bans"][0] == "foe");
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
