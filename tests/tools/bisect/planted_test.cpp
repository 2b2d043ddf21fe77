// Through the command line of a game's own program, as its developer would hunt each bug.

#include <doctest/doctest.h>
#include <sys/wait.h>

#include <cstdio>

#include "tests/support/paths.hpp"
#include "tests/support/runs.hpp"

using namespace borough::test;

namespace {

struct PlantedGame {
    ScratchDir folder;
    std::string output;

    // `line` is for a shell, in the folder, with the program as $GAME.
    int shell(const std::string& line) {
        const std::string whole = "cd '" + folder.path().string() + "' && export BOROUGH_CACHE=cache GAME='" +
                                  program("planted_game").string() + "' && { " + line + "; } 2>&1";
        std::FILE* pipe = popen(whole.c_str(), "r");
        REQUIRE(pipe != nullptr);
        output.clear();
        for (int c = 0; (c = std::fgetc(pipe)) != EOF;) output += static_cast<char>(c);
        const int status = pclose(pipe);
        return WEXITSTATUS(status);
    }

    void expect(const std::string& line, int status, std::initializer_list<std::string_view> parts = {}) {
        const int got = shell(line);
        INFO(line, "\n", output);
        CHECK(got == status);
        for (const std::string_view part : parts) CHECK_MESSAGE(mentions(output, part), std::string(part));
    }

    void record_with(const std::string& component) {
        folder.write("game.toml", "map = \"open\"\n[[entity]]\nprefab = \"player\"\nname = \"ann\"\nscore = {}\n" +
                                      component + " = {}\n");
        expect("$GAME run game.toml --ticks 100 --record run.replay --checkpoint-every 1", 0);
        expect("$GAME replay verify run.replay --json", 0, {R"("verified": true, "ticks": 100)"});
    }
};

}  // namespace

TEST_CASE_FIXTURE(PlantedGame, "a cache that a load does not rebuild") {
    record_with("wallet");
    expect("$GAME run game.toml --ticks 100 --check-restore", 1, {"tick 45", "wages", "wallet.coins"});
    constexpr std::string_view found =
        R"("tick": 45, "system": "wages", "differences": [{"entity": "0.1", "name": "ann", "field": "wallet.coins", "a": 10, "b": 0)";
    expect("$GAME bisect run.replay --check-restore -o small.replay --json", 1,
           {found, "score.points", "such as a cache"});
    expect("$GAME bisect small.replay --check-restore --json", 1, {found});
}

TEST_CASE_FIXTURE(PlantedGame, "a system that reads the environment") {
    record_with("kite");
    expect("$GAME bisect run.replay --against \"echo building; $GAME\"", 0, {"agree on every tick from 0 to 100"});
    constexpr std::string_view found =
        R"("tick": 25, "system": "kites", "differences": [{"entity": "0.1", "name": "ann", "field": "kite.altitude", "a": 25, "b": 25.5, "unit": "m")";
    expect("$GAME bisect run.replay --against \"PLANTED_GUSTS=1 $GAME\" -o small.replay --json", 1,
           {found, "score.points"});
    expect("$GAME replay info small.replay --json", 0, {R"("first_tick": 24, "last_tick": 25)"});
    expect("$GAME replay verify small.replay", 0);
    expect("PLANTED_GUSTS=1 $GAME replay verify small.replay --json", 1, {R"("first_bad_tick": 25)"});
}

TEST_CASE_FIXTURE(PlantedGame, "the replay commands and their statuses") {
    record_with("kite");
    expect("$GAME run game.toml --ticks 1 --record run.replay", 2, {"--force"});
    expect(
        "$GAME run game.toml --ticks 50 --trace - 2>/dev/null | tail -1 >live; $GAME replay dump run.replay --tick 50 "
        "| cmp - live",
        0);
    expect("$GAME replay dump run.replay --tick 50 --state", 0, {R"("kite": {"0": {"altitude": 50}})"});
    expect("$GAME replay dump run.replay --tick 101", 2, {"holds ticks 0 to 100"});
    expect("$GAME replay cut run.replay --from 40 --to 70 -o cut.replay && $GAME bisect run.replay cut.replay", 0,
           {"40 to 70"});
    expect("$GAME replay cut run.replay --from 40 -o ./run.replay --force", 2);
    expect("$GAME --perturb 70:ann:score.points replay verify run.replay --json", 1, {R"("first_bad_tick": 70)"});
    expect("$GAME --perturb 70:nobody:score.points replay verify run.replay", 2, {"nothing to flip"});
    expect("$GAME replay verify game.toml --json", 2, {"not a Borough recording", R"("verified": false)"});
    expect("$GAME bisect run.replay --against false", 2, {"ended with status 1 without answering"});
    expect("'" + program("borough").string() + "' replay verify run.replay", 3, {"other rules", "planted 1"});
    expect("'" + program("borough").string() + "' replay verify run.replay --any-rules", 1, {"set-up fails"});
}

TEST_CASE_FIXTURE(PlantedGame, "over UDP, a replica's evidence leads to the field, and a killed server resumes") {
    record_with("kite");
    // With --ticks, the server ends by itself even if this script does not get as far as killing it.
    expect(
        "$GAME serve game.toml --listen 127.0.0.1:0 --ready-file ready --ticks 1800 --record day.replay 2>log & "
        "server=$!; for i in $(seq 600); do [ -f ready ] || sleep 0.05; done; "
        "PLANTED_GUSTS=1 $GAME replica --connect $(cut -d'\"' -f4 ready) --record own.replay --json; status=$?; "
        "$GAME replica --connect $(cut -d'\"' -f4 ready) --ticks 30; kill -9 $server; wait; exit $status",
        1, {R"("evidence": "evidence/tick-)", "ticks: all agree with the server"});
    expect("$GAME bisect evidence --json", 1, {R"("system": "kites")", R"("name": "ann", "field": "kite.altitude")"});
    expect("$GAME bisect day.replay own.replay", 1, {"kite.altitude", "but not the system"});
    expect("$GAME replay verify day.replay --json", 0, {R"("verified": true)", R"("truncated": true)"});
    expect("$GAME serve --resume day.replay --listen 127.0.0.1:0 --ticks 3 --record day.replay --force", 2,
           {"overwrite"});
    expect("$GAME serve --resume day.replay --listen 127.0.0.1:0 --ticks 3 --record next.replay", 0);
    expect("$GAME replay verify next.replay --json", 0, {R"("verified": true, "ticks": 3,)"});
    expect("$GAME bisect day.replay next.replay", 0, {"agree"});
}

TEST_CASE_FIXTURE(PlantedGame, "tracing, logging, recording and serving change no hash") {
    const std::string world = " --set 'city.blocks=[2,2]' --set population.cars=20 --ticks 30 --json";
    const std::string hash = R"( | grep -o '"hash": "[0-9a-f]*"' | tail -1)";
    expect("$GAME run --log-level off --threads 1" + world + hash + " | tee plain", 0, {"hash"});
    expect("$GAME run --log-level debug --trace trace --record watched --profile" + world + hash + " | cmp - plain", 0);
    expect("$GAME serve --listen 127.0.0.1:0 --record served" + world + hash + " | cmp - plain", 0);
}
