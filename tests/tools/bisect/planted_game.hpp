#pragma once

#include <doctest/doctest.h>
#include <sys/wait.h>

#include <cstdio>

#include "tests/support/paths.hpp"
#include "tests/support/runs.hpp"

namespace borough::test {

struct PlantedGame {
    ScratchDir folder;
    std::string output;

    // `line` is for a shell, in the folder, with the program as $GAME and the one with later rules as $NEWER.
    int shell(const std::string& line) {
        const std::string whole = "cd '" + folder.path().string() +
                                  "' && export BOROUGH_CACHE=cache BOROUGH_RUNNERS=store GAME='" +
                                  program("planted_game").string() + "' NEWER='" + program("planted_game_2").string() +
                                  "' && { " + line + "; } 2>&1";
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

    // Runs `line` beside a command that takes --ready-file, whose first address is then $ADDRESS and whose id is $PID.
    static std::string beside(const std::string& command, const std::string& line) {
        return "rm -f ready; " + command +
               " --ready-file ready 2>log & PID=$!; "
               "while [ ! -f ready ] && kill -0 $PID; do sleep 0.05; done; ADDRESS=$(cut -d'\"' -f4 ready); " +
               line + "; status=$?; kill $PID 2>/dev/null; wait; cat log; exit $status";
    }

    void write_scenario(const std::string& component) {
        folder.write("game.toml", "map = \"open\"\n[[entity]]\nprefab = \"player\"\nname = \"ann\"\nscore = {}\n" +
                                      component + " = {}\n");
    }

    void record_with(const std::string& component) {
        write_scenario(component);
        expect("$GAME run game.toml --ticks 100 --record run.replay --checkpoint-every 1", 0);
        expect("$GAME replay verify run.replay --json", 0, {R"("verified": true, "ticks": 100)"});
    }
};

}  // namespace borough::test
