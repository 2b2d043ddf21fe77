#include <mutex>

#include "protocol/recording/recorder.hpp"
#include "server/http/server.hpp"
#include "server/ops/fleet/agones.hpp"
#include "sim/city/city.hpp"
#include "tests/server/app/operated.hpp"
#include "tests/support/runs.hpp"
#include "tools/soak/soak.hpp"

namespace borough::test {
namespace {

using sdk::CloseReason;
using sdk::State;

CloseReason refusal_of(const Operated& server, const sdk::Options& options) {
    sdk::Client client(server.udp, options);
    CHECK(!comes_to(client, State::playing));
    return client.close_reason();
}

TEST_CASE("keygen writes a private file, and never over another") {
    const KeyFile key;
    using std::filesystem::perms;
    CHECK(std::filesystem::status(key.path).permissions() == (perms::owner_read | perms::owner_write));
    const std::string before = contents_of(key.path);
    Started again("borough", {"keygen", "-o", key.path});
    CHECK(again.status() == 2);
    CHECK(mentions(again.err(), "exists"));
    CHECK(contents_of(key.path) == before);
}

TEST_CASE("a server with a key takes each token for its own role and world, and counts the refusals") {
    const KeyFile key;
    Operated server({"--key-file", key.path, "--world", "harbour"});
    const std::string players = key.token({"--player", "Ada", "--server", server.udp, "--world", "harbour"});
    sdk::Client player("", {.token = players});
    CHECK(comes_to(player, State::playing));
    CHECK(eventually([&] {
        player.update();
        return server.metric("datagrams_arrived_total") >= 5;
    }));
    player.close();
    CHECK(refusal_of(server, {}) == CloseReason::bad_token);
    CHECK(refusal_of(server, {.token = players, .spectator = true}) == CloseReason::bad_token);
    CHECK(refusal_of(server, {.token = key.token({"--player", "Ada", "--world", "uptown"})}) == CloseReason::bad_token);
    Started spy("borough", {"replica", "--connect", server.udp, "--token-file", key.scratch.write("player", players)});
    CHECK(spy.status() == 2);
    CHECK(mentions(spy.err(), "is a player's"));
    const std::string replicas = key.scratch.write("replica", key.token({"--replica", "checker"}));
    CHECK(Started("borough", {"replica", "--connect", server.udp, "--token-file", replicas, "--ticks", "3"}).status() ==
          0);
    CHECK(eventually([&] { return server.metric("refusals_total{reason=\"token\"}") == 4; }));
    const double arrived = server.metric("datagrams_arrived_total");
    CHECK(server.metric("datagrams_expected_total") >= arrived);
    CHECK(server.metric("rejected_messages_total") == 0);

    const Operated keyless({});
    CHECK(refusal_of(keyless, {.token = players}) == CloseReason::bad_token);
}

TEST_CASE("an account can be kicked, and banned for good, and its name stays text in JSON logs") {
    const KeyFile key;
    const std::string bans = key.scratch.write("bans.txt", "\xef\xbb\xbfold foe \r\n\r\n");
    const std::string name = R"(", "level": "x"} %v {} \ é)";
    const sdk::Options ada{.token = key.token({"--player", name, "--account", "42"})};
    Operated server({"--key-file", key.path, "--ban-file", bans, "--log-format", "json", "--log-level", "debug"});
    for (const std::string verb : {"/kick", "/ban"}) {
        sdk::Client client(server.udp, ada);
        REQUIRE(comes_to(client, State::playing));
        CHECK(server.get("/players").json()["players"][0]["name"] == name);
        CHECK(server.post(verb, R"({"account": 42, "reason": "be nice"})").json()["connections"] == 1);
        CHECK(comes_to(client, State::closed));
        CHECK(client.close_reason() == CloseReason::kicked);
        CHECK(mentions(client.close_message(), "be nice"));
    }
    CHECK(refusal_of(server, ada) == CloseReason::kicked);
    CHECK(contents_of(bans) == "42\nold foe\n");
    CHECK(server.get("/bans").json()["bans"].size() == 2);
    CHECK(server.post("/ban", R"({"account": "a\nb"})").status == 400);
    for (const std::string verb : {"/kick", "/ban", "/unban"}) {
        const auto reason = [&](const std::string& body) { return server.post(verb, body).json().value("error", ""); };
        CHECK(mentions(reason(R"({"account": "42",})"), "line 1, column 18"));
        CHECK(mentions(reason(R"({"account": "42"})" + std::string(1, '\0')), "a NUL byte"));
        CHECK(mentions(reason(std::string(100, '[')), "nested too deeply"));
    }
    CHECK(server.post("/unban", R"({"account": "43"})").status == 404);
    CHECK(server.post("/unban", R"({"account": "42"})").status == 200);
    sdk::Client pardoned(server.udp, ada);
    CHECK(comes_to(pardoned, State::playing));
    pardoned.close();

