// The program as the first process of a container, which gets no signal that it does not handle.

#include <doctest/doctest.h>

#include "tests/support/shell.hpp"

namespace borough::test {
namespace {

const std::string as_pid_one = "unshare --user --map-root-user --pid --fork --kill-child ";

bool can_make_pid_namespace() { return std::system((as_pid_one + "true 2>/dev/null").c_str()) == 0; }

// Once `wait` has ended, sends SIGTERM. The limit only ends a test that has failed.
int status_at_sigterm(Shell& shell, const std::string& arguments, const std::string& wait) {
    shell.folder.write("script", as_pid_one + "borough " + arguments + " &\n" + wait +
                                     "\nkill $(cat /proc/$!/task/$!/children); wait $!");
    return shell.run("timeout --signal=KILL 120 sh script");
}

TEST_SUITE("pid_namespace" * doctest::skip(!can_make_pid_namespace())) {
    TEST_CASE("as PID 1, SIGTERM ends a command that is still making its map, and it leaves no file") {
        for (const char* arguments :
             {"map bake town.osm -o made/town.map",
              "run --map town.osm --ticks 1 --hashes made/hashes --record made/run.replay",
              "serve --map town.osm --listen 127.0.0.1:0 --http off --record made/day.replay"}) {
            CAPTURE(arguments);
            Shell shell;
            // Its source is a pipe that is held open, so the baker cannot finish first.
            REQUIRE(shell.run("mkdir made && mkfifo town.osm") == 0);
            CHECK_MESSAGE(status_at_sigterm(shell, arguments, "exec 3>town.osm") == 143, shell.err);
            CHECK(std::filesystem::is_empty(shell.folder / "made"));
        }
    }

    TEST_CASE("as PID 1, SIGTERM ends a soak whose server is still making its map") {
        Shell shell;
        REQUIRE(shell.run("mkfifo town.osm") == 0);
        CHECK_MESSAGE(status_at_sigterm(shell, "soak --map town.osm --folder soak", "exec 3>town.osm") == 130,
                      shell.err);
    }

    TEST_CASE("as PID 1, SIGTERM ends a run whose output pipe has no reader") {
        Shell shell;
        REQUIRE(shell.run("mkfifo pipe") == 0);
        const char* run = "run --map open --ticks 1 --hashes hashes --trace pipe";
        CHECK_MESSAGE(status_at_sigterm(shell, run, "until [ -e hashes ]; do sleep 0.02; done") == 143, shell.err);
    }

    TEST_CASE("as PID 1, SIGTERM stops a running server in good order") {
        Shell shell;
        const char* serve = "serve --map open --listen 127.0.0.1:0 --http off --ready-file ready --record day.replay";
        CHECK_MESSAGE(status_at_sigterm(shell, serve, "until [ -e ready ]; do sleep 0.02; done") == 0, shell.err);
        CHECK(shell.run("borough replay verify day.replay") == 0);
    }
}

}  // namespace
}  // namespace borough::test
