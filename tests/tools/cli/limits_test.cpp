// The limits of docs/command-line.md.

#include "tests/support/limits.hpp"

#include <algorithm>

#include "tests/support/shell.hpp"

namespace borough::test {
namespace {

TEST_CASE_FIXTURE(Shell, "limits: threads") {
    const auto running = [this](int64_t threads) {
        return run(with_number("borough run --map open --ticks 1 --threads @", threads)) == 0 ? "" : err;
    };
    check_limits({{"most", 256, running, "from 1 to 256"}, {"fewest", 1, running, "from 1 to 256", -1}});
}

TEST_CASE_FIXTURE(Shell, "limits: 200 mistakes are shown, and the rest are counted") {
    for (const int64_t count : {200, 201}) {
        folder.write("a.toml", "map = 'open'\n" + numbered_copies("wrong@ = 1\n", count));
        CHECK(run("borough check a.toml") == 2);
        CHECK(err.find("wrong199") != std::string::npos);
        CHECK(err.find("wrong200") == std::string::npos);
        CHECK_MESSAGE(err.find(with_number("@ mistakes", count)) != std::string::npos, err.substr(err.size() - 200));
    }
}

TEST_CASE_FIXTURE(Shell, "limits: the ticks of a run") {
    // The run ends when its reader does.
    const auto running = [this](int64_t ticks) {
        run(with_number("borough run --map open --ticks @ --hashes - | head -n 1", ticks));
        return out.starts_with("0 ") ? "" : "it did not start: " + err;
    };
    check_limits({{"ticks", 2'147'483'647, running, "from 0 to 2147483647"}});
}

}  // namespace
}  // namespace borough::test
