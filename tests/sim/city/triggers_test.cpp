#include "sim/mechanics/audiences.hpp"
#include "sim/mechanics/regions.hpp"
#include "sim/mechanics/timers.hpp"
#include "tests/sim/city/town.hpp"

namespace borough::test {

using Entered = RegionCrossed<true>;
using Left = RegionCrossed<false>;

TEST_CASE("a region reports each entry and each leaving once, at its edge") {
    for (const auto& [seed, rate] : trials) {
        for (const char* shape : {"region.radius = 4", "region.size = [2, 8]; facing = 90"}) {
            Town town(entity("region", "bank", 10, 0, shape) + entity("pedestrian", "passer", 10, 1), seed, rate);
            const std::string self = town.join(1, 0, 0);
            town.hold({.player = 1, .pace = pace_walk});
            REQUIRE(town.run_until(9, [&] { return !town.acts<Entered>().empty(); }));
            CHECK(town.x(self) == doctest::Approx(6.1).epsilon(0.02));
            CHECK(those_inside(town.world(), town.id("bank")) == std::vector{town.id(self)});
            town.save_and_load();
            REQUIRE(town.run_until(9, [&] { return !town.acts<Left>().empty(); }));
            CHECK(town.x(self) == doctest::Approx(14.1).epsilon(0.02));
            CHECK(town.acts<Entered>().size() == 1);
            CHECK(town.acts<Left>(self).at(0).what.region == town.id("bank"));
        }
    }
}

TEST_CASE("a region notices a player in a car, and that one has been removed") {
    Town town(entity("region", "line", 30, 0) + entity("region", "garage", 30, 0, "region.notices = \"cars\"") +
              empty_car("car", 0, 0, "facing = 0"));
    const std::string self = town.join(1, 0, 2);
    town.hold({.player = 1, .throttle = 60}, button_enter);
    REQUIRE(town.run_until(20, [&] { return town.acts<Entered>().size() == 2; }));
    CHECK(town.acts<Entered>(self).at(0).what.region == town.id("line"));
    CHECK(town.acts<Entered>("car").at(0).what.region == town.id("garage"));
    const EntityId car = town.id("car");
    town.run(0.5);
    town.order("despawn", {{"entity", "car"}});
    town.run(0.1);
    REQUIRE(town.acts<Left>().size() == 1);
    CHECK(town.acts<Left>()[0].by == car);
}

TEST_CASE("a large region and a small one notice the same players, who leave when it is removed") {
    for (const char* shape : {"region.radius = 3", "region.radius = 90"}) {
        Town town(entity("region", "zone", 0, 0, shape) + entity("player", "a", 1, 0) + entity("player", "b", -1, 0) +
                  entity("player", "c", 95, 0) + entity("pedestrian", "d", 0, 1));
        town.tick();
        town.order("hit", {{"entity", "b"}, {"damage", 100}});
        town.run(0.1);
        CHECK(those_inside(town.world(), town.id("zone")) == std::vector{town.id("a")});
        town.order("despawn", {{"entity", "zone"}});
        town.run(0.1);
        CHECK((town.acts<Entered>().size() == 2 && town.acts<Left>().size() == 2));
    }
}

TEST_CASE("a region keeps to its own level") {
    Town town(footbridge + entity("region", "under", 40, 0) + entity("player", "above", 40, 0, "level = 1") +
              entity("player", "below", 40, 1));
    town.run(0.2);
    CHECK(those_inside(town.world(), town.id("under")) == std::vector{town.id("below")});
}

TEST_CASE("a timer is due on time at any tick rate, repeats, starts afresh, and ends with its entity") {
    for (const auto& [seed, rate] : trials) {
        Town town(entity("crate", "bomb", 0, 0), seed, rate);
        town.order("timer", {{"name", "fuse"}, {"after", 2}});
        town.order("timer", {{"name", "fuse"}, {"entity", "bomb"}, {"after", 0.5_s}, {"every", 1}});
        town.order("timer", {{"name", "dud"}, {"after", 2}});
        town.run(1);
        town.order("timer", {{"name", "fuse"}, {"after", 2}});
        town.order("cancel_timer", {{"name", "dud"}});
        town.tick();
        town.save_and_load();
        CHECK(ticks_left(town.world(), "fuse", {}) == 2 * rate);
        town.run(2.2);
        town.order("despawn", {{"entity", "bomb"}});
        town.run(3);
        std::vector<long> tenths;
        for (const auto& due : town.acts<TimerDue>()) tenths.push_back(std::lround((due.time - 1.0 / rate) * 10));
        CHECK(tenths == std::vector<long>{5, 15, 25, 30});
        CHECK(!ticks_left(town.world(), "fuse", {}));
    }
}

TEST_CASE("65,536 timers run at once, and one more is refused") {
    Town town("");
    for (uint32_t i = 0; i <= max_timers; ++i) town.order("timer", {{"name", std::to_string(i)}, {"after", 1}});
    town.run(1.5);
    CHECK(town.acts<TimerDue>().size() == max_timers);
    CHECK(town.refusals() == "65536 timers are running, which is the limit\n");
}

TEST_CASE("1,024 reveals stand at once, and one more is refused until one is concealed") {
    Town town(entity("player", "p", 0, 0));
    for (uint32_t i = 0; i <= max_reveals; ++i) town.order("reveal", {{"entity", "p"}, {"team", std::to_string(i)}});
    town.order("conceal", {{"entity", "p"}, {"team", "7"}});
    town.order("reveal", {{"entity", "p"}});
    town.tick();
    CHECK(town.refusals() == "1024 reveals stand, which is the limit\n");
    CHECK(town.world().table<Reveal>().size() == max_reveals);
}

}  // namespace borough::test