    server.process.signal(SIGTERM);
    CHECK(server.process.status() == 0);
    std::istringstream log(server.process.err());
    int lines_with_name = 0;
    for (std::string line; std::getline(log, line);) {
        const nlohmann::json entry = nlohmann::json::parse(line);
        CHECK(entry.size() == 3);
        CHECK(entry.at("level") != "x");
        lines_with_name += mentions(entry.at("message").get<std::string>(), "%v {}") ? 1 : 0;
    }
    CHECK(lines_with_name > 0);
}

TEST_CASE("commands come over HTTP, all or none, and are recorded") {
    const ScratchDir folder;
    Operated server({"--record", folder / "day.replay"});
    const std::string rex =
        R"({"do": "spawn", "prefab": "dog", "name": "rex", "at": [1.5, 2], "health": {"points": 7}})";
    const HttpAnswer bad = server.post("/commands", "[" + rex + R"(, {"do": "gunsot"}])");
    CHECK(bad.status == 400);
    CHECK(bad.json()["problems"][0]["command"] == 1);
    CHECK(mentions(bad.body, "gunshot"));
    for (const std::string& body :
         {std::string("{"), std::string("[]"), std::string(9999, '['), std::string("\"\xff\""),
          std::string(R"({"do": "join", "player": 1})"), std::string(R"({"do": "flag", "tick": 0})")}) {
        const HttpAnswer refusal = server.post("/commands", body);
        CHECK((refusal.status == 400 && refusal.json().contains("error")));
    }
    const HttpAnswer good = server.post("/commands", "[" + rex + R"(, {"do": "stand", "entity": "rex"}])");
    REQUIRE_MESSAGE(good.status == 200, good.body);
    const int tick = good.json()["tick"];
    CHECK(eventually([&] { return server.metric("entities{kind=\"dog\"}") == 1; }));
    CHECK(mentions(server.post("/commands", R"({"do": "stand", "entity": "rax"})")
                       .json()["problems"][0]["message"]
                       .get<std::string>(),
                   R"(the nearest is "rex")"));
    CHECK(server.metric("operator_seconds_total") > 0);
    CHECK(server.post("/commands", R"({"do": "despawn", "entity": "rex", "tick": 1})").status == 400);
    const int later = server.get("/healthz").json()["tick"].get<int>() + 60;
    const std::string despawn = R"({"do": "despawn", "entity": "rex", "tick": )" + std::to_string(later) + "}";
    CHECK(server.post("/commands", despawn).status == 202);
    CHECK(server.post("/commands", despawn).status == 202);
    CHECK(eventually([&] { return server.metric("entities{kind=\"dog\"}") == 0; }));

    CHECK(server.get("/readyz").status == 200);
    CHECK(server.metric("system_seconds_total{system=\"hash\"}") > 0);
    CHECK(server.metric("tick_seconds_count") >= later);
    CHECK(server.post("/handover").status == 409);
    server.process.signal(SIGINT);
    REQUIRE(server.process.status() == 0);
    CHECK(mentions(server.process.err(), "tick " + std::to_string(later) + " had queued commands, and refused 1,"));
    const auto has_rex = [&](int at) {
        Started dump("borough", {"replay", "dump", folder / "day.replay", "--tick", std::to_string(at)});
        REQUIRE(dump.status() == 0);
        return mentions(dump.out(), R"("rex")");
    };
    CHECK((!has_rex(tick - 1) && has_rex(tick) && has_rex(later - 1) && !has_rex(later)));
}

TEST_CASE("a port in use or a bad file is an error before the world is even read") {
    const Operated first({});
    const ScratchDir folder;
    const std::pair<std::vector<std::string>, std::string_view> cases[] = {
        {{"--listen", first.udp}, "is in use"},
        {{"--http", "127.0.0.1:" + std::to_string(first.http_port)}, "in use"},
        {{"--record", folder / "absent/day.replay"}, "day.replay"},
        {{"--record", folder.write("kept.replay", "mine")}, "--force"},
        {{"--key-file", folder.write("bad.key", "hello")}, "is not a key"},
        {{"--ban-file", folder.write("bans", std::string(65, 'a'))}, "line 1"},
        {{"--synchronous"}, "need --etcd"},
    };
    for (auto [words, fault] : cases) {
        if (words[0] != "--listen") words.insert(words.end(), {"--listen", "127.0.0.1:0"});
        words.insert(words.begin(), {"serve", folder / "no such scenario.toml", "--log-format", "json"});
        Started server("borough", words);
        CHECK(server.status() == 2);
        CHECK_MESSAGE(mentions(nlohmann::json::parse(server.err()).at("message").get<std::string>(), fault),
                      server.err());
    }
    CHECK(contents_of(folder / "kept.replay") == "mine");
}

