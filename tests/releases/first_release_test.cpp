// The files in 0.1/ were made by that release, and are never made again. Those named rules-1 are from before its last
// change of rules. The tokens were minted under a clock that was set ahead, so that they last until the year 2200.

#include <doctest/doctest.h>

#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "protocol/recording/playback.hpp"
#include "sim/city/city.hpp"
#include "sim/mechanics/players.hpp"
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

    // The exit status of the C example, which is 0 once it has joined the keyed town and fired a shot.
    int join(const std::string& token_file, const std::string& server_options) {
        const std::string serve =
            "borough serve town.toml --key-file test-only.key --world town --listen 127.0.0.1:0 "
            "--http off --ticks 3600 --ready-file ready.json ";
        return run("token=$(cat " + token_file + ")\n" + serve + server_options + R"sh( &
            server=$!
            until [ -e ready.json ]; do kill -0 $server || exit 9; sleep 0.05; done
            example_shoot "$(grep -o '127.0.0.1:[0-9]*' ready.json)" "$token"
            status=$?
            kill $server && wait $server && rm ready.json && exit $status
            exit 9)sh");
    }

    Origin origin() const { return Recording::open(folder / "town.replay")->header().origin; }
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
    for (const auto& [recording, dump] :
         {std::pair{"town.replay", "tick-150.json"}, std::pair{"rules-1.replay", "rules-1-tick-150.json"}}) {
        INFO(std::string(recording));
        const json now = report(std::string("replay dump --tick 150 --state ") + recording).flatten();
        const json then = json::parse(read(dump)).flatten();
        REQUIRE(then.size() > 3000);
        for (const auto& [path, value] : then.items()) CHECK_MESSAGE(now.value(path, json()) == value, path);
    }
}

TEST_CASE_FIXTURE(FirstRelease, "a recording of 0.1 keeps its players' inputs and its checkpoints") {
    CHECK(run("borough replay verify town.replay") == 3);
    CHECK(err.find("other rules (borough 2)") != std::string::npos);
    CHECK(err.find("`runners add PROGRAM`") != std::string::npos);
    CHECK(err.find("tools/build-release.sh") != std::string::npos);
    CHECK(report("replay info town.replay --json")["checkpoints"] == json{0, 150, 300});

    REQUIRE(run("borough replay inputs town.replay | wc -l") == 0);
    CHECK(std::stoi(out) == 419);
    // An operator's command spawned this dog.
    REQUIRE(run("borough replay dump town.replay --tick 150") == 0);
    CHECK(out.find(R"("fido")") != std::string::npos);
    CHECK(report("replay dump town.replay --tick 300")["hash"] == "64cfc1e7a50fffb4");
}

TEST_CASE_FIXTURE(FirstRelease, "a recording of other rules is not replayed, and has its own exit status") {
    CHECK(run("borough replay verify rules-1.replay") == 3);
    CHECK(err.find("other rules (borough 1)") != std::string::npos);
}

TEST_CASE_FIXTURE(FirstRelease, "a recording of 0.1 is read and resumed under any rules") {
    for (const std::string recording : {"town.replay", "rules-1.replay"}) {
        INFO(recording);
        CHECK(run("borough replay players " + recording) == 0);
        CHECK(out.find(R"("bot 2")") != std::string::npos);

        const json served = report("serve --resume " + recording +
                                   " --record next.replay --force --ticks 10 --listen 127.0.0.1:0 --http off --json");
        CHECK(served["ticks"] == 310);
        CHECK(report("replay verify next.replay --json")["first_tick"] == 300);
    }
}

TEST_CASE_FIXTURE(FirstRelease, "a world of 0.1 that is resumed gives out no id that its recording has") {
    // Its two players have both left by its end.
    report("serve --resume town.replay --record next.replay --ticks 1 --listen 127.0.0.1:0 --http off --json");
    const Replayed<Recording> next = Recording::open(folder / "next.replay");
    const Registry registry = city_registry();
    const World world = load(registry, next->header().map, *next->checkpoint(300), World::serial()).or_throw();
    CHECK(last_player_id(world) == 2);
}

TEST_CASE_FIXTURE(FirstRelease, "a key of 0.1 admits its tokens, unless its ban file names their account") {
    const int admitted = join("admitted.token", "--ban-file bans.txt");
    CHECK_MESSAGE(admitted == 0, err);

    CHECK(join("banned.token", "--ban-file bans.txt") == 1);
    CHECK_MESSAGE(err.find("this account is banned") != std::string::npos, err);
    const int with_no_bans = join("banned.token", "");
    CHECK_MESSAGE(with_no_bans == 0, err);
}

TEST_CASE_FIXTURE(FirstRelease, "the names of 0.1 remain, and never give way to a game's") {
    const std::set<std::string> then = built_in_names(origin());
    const std::set<std::string> now = built_in_names(this_origin(city_registry()));
    REQUIRE(then.contains("system pedestrians"));
    for (const std::string& name : then) CHECK_MESSAGE(now.contains(name), name);
    const std::map<std::string, NameKind> kinds{
        {"field", NameKind::table}, {"system", NameKind::system}, {"command", NameKind::command}};
    for (const std::string& name : now) {
        const size_t space = name.find(' ');
        const NameKind kind = kinds.at(name.substr(0, space));
        CHECK_MESSAGE(is_name_of_first_release(kind, name.substr(space + 1)) == then.contains(name), name);
    }
}
