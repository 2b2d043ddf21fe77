#include "tests/sim/traffic/town.hpp"

namespace borough::test {
namespace {

// For eastbound cars only. Without it they would have priority.
bake::Layout with_sign(bool stop) {
    bake::Layout layout = crossroads();
    layout.signs = {{.at = {-12, 0}, .stop = stop, .travel = {1, 0}}};
    return layout;
}

TEST_CASE("a car halts at a stop sign on an empty road, and not at a give-way sign") {
    for (const uint32_t rate : {10U, 30U, 120U}) {
        for (const bool stop : {true, false}) {
            Town town(baked(with_sign(stop)), {.tick_rate = rate});
            const EntityId car = town.car({-120, -lane_middle}, 0_deg, {100, -lane_middle}, 0_deg);
            double slowest_at_line = 100;
            REQUIRE(town.run_until(20, [&] {
                if (town.at(car).x > -14) slowest_at_line = std::min(slowest_at_line, town.speed(car));
                return town.at(car).x > -5;
            }));
            CHECK((stop ? slowest_at_line == 0 : slowest_at_line > 5));
        }
    }
}

TEST_CASE("each car of a queue halts at a stop sign, and then gives way") {
    Town town(baked(with_sign(true)));
    std::map<EntityId, bool> has_halted;
    for (int i = 0; i < 4; ++i) has_halted[town.car({-20.0 - 7 * i, -lane_middle}, 0_deg, {100, -lane_middle}, 0_deg)];
    const EntityId crossing = town.car({lane_middle, -60}, 90_deg, {lane_middle, 100}, 90_deg);
    CHECK(town.run_until(60, [&] {
        bool all_are_over = true;
        for (auto& [car, halted] : has_halted) {
            const double x = town.at(car).x;
            halted = halted || (x > -14 && town.speed(car) == 0);
            if (x > -5) REQUIRE((halted && town.at(crossing).y > 0));
            all_are_over = all_are_over && x > 0;
        }
        return all_are_over;
    }));
}

TEST_CASE("at an all-way stop, the first to halt goes first") {
    bake::Layout layout = crossroads();
    layout.signs = {{.at = {0, 0}, .stop = true}};
    const auto map = baked(layout);
    for (const double lead : {-4, 4}) {
        Town town(map);
        const EntityId east = town.car({-60 + lead, -lane_middle}, 0_deg, {100, -lane_middle}, 0_deg);
        const EntityId north = town.car({lane_middle, -60}, 90_deg, {lane_middle, 100}, 90_deg);
        REQUIRE(town.run_until(30, [&] { return town.at(east).x > 0 || town.at(north).y > 0; }));
        CHECK((town.at(east).x > 0) == (lead > 0));
        CHECK(town.run_until(20, [&] {
            REQUIRE(!town.any_cars_touch());
            return town.at(east).x > 20 && town.at(north).y > 20;
        }));
    }
}

}  // namespace
}  // namespace borough::test
