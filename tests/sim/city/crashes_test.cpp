#include "sim/mechanics/health.hpp"
#include "sim/mechanics/seats.hpp"
#include "sim/mechanics/vehicle_collisions.hpp"
#include "sim/mechanics/vehicles.hpp"
#include "sim/mechanics/weapons.hpp"
#include "tests/sim/city/town.hpp"

namespace borough::test {
namespace {

// It rolls east at that speed, with no throttle.
void set_rolling(Town& town, const char* car, double speed) {
    town.order("control", {{"entity", car}});
    town.order("push", {{"entity", car}, {"velocity", Velocity{Speed{at(speed, 0).x.raw}, 0_mps}}});
}

double depth_inside(Town& town, const char* car, const char* other) {
    const auto collider = [&](const char* name) { return collider_of(town.world(), town.id(name).slot); };
    return real(length(way_out_of_collider(collider(car), collider(other))));
}

double degrees_turned(const Town& town, const char* car, Angle from) {
    return (town.get<Body>(car).facing - from).signed_steps() * 360.0 / 65536;
}

void seat(Town& town, const char* person, const char* car, const char* place) {
    town.order("enter", {{"entity", person}, {"target", car}, {"seat", place}});
    REQUIRE(town.run_until(10, [&] { return town.world().has<Rider>(town.id(person)); }));
}

}  // namespace

TEST_CASE("a car that hits a parked one side-on shoves it, and momentum is kept") {
    for (const auto& [seed, rate] : trials) {
        for (const int mass : {700, 1400, 14000}) {
            INFO(rate, " ticks a second, ", mass, " kg");
            Town town(empty_car("a", -6, 0, "facing = 0; body.mass = 1400") +
                          empty_car("b", 0, 0, "facing = 90; body.mass = " + std::to_string(mass)),
                      seed, rate);
            set_rolling(town, "a", 20);
            REQUIRE(town.run_until(1, [&] { return !town.acts<Crash>().empty(); }));
            const Happening<Crash> crash = town.acts<Crash>()[0];
            CHECK((crash.by == town.id("a") && crash.what.target == town.id("b")));
            CHECK(real(crash.what.speed) == doctest::Approx(20).epsilon(0.01));
            const auto east = [&](const char* car) { return real(town.get<Body>(car).velocity.x); };
            CHECK(east("a") * 1400 + east("b") * mass == doctest::Approx(20 * 1400).epsilon(0.02));
            CHECK(east("b") > east("a"));
            town.run(6, [&] { REQUIRE(depth_inside(town, "a", "b") < 0.05); });
            CHECK(town.x("b") > (mass > 1400 ? 0.1 : 4));
            CHECK(std::abs(degrees_turned(town, "b", 90_deg)) < 2);
        }
    }
}

TEST_CASE("a blow off the centre spins a car, one way or the other") {
    for (const double aside : {-2.0, 2.0}) {
        Town town(empty_car("a", -6, aside, "facing = 0") + empty_car("b", 0, 0, "facing = 90"));
        set_rolling(town, "a", 12);
        REQUIRE(town.run_until(1, [&] { return !town.acts<Crash>().empty(); }));
        town.run(0.3);
        CHECK(degrees_turned(town, "b", 90_deg) * aside < -20);
        town.order("stand", {{"entity", "a"}});
        town.run(8);
        CHECK(town.speed("b") == 0);
        CHECK(!town.get<Vehicle>("b").skidding);
    }
}

TEST_CASE("no car passes through another, or ends in one or beyond a wall, at any speed and angle") {
    for (uint64_t seed = 0; seed < 60; ++seed) {
        CAPTURE(seed);
        Random random(seed, 0, {}, "test.crash");
        const double aside = real(random.between(-0.8_m, 0.8_m));
        const std::string facing = "facing = " + std::to_string(random.below(360));
        Town town(wall(6, -140, 6, 140) + empty_car("a", -12, aside, "facing = 0") + empty_car("b", 0, 0, facing), 1,
                  trials[seed % 3].tick_rate);
        set_rolling(town, "a", real(random.between(8_mps, 90_mps)));
        town.run(6, [&] { REQUIRE((town.x("a") < 6 && town.x("b") < 6)); });
        REQUIRE(!town.acts<Crash>().empty());
        CHECK(town.acts<Crash>()[0].what.target == town.id("b"));
        CHECK(depth_inside(town, "a", "b") < 0.05);
    }
}

TEST_CASE("a wall stops a car, and the crash damages it and its riders by the square of the speed") {
    struct Case {
        double speed;
        size_t crashes;
        double damage;
        double health;
    };
    for (const Case& c : {Case{1.8, 0, 0, 100}, Case{4, 1, 0.026, 100}, Case{15, 1, 0.36, 75}, Case{26, 1, 1, 0}}) {
        CAPTURE(c.speed);
        Town town(wall(2.6, -9, 2.6, 9) + empty_car("car", 0, 0, "facing = 0") + entity("player", "rider", 0, 2));
        seat(town, "rider", "car", "passenger");
        set_rolling(town, "car", c.speed);
        town.run(2);
        REQUIRE(town.acts<Crash>().size() == c.crashes);
        if (c.crashes > 0) CHECK(!town.acts<Crash>()[0].what.target);
        CHECK(std::abs(real(town.get<Vehicle>("car").damage) - c.damage) < 0.01);
        CHECK(std::abs(town.health("rider") - c.health) < 0.5);
        CHECK((town.activity("car") == "wrecked") == (c.damage == 1));
    }
}

TEST_CASE("to press on against a wall, or against a car that is pinned to one, is one crash") {
    Town town(wall(9, -40, 9, 40) + empty_car("car", 0, 0, "facing = 0") + empty_car("pinned", 7.5, 20, "facing = 90") +
              empty_car("lorry", -5, 20, "facing = 0; body.mass = 15000"));
    town.order("drive", {{"entity", "car"}, {"speed", 3}});
    town.order("drive", {{"entity", "lorry"}, {"speed", 9}});
    town.run(8);
    CHECK(town.acts<Crash>("car").size() == 1);
    CHECK(town.acts<Crash>("lorry").size() == 1);
    CHECK(town.acts<Crash>("pinned").size() <= 1);
}

TEST_CASE("a wreck takes no controls until it is mended, and a car can be made proof against damage") {
    Town town(wall(9, -40, 9, 40) + empty_car("car", 0, 0, "facing = 0") +
              empty_car("tank", 0, 20, "facing = 0; vehicle.wrecked_at = \"never\""));
    set_rolling(town, "car", 40);
    set_rolling(town, "tank", 40);
    town.run(2);
    CHECK(town.get<Vehicle>("tank").damage == 0_x);
    town.order("control", {{"entity", "car"}, {"throttle", -1}});
    town.run(1);
    CHECK(town.refusals() == "the car is a wreck\n");
    CHECK(town.speed("car") == 0);
    town.order("set", {{"entity", "car"}, {"field", "vehicle.damage"}, {"value", 0}});
    town.order("control", {{"entity", "car"}, {"throttle", -1}});
    town.run(1);
    CHECK(town.speed("car") > 1);
}

TEST_CASE("a car grips in a gentle turn, and skids under full lock or the handbrake") {
    struct Case {
        Ratio steering;
        bool handbrake;
        double least_slip;
        double most_slip;
    };
    for (const auto& [seed, rate] : trials) {
        for (const Case& c : {Case{0.1_x, false, 0, 5}, Case{1_x, false, 8, 30}, Case{0.4_x, true, 35, 180}}) {
            INFO(rate, " ticks a second, steering ", real(c.steering));
            Town town(empty_car("car", -60, -40, "facing = 0"), seed, rate);
            set_rolling(town, "car", 18);
            town.order("control", {{"entity", "car"}, {"steering", c.steering}, {"handbrake", c.handbrake}});
            double slip = 0;
            town.run(1.5, [&] {
                if (town.speed("car") > 2)
                    slip = std::max(slip, degrees_turned(town, "car", angle_of(town.get<Body>("car").velocity)));
                REQUIRE(town.speed("car") <= 18);
            });
            CHECK(slip >= c.least_slip);
            CHECK(slip <= c.most_slip);
            town.order("control", {{"entity", "car"}});
            CHECK(town.run_until(4, [&] { return !town.get<Vehicle>("car").skidding; }));
        }
    }
}

TEST_CASE("controls hold until `resume`, which gives the car back to its driver") {
    Town town(long_street + entity("car", "car", -100, -1.6, "facing = 0"));
    town.order("control", {{"entity", "car"}, {"throttle", 0.5_x}});
    town.run(4);
    CHECK(town.get<Vehicle>("car").throttle == 0.5_x);
    CHECK(town.speed("car") == doctest::Approx(real(town.get<Vehicle>("car").engine) * 2).epsilon(0.02));
    town.order("control", {{"entity", "car"}, {"brake", 1}});
    town.run(6);
    CHECK(town.speed("car") == 0);
    town.order("resume", {{"entity", "car"}});
    town.run(6);
    CHECK(town.speed("car") > 5);
}

TEST_CASE("traffic that is rammed stands for a moment, and then drives on") {
    Town town(long_street + entity("car", "victim", -100, -1.6, "facing = 0") +
              empty_car("ram", -110, -1.6, "facing = 0"));
    set_rolling(town, "ram", 12);
    REQUIRE(town.run_until(3, [&] { return !town.acts<Crash>().empty(); }));
    town.order("control", {{"entity", "ram"}, {"brake", 1}});
    town.run(2.5);
    CHECK(town.speed("victim") == 0);
    CHECK(town.run_until(15, [&] { return town.speed("victim") > 5; }));
}

TEST_CASE("traffic hits a car that turns up too near to stop for, and any car hits an obstacle that moves") {
    for (int wait = 0; wait < 12; ++wait) {
        Town town(long_street + entity("car", "car", -140, -1.6, "facing = 0"));
        town.run(12 + wait / 30.0);
        const Point ahead = town.position("car") + Offset{4.7_m, 0_m};
        town.order("spawn", {{"prefab", "car"}, {"at", ahead}, {"facing", 0}, {"without", "driver"}});
        town.run(1);
        CHECK(!town.acts<Crash>().empty());
    }
    Town yard(empty_car("car", -20, 0, "facing = 0") +
              entity("obstacle", "gate", 0, 0, "facing = 90; body.half_length = 8; line_patrol.angle = 90"));
    set_rolling(yard, "car", 15);
    yard.run(3);
    CHECK((yard.acts<Crash>().size() == 1 && yard.x("car") < 0));
}

TEST_CASE("ordinary traffic has no crashes") {
    for (const auto& [seed, rate] : trials) {
        Town town("map = \"city\"\n[city]\nblocks = [2, 2]\n[population]\npedestrians = 60\ncars = 50\n", seed, rate);
        town.run(180);
        CHECK(town.acts<Crash>().empty());
    }
}

TEST_CASE("a rider is shot through the window, and shoots out of it") {
    for (const double side : {-1.0, 1.0}) {
        Town town(empty_car("car", 0, 0, "facing = 0") + entity("player", "driver", 0, 2) +
                  entity("player", "gunman", 0, 12 * side));
        seat(town, "driver", "car", "driver");
        town.order("fire", {{"entity", "gunman"}, {"weapon", "pistol"}, {"target", "driver"}});
        town.order("fire", {{"entity", "driver"}, {"weapon", "pistol"}, {"target", "gunman"}});
        town.run(1);
        CHECK(town.health("driver") == 66);
        CHECK(town.health("gunman") == 66);
    }
}

TEST_CASE("a player fires from a moving car, and a shot at the bonnet hurts nobody") {
    Town town(empty_car("car", 0, 0, "facing = 0") + entity("player", "target", 40, 0.4));
    const std::string self = town.join(1, 0, 2);
    town.hold({.player = 1}, button_enter);
    town.run(0.2);
    town.join(2, 1.9, -10);
    town.hold({.player = 2, .aim = 90_deg}, button_fire);
    town.run(0.5);
    CHECK(town.acts<Shot>().size() == 1);
    CHECK(town.health(self) == 100);
    town.hold({.player = 1, .throttle = 127});
    town.run(1);
    town.hold({.player = 1, .throttle = 127}, button_fire);
    town.run(0.2);
    CHECK(town.health("target") == 66);
    CHECK(town.health(self) == 100);
}

TEST_CASE("a driver is pulled out of a stopped car only, and the thief can take the wheel") {
    Town town(empty_car("car", 0, 0, "facing = 0") + entity("player", "owner", 0, -2));
    seat(town, "owner", "car", "driver");
    const std::string thief = town.join(1, 0, 1.6);
    set_rolling(town, "car", 1);
    town.tick();
    town.hold({.player = 1}, button_pull_out);
    town.tick();
    CHECK(town.refusals() == "the car is moving\n");
    town.order("control", {{"entity", "car"}, {"brake", 1}});
    town.run(0.5);
    town.hold({.player = 1}, button_pull_out);
    town.run(0.1);
    REQUIRE(town.acts<PullOut>(thief).size() == 1);
    CHECK(town.acts<PullOut>()[0].what.target == town.id("owner"));
    town.order("enter", {{"entity", "owner"}, {"target", "car"}, {"seat", "driver"}});
    town.run(0.3);
    CHECK(!town.get<Body>("owner").indoors);
    town.hold({.player = 1}, button_enter);
    town.run(0.1);
    CHECK(town.activity(thief) == "driver");
}

}  // namespace borough::test
