#include "sim/mechanics/searches.hpp"

#include <doctest/doctest.h>

#include "sim/mechanics/mechanics.hpp"
#include "sim/world/step.hpp"

namespace borough::searches_test {
namespace {

TEST_CASE("however many ask, the oldest searches are served until the budget is spent") {
    MapData ground;
    ground.facts.high = {10_m, 10_m};
    Registry registry;
    World world(registry, Map::decode(Map::encode(ground)).or_throw());
    REQUIRE(set_up(world, {}).empty());
    constexpr uint32_t askers = 5000;
    // Each of the four queues has 200 steps, and serves one more when it has spent exactly those.
    const uint32_t steps_per_second = 4 * 200 * world.tick_rate();
    for (const auto& [steps, expected] : {std::pair{0U, 44U}, {30U, 20U}, {1000U, 4U}}) {
        Searches<int> searches;
        for (uint32_t row = 0; row < askers; ++row) searches.ask(row, row * 37 % askers);
        std::vector<Tick> served;
        searches.serve(world, steps_per_second, [&, taken = steps](int& /*finder*/, uint32_t row) {
            served.push_back(row * 37 % askers);
            return taken;
        });
        std::ranges::sort(served);
        REQUIRE(served.size() == expected);
        CHECK(served.back() == expected - 1);
    }
}

}  // namespace
}  // namespace borough::searches_test
