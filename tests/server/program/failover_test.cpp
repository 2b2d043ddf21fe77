// Real servers and a real etcd on loopback. The suite "slow" is run by .ci/slow/failover.

#include <list>
#include <set>

#include "protocol/recording/recording.hpp"
#include "tests/server/program/operated.hpp"

namespace borough::test {
namespace {

using namespace std::chrono_literals;
using Stopwatch = std::chrono::steady_clock;

struct Member : Operated {
    Member(std::vector<std::string> words, std::string its_recording)
        : Operated(std::move(words)), recording(std::move(its_recording)) {}

    bool leads() const { return get("/readyz").status == 200; }

    std::string recording;
};

class Realm {
public:
    explicit Realm(std::vector<std::string> flags = {"--synchronous"}) : flags_(std::move(flags)) { start_etcd(); }

    void start_etcd() {
        const std::string peers = "http://127.0.0.1:" + std::to_string(peer_port_);
        etcd.emplace("etcd", std::vector<std::string>{"--data-dir", folder_ / "etcd", "--listen-client-urls", url_,
                                                      "--advertise-client-urls", url_, "--listen-peer-urls", peers,
                                                      "--initial-advertise-peer-urls", peers, "--initial-cluster",
                                                      "default=" + peers});
        REQUIRE(until([&] { return ask_loopback(etcd_port_, "/health").status == 200; }));
    }

    Member& add(std::vector<std::string> words = {}) {
        const std::string recording = folder_ / ("node" + std::to_string(members.size()) + ".replay");
        words.insert(words.end(),
                     {"--etcd", url_, "--world", "harbour", "--key-file", key.path, "--record", recording});
        words.insert(words.end(), {"--evidence", folder_ / "evidence"});
        words.insert(words.end(), flags_.begin(), flags_.end());
        return members.emplace_back(words, recording);
    }

    // The first leads, the others are its heirs, and a player and a spectator are in.
    void start(int count) {
        Member& first = add();
        REQUIRE(until([&] { return first.leads(); }));
        std::string addresses = first.udp;
        for (int i = 1; i < count; ++i) addresses += "," + add().udp;
        player.emplace(addresses, sdk::Options{.token = key.token({"--player", "Ada"})});
        spectator.emplace(addresses, sdk::Options{.token = key.token({"--spectator", "Bo"}), .spectator = true});
        REQUIRE(until([&] { return player->self() != nullptr && !seen_.empty(); }));
        character_ = player->self()->id;
        await_heirs(first, count - 1);
    }

    void await_heirs(const Member& leader, int count) {
        REQUIRE(until([&] { return leader.metric("heirs") == count; }));
    }

    // The clients play meanwhile.
    bool until(const std::function<bool()>& done) {
        return eventually([&] {
            if (!player) return done();
            player->set_input({.direction = static_cast<float>(player->tick()) / 10, .pace = sdk::walk});
            player->update();
            spectator->update();
            if (spectator->state() == sdk::State::playing) seen_.emplace(spectator->tick(), spectator->world_hash());
            return done();
        });
    }

    // Seconds from `event` until both clients play again over a new connection, with the same character.
    double recovery_from(const std::function<void()>& event) {
        const uint32_t players = player->stats().reconnects;
        const uint32_t spectators = spectator->stats().reconnects;
        const Stopwatch::time_point began = Stopwatch::now();
        event();
        REQUIRE(until([&] {
            return player->stats().reconnects > players && spectator->stats().reconnects > spectators &&
                   player->state() == sdk::State::playing && spectator->state() == sdk::State::playing;
        }));
        const double seconds = std::chrono::duration<double>(Stopwatch::now() - began).count();
        REQUIRE(player->self() != nullptr);
        CHECK(player->self()->id == character_);
        play(10);
        return seconds;
    }

    void play(uint32_t ticks) {
        const uint32_t from = player->tick();
        REQUIRE(until([&] { return player->tick() >= from + ticks; }));
    }

    Member& leader_but(const Member* deposed = nullptr) {
        auto found = members.end();
        REQUIRE(until([&] {
            found = std::ranges::find_if(members, [&](const Member& each) { return &each != deposed && each.leads(); });
            return found != members.end();
        }));
        return *found;
    }

    // Ends the last leader. Every recording verifies, and all agree with each other and with all that was seen.
    void check_history(Member& last) {
        for (Member& member : members) {
            if (&member != &last) member.process.signal(SIGTERM);
        }
        await_heirs(last, 0);
        play(3);
        last.process.signal(SIGTERM);
        REQUIRE(until([&] { return player->state() == sdk::State::closed; }));
        CHECK(last.process.status() == 0);

        // A failed leader's last ticks may have been made again, so where files differ the survivor's counts.
        std::map<Tick, uint64_t> history = hashes_in(last.recording);
        std::vector<std::map<Tick, uint64_t>> others;
        for (const auto& file : std::filesystem::directory_iterator(folder_.path())) {
            if (file.path().extension() != ".replay") continue;
            CHECK(Started("borough", {"replay", "verify", file.path()}).status() == 0);
            others.push_back(hashes_in(file.path()));
        }
        std::ranges::sort(others, std::greater{}, [](const auto& hashes) { return hashes.rbegin()->first; });
        for (const auto& hashes : others) history.insert(hashes.begin(), hashes.end());
        for (const auto& hashes : others) CHECK(history.at(hashes.begin()->first) == hashes.begin()->second);
        CHECK(hashes_in(members.front().recording).at(first_seen()) == history.at(first_seen()));
        CHECK(history.rbegin()->first == last.process.report().at("ticks"));
        CHECK(history.size() == history.rbegin()->first + 1);
        for (const auto& [tick, hash] : seen_) CHECK_MESSAGE(history[tick] == hash, "tick ", tick);
    }

    Tick first_seen() const { return seen_.begin()->first; }

    static std::map<Tick, uint64_t> hashes_in(const std::string& path) {
        Replayed<Recording> recording = Recording::open(path);
        REQUIRE(recording);
        std::map<Tick, uint64_t> hashes;
        for (Tick tick = recording->first_tick(); tick <= recording->last_tick(); ++tick)
            hashes[tick] = *recording->hash_at(tick);
        return hashes;
    }

private:
    ScratchDir folder_;
    std::vector<std::string> flags_;
    uint16_t etcd_port_ = free_tcp_port();
    uint16_t peer_port_ = free_tcp_port();
    std::string url_ = "http://127.0.0.1:" + std::to_string(etcd_port_);
    std::set<std::pair<Tick, uint64_t>> seen_;
    sdk::Id character_{};

public:
    KeyFile key;
    std::optional<Started> etcd;
    std::list<Member> members;
    std::optional<sdk::Client> player;
    std::optional<sdk::Client> spectator;
};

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
