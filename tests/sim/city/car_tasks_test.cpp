#include "sim/city/tasks.hpp"
#include "sim/city/traffic/driver.hpp"
#include "sim/mechanics/health.hpp"
#include "sim/mechanics/lights.hpp"
#include "tests/sim/city/town.hpp"

namespace borough::test {

TEST_CASE("a taxi fetches a passenger through traffic and sets them down, from tasks alone") {
    for (const auto& [seed, rate] : trials) {
        Town town(street_grid() + "[population]\ncars = 12\n" + entity("car", "taxi", -60, -1.6, "facing = 0") +
                      entity("pedestrian", "fare", 50, 95),
                  seed, rate);
        town.order("stand", {{"entity", "fare"}});
        town.order("move_to", {{"entity", "taxi"}, {"to", at(50, 95)}});
        REQUIRE(town.finishes("taxi", 200));
        CHECK(town.gap("taxi", at(50, 98.4)) < 1.2);
        town.order("enter", {{"entity", "fare"}, {"target", "taxi"}, {"seat", "passenger"}});
        REQUIRE(town.finishes("fare", 10));
        CHECK(town.activity("taxi") == "parked");
        // Just behind it, so it must go round.
        town.order("move_to", {{"entity", "taxi"}, {"to", at(30, 95)}});
        REQUIRE(town.finishes("taxi", 300));
        town.order("exit", {{"entity", "fare"}});
        REQUIRE(town.finishes("fare", 1));
        CHECK(town.gap("fare", at(30, 97)) < 1.2);
        for (const char* name : {"taxi", "fare"}) town.order("resume", {{"entity", name}});
        CHECK(town.run_until(60, [&] { return town.gap("taxi", "fare") > 50 && town.speed("fare") > 0.5; }));
        CHECK(town.acts<Hit>().empty());
        CHECK(town.refusals().empty());
    }
}

TEST_CASE("a police car chases a running player round corners, and pulls up beside them") {
    for (const auto& [seed, rate] : trials) {
        Town town(street_grid() + entity("car", "police", -30, -1.6, "facing = 0"), seed, rate);
        const std::string player = town.join(1, 30, -5);
        town.order("follow", {{"entity", "police"}, {"target", player}, {"urgent", true}});
        double fastest = 0;
        const auto watch = [&] { fastest = std::max(fastest, town.speed("police")); };
        town.hold({.player = 1, .pace = pace_sprint});
        town.run(10, watch);
        town.hold({.player = 1, .direction = -90_deg, .pace = pace_sprint});
        town.run(9, watch);
        CHECK(town.gap("police", player) < 25);
        town.hold({.player = 1});
        town.run(8);
        CHECK(town.gap("police", player) < 10);
        CHECK(town.speed("police") == 0);
        CHECK(fastest > 15);
        CHECK(town.acts<Hit>().empty());
        town.order("leave", {{"player", 1}});
        town.run(0.2);
        CHECK(town.acts<TaskFailed>("police").at(0).what.reason.view() == "the target has gone");
    }
}

TEST_CASE("only an urgent car runs a red light, and it does so slowly and without touching cross traffic") {
    const auto speeds_through_red = [](bool urgent) {
        std::vector<double> speeds;
        for (int wait = 0; wait < 60; wait += 10) {
            Town town(street_grid() + "[population]\ncars = 30\n", 1);
            World& world = town.world();
            town.run(wait);
            const auto is_clear = [&](Point place, Metres room, EntityId but) {
                for (uint32_t row = 0; row < world.table<Driver>().size(); ++row) {
                    const EntityId other = world.id_of(world.table<Driver>().slot_of(row));
                    if (other != but && within(world.get<Body>(other).position, place, room)) return false;
                }
                return true;
            };
            REQUIRE(town.run_until(60, [&] { return is_clear(at(-50, -1.6), 20_m, {}); }));
            town.order("spawn", {{"prefab", "car"}, {"name", "car"}, {"at", at(-45, -1.6)}, {"facing", 0}});
            town.order("move_to", {{"entity", "car"}, {"to", at(60, -3)}, {"urgent", urgent}});
            Index<Lane> lane;
            REQUIRE(town.run_until(200, [&] {
                REQUIRE(is_clear(town.position("car"), 2_m, town.id("car")));
                const Index<Lane> now = town.get<Driver>("car").lane;
                const Index<Signal> signal = now && now != lane ? world.map().lanes[now].signal : Index<Signal>{};
                if (signal && light_of(world, signal).light == Light::red) speeds.push_back(town.speed("car"));
                lane = now;
                return !town.acts<TaskDone>().empty();
            }));
        }
        return speeds;
    };
    CHECK(speeds_through_red(false).empty());
    const std::vector<double> speeds = speeds_through_red(true);
    REQUIRE(!speeds.empty());
    CHECK(*std::max_element(speeds.begin(), speeds.end()) < 5.5);
}

TEST_CASE("a car keeps to a given speed, stands when told, and drives straight on through anything") {
    for (const auto& [seed, rate] : trials) {
        Town town(long_street + entity("car", "car", -140, -1.6, "facing = 0"), seed, rate);
        town.order("move_to", {{"entity", "car"}, {"to", at(100, -3)}, {"speed", 6}});
        town.run(15, [&] { REQUIRE(town.speed("car") < 6.05); });
        CHECK(town.speed("car") > 5.8);
        town.order("stand", {{"entity", "car"}});
        town.run(4);
        CHECK(town.activity("car") == "parked");
        CHECK(town.y("car") == doctest::Approx(-1.625).epsilon(0.03));
        const double from = town.x("car");
        town.order("spawn", {{"prefab", "player"}, {"name", "p"}, {"at", at(from + 20, -1.6)}});
        town.order("drive", {{"entity", "car"}, {"speed", 20}});
        town.run(2);
        CHECK(town.x("car") - from == doctest::Approx(40).epsilon(0.002));
        CHECK(town.activity("p") == "dead");
    }
}

TEST_CASE("a car's task fails with the reason") {
    Town town(long_street + entity("car", "car", 0, -1.6, "facing = 0") + entity("car", "lost", 0, 50) +
              entity("car", "taken", 50, -1.6, "facing = 0"));
    town.join(1, 50, -3.4);
    town.order("move_to", {{"entity", "car"}, {"to", at(0, 150)}});
    town.order("move_to", {{"entity", "lost"}, {"to", at(0, 0)}});
    town.order("move_to", {{"entity", "taken"}, {"to", at(100, 0)}});
    town.hold({.player = 1}, button_enter);
    town.run(1);
    CHECK(town.acts<TaskFailed>("car").at(0).what.reason.view() == "no street that the car can reach goes there");
    CHECK(town.acts<TaskFailed>("lost").at(0).what.reason.view() == "the car is not on a street");
    CHECK(town.acts<TaskFailed>("taken").at(0).what.reason.view() == "a player took the wheel");
    town.order("stand", {{"entity", "taken"}});
    town.tick();
    CHECK(town.refusals() == "a player is at the wheel\n");
}

}  // namespace borough::test
