// The files in 0.1/ were made by that release, and are never made again.

#include <doctest/doctest.h>

#include <nlohmann/json.hpp>
#include <set>

#include "protocol/recording/playback.hpp"
#include "sim/city/city.hpp"
#include "tests/support/shell.hpp"

using namespace borough;
using nlohmann::json;

namespace {

struct FirstRelease : test::Shell {
    FirstRelease() { std::filesystem::copy(test::source_dir() / "tests/releases/0.1", folder.path()); }

    json report(const std::string& command) {
        const int status = run("borough " + command);
        REQUIRE_MESSAGE(status == 0, err);
        return json::parse(out);
    }

    Origin origin() const { return Recording::open(folder / "town.replay")->premise().origin; }
};

// Such as "field body", "system dogs" and "command spawn".
std::set<std::string> built_in_names(const Origin& origin) {
    std::set<std::string> names;
    for (const std::string& line : origin.registry)
        names.insert(line.starts_with("field ") ? line.substr(0, line.rfind('.')) : line);
    return names;
}

}  // namespace

TEST_CASE_FIXTURE(FirstRelease, "a scenario of 0.1 has no mistakes, and each of its events is carried out") {
    CHECK(report("check town.toml --json")["mistakes"].empty());
    const json ran = report("run town.toml --ticks 300 --trace trace.jsonl --json");
    CHECK(ran["entities"]["cars"] == 5);
    const std::string trace = read("trace.jsonl");
    CHECK(trace.find(R"("act": "refused")") == std::string::npos);
    for (const std::string act : {"talk", "task_done", "shot", "hit", "arrive"})
        CHECK_MESSAGE(trace.find(R"("act": ")" + act + '"') != std::string::npos, act);
}

TEST_CASE_FIXTURE(FirstRelease, "a baked map of 0.1 keeps its hash, and a crowd lives on it") {
    const json map = report("map info town.map --json");
    CHECK(map["hash"] == "54251e042bffa66a");
    CHECK(map["crossings"] == 5);
    const json ran = report("run --map town.map --set population.cars=2 --set population.strays=3 --ticks 300 --json");
    CHECK(ran["entities"]["cars"] == 2);
    CHECK(ran["entities"]["dogs"] >= 3);
}

TEST_CASE_FIXTURE(FirstRelease, "a checkpoint of 0.1 loads with every value that it had") {
    const json now = report("replay dump town.replay --tick 150 --state").flatten();
    const json then = json::parse(read("tick-150.json")).flatten();
    REQUIRE(then.size() > 3000);
    for (const auto& [path, value] : then.items()) CHECK_MESSAGE(now.value(path, json()) == value, path);
}

TEST_CASE_FIXTURE(FirstRelease, "a recording of 0.1 verifies under its own rules, and is read and resumed under any") {
    const bool same_rules = origin().rules == city_registry().rules();
    CHECK(run("borough replay verify town.replay") == (same_rules ? 0 : 3));
    CHECK(run("borough replay players town.replay") == 0);
    CHECK(out.find(R"("bot 2")") != std::string::npos);

    const json served =
        report("serve --resume town.replay --record next.replay --ticks 10 --listen 127.0.0.1:0 --http off --json");
    CHECK(served["ticks"] == 310);
    CHECK(report("replay verify next.replay --json")["first_tick"] == 300);
}

TEST_CASE_FIXTURE(FirstRelease, "the names of 0.1 remain, and later ones cannot clash with a game's") {
    const std::set<std::string> then = built_in_names(origin());
    const std::set<std::string> now = built_in_names(this_origin(city_registry()));
    REQUIRE(then.contains("system pedestrians"));
    for (const std::string& name : then) CHECK_MESSAGE(now.contains(name), name);
    for (const std::string& name : now)
        CHECK_MESSAGE((then.contains(name) || name.find(" borough_") != std::string::npos), name);
}
