#include "protocol/io/child_process.hpp"

#include <doctest/doctest.h>

#include <csignal>

namespace borough::test {

TEST_CASE("a child's status is as a shell gives it") {
    CHECK(ChildProcess("sh", {"-c", "exit 3"}).wait() == 3);
    CHECK(ChildProcess("/no/such/program", {}).wait() == ChildProcess::could_not_start);
    ChildProcess sleeper("sleep", {"60"});
    CHECK(sleeper.status() == std::nullopt);
    sleeper.signal(SIGKILL);
    CHECK(sleeper.wait() == 128 + SIGKILL);
}

TEST_CASE("a child does not outlive its ChildProcess") {
    const int id = ChildProcess("sleep", {"60"}).id();
    CHECK(kill(id, 0) != 0);
}

}  // namespace borough::test
