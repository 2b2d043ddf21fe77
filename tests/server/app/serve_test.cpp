// The real programs, over real sockets on loopback.

#include <doctest/doctest.h>

#include <borough/client.hpp>
#include <csignal>
#include <nlohmann/json.hpp>
#include <thread>

#include "tests/server/app/processes.hpp"

namespace borough::test {
namespace {

struct LeaderLoop {
    explicit LeaderLoop(const std::string& scenario)
        : process("borough", {"serve", scratch.write("world.toml", scenario), "--listen", "127.0.0.1:0", "--ready-file",
                              scratch / "ready.json", "--json"}) {
        REQUIRE(eventually([this] { return std::filesystem::exists(scratch / "ready.json"); }));
        address = nlohmann::json::parse(contents_of(scratch / "ready.json")).at("udp");
    }

    ScratchDir scratch;
    Started process;
    std::string address;
};

const std::string yard_with_a_dog = R"(map = "open"
net.view_radius = 1000
[[entity]]
prefab = "player"
name = "ann"
at = [50, 50]
[[entity]]
prefab = "dog"
at = [51, 50]
owner = "ann"
)";

TEST_CASE("bots and the example play on a server, which ends cleanly at Ctrl-C") {
    LeaderLoop server(yard_with_a_dog);
    Started example("example_walk", {server.address});
    Started bots("borough", {"bots", "--connect", server.address, "--count", "4", "--seconds", "4", "--loss", "0.1",
                             "--delay", "20", "--jitter", "20", "--json"});
    CHECK(example.status() == 0);
    CHECK(example.out().find("1 dog") != std::string::npos);
    CHECK(bots.status() == 0);
    const nlohmann::json seen = bots.report();
    CHECK(seen.at("connected").get<int>() == 4);
    CHECK(seen.at("disconnected").get<int>() == 0);
    CHECK(seen.at("snapshots").get<int>() > 40);
    CHECK(seen.at("snapshot_mismatches").get<int>() == 0);
    CHECK(seen.at("entities_in_view").get<double>() > 4);
    CHECK(seen.at("dogs_on_lead").get<int>() == 1);
    CHECK(seen.at("kbit_per_client").get<double>() > 1);
    CHECK(seen.at("metres_walked").get<double>() > 1);
    CHECK(seen.at("corrections").is_number());

    sdk::Client client(server.address);
    const auto reaches = [&](sdk::State state) {
        return eventually([&] {
            client.update();
            return client.state() == state;
        });
    };
    REQUIRE(reaches(sdk::State::playing));
    server.process.signal(SIGINT);
    REQUIRE(reaches(sdk::State::closed));
    CHECK(client.close_reason() == sdk::CloseReason::server_shutdown);
    CHECK(server.process.status() == 0);
    const nlohmann::json served = server.process.report();
    CHECK(served.at("joins").get<int>() == 6);
    CHECK(served.at("ticks").get<int>() > 0);
    CHECK(served.at("late_ticks").is_number());
    CHECK(served.at("tick_ms").at("p50").get<double>() > 0);
    CHECK(served.at("tick_ms").at("p50").get<double>() <= served.at("tick_ms").at("max").get<double>());
}

TEST_CASE("a port in use and a full server are told plainly, and SIGTERM ends cleanly") {
    LeaderLoop server("map = \"open\"\nnet.max_clients = 1\n");
    Started second("borough", {"serve", "--listen", server.address, "--ticks", "1"});
    CHECK(second.status() == 2);
    CHECK(second.err().find(server.address + " is in use") != std::string::npos);

    Started bots("borough", {"bots", "--connect", server.address, "--count", "2", "--seconds", "2", "--json"});
    CHECK(bots.status() == 1);
    CHECK(bots.report().at("connected").get<int>() == 1);
    CHECK(bots.err().find("the server is full") != std::string::npos);
    server.process.signal(SIGTERM);
    CHECK(server.process.status() == 0);
}

TEST_CASE("serve stops after --ticks with the hash that run gives") {
    const ScratchDir scratch;
    const std::string scenario = scratch.write("world.toml", yard_with_a_dog);
    Started served("borough", {"serve", scenario, "--listen", "localhost:0", "--ticks", "10", "--json"});
    Started ran("borough", {"run", scenario, "--ticks", "10", "--json"});
    REQUIRE(served.status() == 0);
    REQUIRE(ran.status() == 0);
    CHECK(served.report().at("ticks").get<int>() == 10);
    CHECK(served.report().at("hash").get<std::string>() == ran.report().at("hash").get<std::string>());
}

TEST_CASE("200 of the city's crowd, each in every snapshot, fit 100 kbit/s") {
    const ScratchDir scratch;
    // As dense as the benchmark's, and small enough that a player sees about 200.
    const std::string scenario = scratch.write("crowd.toml", R"(city.blocks = [2, 2]
population = { pedestrians = 170, dog_walkers = 16, strays = 7, cars = 7, patrollers = 7 }
net.view_radius = 1000
)");
    Started bench("bench_streaming", {scenario, "net.max_clients=1"});
    REQUIRE(bench.status() == 0);
    const auto figure = [text = bench.out()](std::string_view label) {
        REQUIRE(text.find(label) != std::string::npos);
        return std::stod(text.substr(text.find(label) + label.size()));
    };
    CHECK(figure("entities in a snapshot") >= 200);
    CHECK(figure("put off by the budget") == 0);
    CHECK(figure("all headers") < 100);
}

TEST_CASE("the benchmark of the slowest ticks has a replica join and keep up in every round") {
    const ScratchDir scratch;
    Started bench("bench_streaming", {"--tail", scratch.write("empty.toml", "map = \"open\"\n")});
    REQUIRE(bench.status() == 0);
    CHECK(bench.out().find("tick by tick") != std::string::npos);
}

TEST_CASE("an address that cannot be used is refused before anything starts") {
    // The scenario is missing, so no server could start even if the address passed.
    Started beyond("borough", {"serve", "missing.toml", "--listen", "0.0.0.0:0"});
    CHECK(beyond.status() == 2);
    CHECK(beyond.err().find("not a loopback address") != std::string::npos);
    Started bots("borough", {"bots", "--connect", "127.0.0.1"});
    CHECK(bots.status() == 2);
    CHECK(bots.err().find("HOST:PORT") != std::string::npos);
    CHECK(sdk::Client("127.0.0.1:0").close_reason() == sdk::CloseReason::bad_address);
}

}  // namespace
}  // namespace borough::test
