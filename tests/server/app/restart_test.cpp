// Real servers that are stopped, killed and started again. The suite "small_disk" is run by .ci/slow/full-disk.

#include <sys/resource.h>

#include <random>

#include "tests/server/app/realm.hpp"

namespace borough::test {
namespace {

struct Home {
    std::vector<std::string> words(std::vector<std::string> more = {}) const {
        more.insert(more.end(), {"--data-dir", path});
        return more;
    }

    std::vector<std::string> recordings() const {
        std::vector<std::string> files;
        for (const SeriesFile& file : rotated_files(path + "/recordings/world.replay").or_throw())
            files.push_back(file.path);
        return files;
    }

    void verify_all() const {
        for (const std::string& file : recordings())
            CHECK(Started("borough", {"replay", "verify", file}).status() == 0);
    }

    ScratchDir scratch;
    std::string path = scratch / "new/home";
};

Started serve_briefly(std::vector<std::string> words) {
    words.insert(words.begin(), {"serve", "--listen", "127.0.0.1:0", "--http", "off", "--threads", "1", "--json"});
    if (std::ranges::count(words, "--ticks") == 0) words.insert(words.end(), {"--ticks", "1"});
    return {"borough", words};
}

void check_serve_fails(const std::vector<std::string>& words, std::string_view cause) {
    Started server = serve_briefly(words);
    CHECK(server.status() == 2);
    CHECK_MESSAGE(mentions(server.err(), cause), server.err());
}

Tick await_tick(const Operated& server, const std::string& metric, double least) {
    double tick = 0;
    REQUIRE(eventually([&] { return (tick = server.metric(metric)) >= least; }));
    return static_cast<Tick>(tick);
}

void limit_files(const Operated& server, rlim_t bytes) {
    const rlimit limit{bytes, RLIM_INFINITY};
    REQUIRE(prlimit(server.process.id(), RLIMIT_FSIZE, &limit, nullptr) == 0);
}

void stop_recording(const Operated& server) {
    // Room for the log, and not for a recording's opening.
    limit_files(server, 4096);
    await_tick(server, "recording_stopped", 1);
}

Tick first_tick_of(const std::string& path) { return Recording::open(path)->first_tick(); }

TEST_CASE_FIXTURE(Home, "restart: one command line goes on after a stop and a kill, with bans and queued commands") {
    CHECK(Operated(words({"--ticks", "5"})).process.status() == 0);
    Tick on_disk = 0;
    {
        const Operated server(words());
        CHECK(first_tick_of(recordings().back()) == 5);
        check_serve_fails(words(), "in use by another server");
        CHECK(server.post("/commands", R"({"do": "spawn", "prefab": "dog", "name": "rex"})").status == 200);
        CHECK(server.post("/commands", R"({"do": "flag", "name": "a", "tick": 1000000})").status == 202);
        CHECK(server.post("/ban", R"({"account": "foe"})").status == 200);
        on_disk = await_tick(server, "recorded_tick", server.metric("tick") + 20);
        CHECK(server.metric("recording_stopped") == 0);
    }
    CHECK(contents_of(path + "/bans.txt") == "foe\n");
    // A start that fails must not leave an empty ban file, which would unban everybody.
    std::filesystem::remove(path + "/bans.txt");
    check_serve_fails(words({"missing.toml"}), "mistake");
    check_serve_fails(words({"--map", "city", "--set", "city.blocks=[1,1]"}), "keeps its map");

    const Operated server(words({"--seed", "9"}));
    CHECK(first_tick_of(recordings().back()) >= on_disk);
    CHECK(eventually([&] { return server.metric(R"(entities{kind="dog"})") == 1; }));
    CHECK(server.get("/bans").json()["bans"] == nlohmann::json{"foe"});
    CHECK(server.get("/commands").json()["scheduled"].at(0)["tick"] == 1'000'000);
    CHECK(eventually([&] { return mentions(server.process.err(), "keeps its seed of 1"); }));
    verify_all();
}

TEST_CASE_FIXTURE(Home, "restart: --resume takes a series to its end, never overwrites it, and imports it") {
    const std::string day = scratch / "day.2031.replay";
    const auto record = [&](const char* ticks, const char* seed) {
        REQUIRE(Started("borough", {"run", "--map", "open", "--seed", seed, "--ticks", ticks, "--record", day,
                                    "--force", "--rotate-every", "1"})
                    .status() == 0);
    };
    const auto check_resumed = [](const std::vector<std::string>& words, int tick, std::string_view said) {
        Started server = serve_briefly(words);
        REQUIRE(server.status() == 0);
        CHECK(server.report()["ticks"] == tick + 1);
        CHECK_MESSAGE(mentions(server.err(), said), server.err());
    };
    record("100", "1");
    const std::string second = rotated_path(day, 2);
    // A backup, and no part of the series.
    std::filesystem::copy_file(day, day + ".20311231");
    check_resumed({"--resume", day}, 100, "day.2031.0004.replay");
    check_resumed({"--resume", second}, 60, "its series goes on");
    check_serve_fails({"--resume", second, "--record", day, "--force", "--rotate-every", "1"}, "would overwrite");
    check_serve_fails({"--resume", second, "--record", rotated_path(day, 4), "--force"}, "would overwrite");
    check_serve_fails({"--resume", day, "--ready-file", second}, "would overwrite");

    check_resumed(words({"--resume", day}), 100, "resuming");
    check_serve_fails(words({"--resume", day}), "has a world already");
    check_resumed(words(), 101, "resuming");

    record("40", "2");
    check_resumed({"--resume", day}, 40, "of another run");
}

TEST_CASE_FIXTURE(Home, "restart: flags that conflict with a data folder are refused") {
    check_serve_fails(words({"--record", scratch / "day.replay"}), "no --record");
    check_serve_fails({"--keep-days", "1"}, "need --data-dir");
    check_serve_fails({"--data-dir", scratch.write("file", "")}, "is not a folder");
    CHECK(!std::filesystem::exists(path));
}

TEST_CASE_FIXTURE(Home, "restart: a recording that has stopped shows, and begins again by itself") {
    const Operated server(words());
    stop_recording(server);
    const double stopped_at = server.metric("recorded_tick");
    await_tick(server, "tick", stopped_at + 40);
    CHECK(server.metric("recorded_tick") == stopped_at);
    CHECK(server.post("/ban", R"({"account": "foe"})").status == 500);

    limit_files(server, RLIM_INFINITY);
    await_tick(server, "recorded_tick", stopped_at + 41);
    CHECK(server.metric("recording_stopped") == 0);
    CHECK(server.post("/ban", R"({"account": "foe"})").status == 200);
    CHECK(recordings().size() == 2);
    verify_all();
}

TEST_CASE_FIXTURE(Home, "restart: a stop that cannot save the world says so, and fails") {
    Operated server(words());
    stop_recording(server);
    server.process.signal(SIGTERM);
    CHECK(server.process.status() == 2);
    CHECK(mentions(server.process.err(), "could not be saved"));
}

TEST_CASE_FIXTURE(Home, "restart: no draft of a killed server outlasts the next start") {
    REQUIRE(serve_briefly(words({"--map", "open"})).status() == 0);
    const std::array drafts{"/state.part", "/bans.txt.part", "/recordings/world.00000002.replay.part"};
    for (const char* draft : drafts) std::ofstream(path + draft) << std::string(100'000, 'x');
    REQUIRE(serve_briefly(words()).status() == 0);
    for (const char* draft : drafts) CHECK(!std::filesystem::exists(path + draft));
    CHECK(contents_of(path + "/bans.txt").empty());
    verify_all();
}

TEST_SUITE("small_disk" * doctest::skip()) {
    struct SmallDisk : Home {
        SmallDisk() {
            REQUIRE(disk != nullptr);
            path = std::string(disk) + "/home";
        }
        ~SmallDisk() {
            std::filesystem::remove_all(path);
            empty();
        }

        void fill() const {
            const std::string page(4096, 'x');
            for (std::ofstream file(std::string(disk) + "/ballast", std::ios::app); file << page << std::flush;) {
            }
        }
        void use_up_inodes() const {
            const std::string ballast = std::string(disk) + "/ballast";
            std::filesystem::create_directory(ballast);
            for (int i = 0; std::ofstream(ballast + "/" + std::to_string(i)); ++i) REQUIRE(i < 100);
        }
        void empty() const { std::filesystem::remove_all(std::string(disk) + "/ballast"); }

        const char* disk = std::getenv("BOROUGH_SMALL_DISK");
    };

    TEST_CASE_FIXTURE(SmallDisk, "on a full disk the reserve keeps the ticks, the bans and a restart") {
        Tick on_disk = 0;
        {
            const Operated server(words());
            await_tick(server, "disk_reserve_bytes", 1);
            fill();
            CHECK(server.post("/ban", R"({"account": "foe"})").status == 200);
            on_disk = await_tick(server, "recorded_tick", server.metric("tick") + 450);
            CHECK(mentions(server.process.err(), "is full"));
            CHECK(!mentions(server.process.err(), "has stopped"));
        }
        fill();
        const Operated server(words());
        CHECK(first_tick_of(recordings().back()) >= on_disk);
        CHECK(server.get("/bans").json()["bans"] == nlohmann::json{"foe"});
        CHECK(recordings().size() == 2);
        verify_all();
    }

    TEST_CASE_FIXTURE(SmallDisk, "room is also made when the disk is too full to create a file") {
        for (int run = 0; run < 4; ++run) REQUIRE(serve_briefly(words({"--map", "open"})).status() == 0);
        use_up_inodes();
        const Operated server(words());
        CHECK(server.post("/ban", R"({"account": "foe"})").status == 200);
        CHECK(first_tick_of(recordings().back()) == 4);
    }

    TEST_CASE_FIXTURE(SmallDisk,
                      "a disk that stays full costs the oldest files, then the recording, and never the world") {
        Operated server(words({"--rotate-every", "1", "--set", "tick_rate=60"}));
        REQUIRE(eventually([&] { return recordings().size() >= 3; }));
        const std::string oldest = recordings().front();
        // Commands that do not compress, to use the reserve up.
        std::mt19937_64 random(19);
        REQUIRE(eventually([&] {
            fill();
            nlohmann::json commands;
            for (int i = 0; i < 500; ++i)
                commands.push_back({{"do", "gunshot"}, {"at", {random() % 9973, random() % 9973}}});
            REQUIRE(server.post("/commands", commands.dump()).status == 200);
            return server.metric("recording_stopped") == 1;
        }));
        CHECK(server.metric("disk_reserve_bytes") == 0);
        CHECK(!std::filesystem::exists(oldest));
        CHECK(recordings().size() == 1);
        verify_all();

        empty();
        await_tick(server, "recorded_tick", server.metric("tick") + 1);
        server.process.signal(SIGTERM);
        REQUIRE(server.process.status() == 0);
        CHECK(mentions(server.process.err(), "as the disk is full"));
        CHECK(mentions(server.process.err(), "has room again"));
        const Operated next(words());
        CHECK(first_tick_of(recordings().back()) == server.process.report()["ticks"]);
    }
}

TEST_SUITE("slow" * doctest::skip()) {
    struct HomedRealm : Realm {
        HomedRealm() {
            leader = &add(first.words());
            REQUIRE(until([&] { return leader->leads(); }));
            standby = &add(second.words());
            await_heirs(*leader, 1);
        }

        Home first;
        Home second;
        Member* leader;
        Member* standby;
    };

    TEST_CASE_FIXTURE(HomedRealm, "of two data folders the newer leads, although it starts last") {
        await_tick(*standby, "recorded_tick", 30);
        // Its own scenario's world was never recorded.
        CHECK(first_tick_of(second.recordings().front()) > 0);
        standby->process.signal(SIGTERM);
        REQUIRE(standby->process.status() == 0);
        await_heirs(*leader, 0);
        const Tick newest = await_tick(*leader, "recorded_tick", leader->metric("tick") + 90);
        leader->process.signal(SIGKILL);
        SUBCASE("with etcd kept") {}
        SUBCASE("with etcd emptied") { empty_etcd(); }

        Member& older = add(second.words());
        // Longer than the lease and the wait for other candidates together.
        const Stopwatch::time_point began = Stopwatch::now();
        until([&] { return older.leads() || Stopwatch::now() - began > std::chrono::seconds(8); });
        CHECK(!older.leads());
        Member& newer = add(first.words());
        CHECK(&leader_but(leader) == &newer);
        await_heirs(newer, 1);
        CHECK(first_tick_of(first.recordings().back()) >= newest);
        CHECK(first_tick_of(second.recordings().back()) >= newest);
        first.verify_all();
        second.verify_all();
    }

    TEST_CASE_FIXTURE(HomedRealm, "after kill -9 on all, the cluster has everything that it acknowledged") {
        CHECK(leader->post("/ban", R"({"account": "foe"})").status == 200);
        CHECK(leader->post("/commands", R"({"do": "flag", "name": "a", "tick": 1000000})").status == 202);
        CHECK(leader->post("/commands", R"({"do": "spawn", "prefab": "dog", "name": "rex"})").status == 200);
        members.clear();
        etcd.reset();
        start_etcd();

        add(second.words());
        add(first.words());
        const Member& next = leader_but();
        await_heirs(next, 1);
        CHECK(next.metric(R"(entities{kind="dog"})") == 1);
        CHECK(next.get("/bans").json()["bans"] == nlohmann::json{"foe"});
        CHECK(next.get("/commands").json()["scheduled"].size() == 1);
        first.verify_all();
        second.verify_all();
    }
}

}  // namespace
}  // namespace borough::test
