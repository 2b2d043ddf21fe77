#include "protocol/io/signals.hpp"

#include <doctest/doctest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "tests/support/paths.hpp"

namespace borough::test {
namespace {

TEST_CASE("a signal that ends the process removes the files that are unfinished, and no others") {
    const ScratchDir folder;
    for (const char* name : {"done", "half", "quarter", "target"}) folder.write(name, "text");
    std::filesystem::create_symlink("target", folder / "link");
    const pid_t child = fork();
    if (child == 0) {
        std::signal(SIGTERM, SIG_DFL);
        end_at_stop_signals();
        const UnfinishedFile half(folder / "half");
        { const UnfinishedFile done(folder / "done"); }
        const UnfinishedFile quarter(folder / "quarter");
        const UnfinishedFile link(folder / "link");
        { const UnfinishedFile done(folder / "done"); }
        std::raise(SIGTERM);
        _exit(0);
    }
    int status = 0;
    REQUIRE(waitpid(child, &status, 0) == child);
    REQUIRE(WIFSIGNALED(status));
    CHECK(WTERMSIG(status) == SIGTERM);
    for (const char* name : {"half", "quarter"}) CHECK(!std::filesystem::exists(folder / name));
    for (const char* name : {"done", "link", "target"}) CHECK(std::filesystem::exists(folder / name));
}

TEST_CASE("work that outlasts its deadline is ended as by SIGTERM") {
    const pid_t child = fork();
    if (child == 0) {
        catch_stop_signals();
        const StopDeadline deadline(1);
        sleep(60);
        _exit(0);
    }
    int status = 0;
    REQUIRE(waitpid(child, &status, 0) == child);
    REQUIRE(WIFSIGNALED(status));
    CHECK(WTERMSIG(status) == SIGTERM);
}

}  // namespace
}  // namespace borough::test