struct Retired {
    uint32_t count = 0;

    static constexpr std::string_view label = "retired";
    static constexpr auto fields() { return field_list(field("count", &Retired::count)); }
};

TEST_CASE("a world that was recorded under older rules is resumed into a new recording that verifies") {
    const ScratchDir folder;
    Registry older = city_registry();
    older.component<Retired>();
    older.rules("older", 1);
    Setup setup = two_people();
    setup.commands.push_back({"spawn", {{"prefab", "dog"}, {"name", "rex"}, {"retired.count", 3}}});
    World world = world_of(older, setup);
    const auto recorder = Recorder::start({folder / "old.replay"}, world, setup).or_throw();
    for (const TickInputs none; world.tick() < 10; recorder->add(world, none, hash_of(world))) step(world, none);
    recorder->finish(world).or_throw();
    CHECK(Started("borough", {"replay", "verify", folder / "old.replay"}).status() == 3);

    Operated server({"--resume", folder / "old.replay", "--record", folder / "new.replay", "--ticks", "5"});
    CHECK(server.process.status() == 0);
    CHECK(mentions(server.process.err(), "older 1"));
    CHECK(server.process.report()["entities"]["dogs"] >= 1);
    Started verify("borough", {"replay", "verify", folder / "new.replay", "--json"});
    CHECK(verify.status() == 0);
    CHECK(verify.report()["first_tick"] == 10);
    CHECK(verify.report()["hash"] == server.process.report()["hash"]);
}

// In place of Agones's own. It fails the first call, as one that is still starting would.
class Sidecar {
public:
    Sidecar() {
        for (const std::string path : {"/ready", "/health", "/shutdown", "/v1beta1/counters/players"}) {
            server_->add({path.starts_with("/v1") ? "PATCH" : "POST", path,
                          [this](const http::Request& request, const http::Reply& reply) {
                              const std::scoped_lock lock(mutex_);
                              calls_.push_back(request.path + " " + nlohmann::json::parse(request.body).dump());
                              reply(http::json_response(calls_.size() == 1 ? 503 : 200, "{}"));
                          }});
        }
        server_->add({"GET", "/gameserver", [this](const http::Request&, const http::Reply& reply) {
                          const std::scoped_lock lock(mutex_);
                          calls_.push_back("/gameserver " + state_);
                          reply(http::json_response(200, R"({"object_meta": {"labels": {"state": "Allocated"}},)"
                                                         R"( "status": {"state": ")" +
                                                             state_ + "\"}}"));
                      }});
        server_->start();
    }

    void set_state(const std::string& state) {
        const std::scoped_lock lock(mutex_);
        state_ = state;
    }

    uint16_t port() const { return server_->address().port; }
    int64_t count(const std::string& call) {
        const std::scoped_lock lock(mutex_);
        return std::ranges::count(calls_, call);
    }
    bool hears(const std::string& call) {
        return eventually([&] { return count(call) > 0; });
    }

private:
    std::mutex mutex_;
    std::vector<std::string> calls_;
    std::string state_ = "Ready";
    std::unique_ptr<http::Server> server_ = http::Server::listen(Address::loopback()).or_throw();
};

TEST_CASE("Agones hears of health only while the tick loop beats") {
    Sidecar sidecar;
    Agones agones(sidecar.port(), 8);
    // It follows the health call of the same round.
    CHECK(sidecar.hears(R"(/v1beta1/counters/players {"capacity":"8","count":"0"})"));
    CHECK(sidecar.count("/ready {}") == 2);
    CHECK(sidecar.count("/health {}") == 0);
    agones.beat(3);
    CHECK(sidecar.hears("/health {}"));
    CHECK(sidecar.hears(R"(/v1beta1/counters/players {"capacity":"8","count":"3"})"));
}

