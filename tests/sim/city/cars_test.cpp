#include "sim/city/dogs/dog.hpp"
#include "sim/city/tasks.hpp"
#include "sim/city/traffic/driver.hpp"
#include "sim/mechanics/health.hpp"
#include "tests/sim/city/town.hpp"

namespace borough::test {
namespace {

std::string car_heading_east(const char* name, double x, double y = 0) {
    return entity("car", name, x, y, "facing = 0");
}

// A dog that stays where it is until something happens.
std::string idle_dog(double y) {
    return "[tuning.dog]\nwander = 0.1\nwhim = 10\n" + entity("dog", "rex", 0, y, "facing = 0");
}

}  // namespace

TEST_CASE("a player gets into a stopped car, drives it off the road, and gets out once it has stopped") {
    for (const auto& [seed, rate] : trials) {
        Town town(long_street + entity("car", "car", 0, -1.6, "facing = 0;driver.parked = true"), seed, rate);
        const std::string self = town.join(1, 0, -3.5);
        town.hold({.player = 1, .throttle = 127, .steering = 20}, button_enter);
        town.run(3);
        CHECK(town.activity(self) == "driver");
        CHECK(town.position(self) == town.position("car"));
        CHECK(town.speed("car") == doctest::Approx(12).epsilon(0.03));
        CHECK(town.surface("car") == Surface::ground);
        town.hold({.player = 1, .buttons = button_brake}, button_enter);
        town.run(2);
        CHECK(town.refusals() == "the car is moving\n");
        town.hold({.player = 1}, button_enter);
        town.run(2);
        CHECK(town.activity(self) == "idle");
        CHECK(town.gap(self, "car") == doctest::Approx(1.3).epsilon(0.02));
        CHECK(town.activity("car") == "parked");
        CHECK(town.acts<Hit>().empty());
    }
}

TEST_CASE("a player's car is stopped by walls and by other cars") {
    for (const auto& [seed, rate] : trials) {
        Town town(wall(60, -50, 60, 50) + car_heading_east("car", 0) + entity("car", "other", 30, 0, "facing = 90"),
                  seed, rate);
        town.join(1, 0, -2);
        town.hold({.player = 1, .throttle = 127}, button_enter);
        town.run(10, [&] { REQUIRE(town.x("car") + 2.2 + 0.9 < town.x("other") + 0.01); });
        town.order("despawn", {{"entity", "other"}});
        town.run(10);
        CHECK(town.x("car") == doctest::Approx(57.8).epsilon(0.001));
    }
}

TEST_CASE("seats are limited, nobody gets out into a wall, and a rider whose car goes is left standing") {
    std::string scenario = wall(-9, -1, 9, -1) + entity("car", "car", 0, 0, "facing = 0;vehicle.passengers = 1");
    for (const int i : {0, 1, 2}) scenario += entity("player", "p" + std::to_string(i), i - 1, 4 + 2 * i);
    Town town(scenario);
    town.order("enter", {{"entity", "p0"}, {"target", "car"}});
    town.order("enter", {{"entity", "p1"}, {"target", "car"}, {"seat", "passenger"}});
    town.order("enter", {{"entity", "p2"}, {"target", "car"}, {"seat", "passenger"}});
    town.run(8);
    CHECK(town.activity("p0") == "driver");
    CHECK(town.activity("p1") == "passenger");
    CHECK(town.acts<TaskFailed>("p2").at(0).what.reason.view() == "the car is full");
    town.order("exit", {{"entity", "p1"}});
    town.run(0.2);
    CHECK(town.y("p1") > 1);
    CHECK(town.acts<TaskDone>("p1").at(1).what.task == Order::exit);
    town.order("despawn", {{"entity", "car"}});
    town.tick();
    CHECK(!town.get<Body>("p0").indoors);
    CHECK(town.activity("p0") == "idle");
}

TEST_CASE("a dog on the lead rides with its walker") {
    Town town(dog_and_walker(0, 4) + car_heading_east("car", 0));
    town.order("enter", {{"entity", "walker"}, {"target", "car"}});
    REQUIRE(town.run_until(9, [&] { return town.get<Body>("rex").indoors; }));
    town.order("drive", {{"entity", "car"}, {"speed", 10}});
    town.order("exit", {{"entity", "walker"}});
    town.run(5);
    town.order("stand", {{"entity", "car"}});
    town.run(5);
    CHECK(!town.get<Body>("rex").indoors);
    CHECK(town.get<Dog>("rex").on_lead);
    CHECK(town.x("rex") > 45);
    CHECK(town.gap("rex", "walker") < 2.5);
}

TEST_CASE("a car hurts a person by its speed, once, and walking into a car does no harm") {
    for (const auto& [seed, rate] : trials) {
        for (const auto& [speed, health] :
             {std::pair{0.4_mps, 100}, {3_mps, 91}, {8_mps, 36}, {10_mps, 0}, {100_mps, 0}}) {
            Town town(car_heading_east("car", -3 - real(speed)) + entity("player", "p", 0, 0.3), seed, rate);
            town.order("drive", {{"entity", "car"}, {"speed", speed}});
            town.run(4);
            INFO(real(speed), " m/s at ", rate);
            CHECK(town.health("p") == doctest::Approx(health).epsilon(0.002));
            CHECK(town.acts<Hit>("car").size() == (health < 100 ? 1 : 0));
        }
        Town town(car_heading_east("car", -10), seed, rate);
        town.join(1, 0, 6);
        town.order("drive", {{"entity", "car"}, {"speed", 10}});
        town.hold({.player = 1, .direction = -90_deg, .pace = pace_run});
        town.run(2);
        CHECK(town.acts<Hit>().empty());
    }
}

TEST_CASE("a dog that a slow car strikes tumbles for 1 s, and then bolts") {
    for (const auto& [seed, rate] : trials) {
        for (const Speed speed : {0.8_mps, 4.9_mps}) {
            Town town(idle_dog(0.2) + car_heading_east("car", -3 - real(speed)), seed, rate);
            town.order("drive", {{"entity", "car"}, {"speed", speed}});
            REQUIRE(town.run_until(4, [&] { return town.activity("rex") == "tumble"; }));
            const Point struck_at = town.position("rex");
            const double began = town.time();
            REQUIRE(town.run_until(2, [&] { return town.activity("rex") != "tumble"; }));
            CHECK(town.time() - began == doctest::Approx(1).epsilon(0.02));
            CHECK(town.activity("rex") == "bolt");
            CHECK(town.gap("rex", struck_at) > 0.5);
            CHECK(town.acts<Bark>("rex").back().what.cause == BarkCause::yelp);
            town.run(3);
            CHECK(town.acts<Hit>().size() == 1);
        }
    }
}

TEST_CASE("a dog dodges a fast car with a hop, square to its travel and away from its line") {
    for (const auto& [seed, rate] : trials) {
        for (const double side : {-0.2, 0.2}) {
            Town town(idle_dog(side) + car_heading_east("car", -30), seed, rate);
            town.order("drive", {{"entity", "car"}, {"speed", 12}});
            REQUIRE(town.run_until(3, [&] { return town.activity("rex") == "dodge"; }));
            // It sees the car a second off, and takes 0.2 s and up to a decision to react.
            CHECK((town.x("rex") - town.x("car") - 2.8) / 12 == doctest::Approx(0.75).epsilon(0.05));
            const Point from = town.position("rex");
            town.run(0.2);
            CHECK(town.get<Body>("rex").height > 0.1_m);
            CHECK(town.speed("rex") > 4.5);
            town.run(1);
            CHECK(town.y("rex") / side > 7);
            CHECK(std::abs(town.x("rex") - real(from.x)) < 0.2);
            CHECK(town.acts<Hit>().empty());
            CHECK(town.activity("rex") != "dodge");
        }
    }
}

TEST_CASE("a car that is too fast to dodge kills a dog, which stays where it dropped") {
    for (const auto& [seed, rate] : trials) {
        for (const auto& [speed, from] : {std::pair{5.2_mps, -3.2}, {40_mps, -10.0}}) {
            Town town(idle_dog(0) + car_heading_east("car", from), seed, rate);
            town.order("drive", {{"entity", "car"}, {"speed", speed}});
            town.run(5);
            CHECK(town.activity("rex") == "dead");
            CHECK(town.acts<Death>("car").at(0).what.weapon.view() == "car");
            CHECK(town.gap("rex", at(0, 0)) < 0.6);
        }
    }
}

TEST_CASE("traffic passes a car that a player left in its lane, and clears it away once nobody looks") {
    Town town("map = \"city\"\n[city]\nblocks = [1, 1]\n[population]\ncars = 4\n[tuning.car]\nabandoned = 100\n");
    World& world = town.world();
    const std::string self = town.join(1, 0, 0);
    const EntityId car = world.id_of(world.table<Driver>().slot_of(0));
    world.table<Body>()[&Body::velocity][car.slot] = {};
    const Body taken = world.get<Body>(car);
    town.order("place", {{"entity", self}, {"at", taken.position - left_of(direction_of(taken.facing)) * 2_m}});
    for (int press = 0; press < 2; ++press) {
        town.hold({.player = 1, .buttons = button_brake}, button_enter);
        town.run(1);
    }
    REQUIRE(town.refusals().empty());
    town.run(150);
    REQUIRE(world.alive(car));
    CHECK(within(world.get<Body>(car).position, taken.position, 0.1_m));
    REQUIRE(world.table<Driver>().size() >= 3);
    for (uint32_t row = 0; row < world.table<Driver>().size(); ++row)
        CHECK(world.table<Driver>()[&Driver::stalled][row] < 60_s);
    town.order("leave", {{"player", 1}});
    town.run(2);
    CHECK(!world.alive(car));
    CHECK(town.acts<Hit>().empty());
}

}  // namespace borough::test
