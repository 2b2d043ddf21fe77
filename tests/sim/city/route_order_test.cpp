#include <map>
#include <set>

#include "sim/city/patrol/route.hpp"
#include "tests/sim/city/town.hpp"

namespace borough::test {
namespace {

// Up to `most` points as digits, and "." if the route completes.
std::string order_of(RouteMode mode, bool loop, uint32_t points, size_t most = 10, bool shuffle = false,
                     uint32_t seed = 1) {
    const Route route{.mode = mode, .loop = loop, .shuffle = shuffle, .points = {0, points}};
    std::string order;
    std::optional<RouteCursor> cursor = start_of(route, seed);
    for (; cursor && order.size() < most; cursor = next_after(route, *cursor))
        order += static_cast<char>('0' + cursor->point);
    return cursor ? order : order + ".";
}

}  // namespace

TEST_CASE("each mode visits many points, two or one in its order") {
    using enum RouteMode;
    CHECK(order_of(sequential, true, 4) == "0123012301");
    CHECK(order_of(sequential, false, 4) == "0123.");
    CHECK(order_of(reverse, true, 4) == "3210321032");
    CHECK(order_of(reverse, false, 4) == "3210.");
    CHECK(order_of(ping_pong, true, 4) == "0123210123");
    CHECK(order_of(ping_pong, false, 4) == "0123210.");
    CHECK(order_of(sequential, true, 2, 5) == "01010");
    CHECK(order_of(reverse, false, 2) == "10.");
    CHECK(order_of(ping_pong, true, 2, 5) == "01010");
    CHECK(order_of(ping_pong, false, 2) == "010.");
    for (const RouteMode mode : {sequential, reverse, ping_pong}) {
        CHECK(order_of(mode, true, 1, 3) == "000");
        CHECK(order_of(mode, false, 1) == "0.");
    }
    CHECK(order_of(random, false, 1, 3) == "000");
}

TEST_CASE("random picks any point but the current one, evenly, and never completes") {
    const std::string order = order_of(RouteMode::random, false, 4, 12001);
    REQUIRE(order.size() == 12001);
    std::map<std::string, int> steps;
    for (size_t i = 0; i + 1 < order.size(); ++i) ++steps[order.substr(i, 2)];
    CHECK(steps.size() == 12);
    for (const auto& [step, count] : steps) {
        CHECK(step[0] != step[1]);
        CHECK(std::abs(count - 1000) < 130);
    }
}

TEST_CASE("shuffle visits every point once a lap, in new orders, and never one twice running") {
    for (uint32_t points = 2; points <= 6; ++points) {
        const std::string order = order_of(RouteMode::sequential, true, points, size_t{points} * 50, true, points);
        REQUIRE(order.size() == size_t{points} * 50);
        std::set<std::string> laps;
        for (size_t i = 0; i < order.size(); i += points) {
            const std::string lap = order.substr(i, points);
            CHECK(std::set<char>(lap.begin(), lap.end()).size() == points);
            laps.insert(lap);
        }
        CHECK(std::adjacent_find(order.begin(), order.end()) == order.end());
        CHECK(laps.size() >= (points > 2 ? 6 : 1));
    }
    CHECK(order_of(RouteMode::sequential, false, 5, 10, true).size() == 6);
}

}  // namespace borough::test