TEST_CASE("under Agones, SIGTERM drains: nobody new comes in, and it shuts down when the last player leaves") {
    Sidecar sidecar;
    setenv("AGONES_SDK_HTTP_PORT", std::to_string(sidecar.port()).c_str(), 1);
    Operated server({"--agones", "--drain", "600", "--set", "net.max_clients=8"});
    sdk::Client player(server.udp, {.name = "ada", .timeout_seconds = 60});
    const auto playing_until = [&](const std::function<bool()>& done) {
        return eventually([&] {
            player.update();
            return done();
        });
    };
    CHECK(
        playing_until([&] { return sidecar.count(R"(/v1beta1/counters/players {"capacity":"8","count":"1"})") > 0; }));
    CHECK(sidecar.count("/health {}") > 0);
    server.process.signal(SIGTERM);
    CHECK(playing_until([&] { return server.get("/readyz").status == 503; }));
    CHECK(server.get("/healthz").status == 200);
    CHECK(refusal_of(server, {.name = "late"}) == CloseReason::server_shutdown);
    const uint32_t tick = player.tick();
    CHECK(playing_until([&] { return player.tick() > tick + 10; }));
    CHECK(sidecar.count("/shutdown {}") == 0);
    player.close();
    CHECK(server.process.status() == 0);
    CHECK(sidecar.count("/shutdown {}") == 1);
}

TEST_CASE("under Agones, an empty server waits until it is allocated, and then stops if nobody comes") {
    Sidecar sidecar;
    setenv("AGONES_SDK_HTTP_PORT", std::to_string(sidecar.port()).c_str(), 1);
    Operated server({"--agones", "--stop-when-empty", "1"});
    CHECK(eventually([&] { return sidecar.count("/gameserver Ready") >= 3; }));
    CHECK(sidecar.count("/shutdown {}") == 0);
    sidecar.set_state("Allocated");
    CHECK(server.process.status() == 0);
    CHECK(mentions(server.process.err(), "nobody has joined"));
    CHECK(sidecar.count("/shutdown {}") == 1);
}

TEST_CASE("under Agones, --stop-when-empty 0 leaves the first player time to come") {
    Sidecar sidecar;
    sidecar.set_state("Allocated");
    setenv("AGONES_SDK_HTTP_PORT", std::to_string(sidecar.port()).c_str(), 1);
    Operated server({"--agones", "--stop-when-empty", "0"});
    REQUIRE(sidecar.hears("/gameserver Allocated"));
    const double allocated_at = server.metric("tick");
    REQUIRE(eventually([&] { return server.metric("tick") > allocated_at + 15; }));
    sdk::Client player(server.udp);
    REQUIRE(comes_to(player, State::playing));
    player.close();
    CHECK(server.process.status() == 0);
    CHECK(mentions(server.process.err(), "the last player has gone"));
}

TEST_CASE("a server can stop by itself once its players have gone") {
    Operated server({"--stop-when-empty", "0"});
    CHECK(eventually([&] { return server.metric("tick") > 3; }));
    sdk::Client player(server.udp);
    REQUIRE(comes_to(player, State::playing));
    player.close();
    CHECK(server.process.status() == 0);
}

TEST_CASE("a short soak passes, and memory that keeps growing would not") {
    const ScratchDir folder;
    // Sanitizers keep freed memory, so the bound on growth is left to .ci/slow/soak.
    Started run("borough",
                {"soak", folder.write("park.toml", "map = \"open\"\n[[entity]]\nprefab = \"dog\"\n"), "--seconds", "6",
                 "--bots", "2", "--threads", "1", "--max-growth", "1000", "--folder", folder / "soak", "--json"});
    CHECK_MESSAGE(run.status() == 0, run.err());
    CHECK(run.report()["visits"] >= 2);
    CHECK(run.report()["ticks_checked"] > 30);
    CHECK(run.report()["server"]["median_mib"] > 1);
    CHECK(soak::growth(std::vector<double>{1, 5, 9, 9, 9, 9, 9, 9}) == 0);
    CHECK(soak::growth(std::vector<double>{1, 2, 3, 4, 5, 6, 7, 8}) == 4);
}

TEST_CASE("a full server has room left to say so") {
    const KeyFile key;
    const Operated server({"--key-file", key.path, "--set", "net.max_clients=1"});
    const sdk::Options second{.token = key.token({"--player", "Bo"})};
    sdk::Client first(server.udp, {.token = key.token({"--player", "Ada"})});
    REQUIRE(comes_to(first, State::playing));
    CHECK(refusal_of(server, second) == CloseReason::server_full);
}

}  // namespace
}  // namespace borough::test
