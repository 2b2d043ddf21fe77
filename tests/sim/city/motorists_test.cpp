// The people at the wheels of traffic.

#include "sim/city/pedestrians/pedestrian.hpp"
#include "sim/city/traffic/driver.hpp"
#include "sim/city/traffic/swept_path.hpp"
#include "sim/mechanics/health.hpp"
#include "sim/mechanics/seats.hpp"
#include "sim/mechanics/vehicle_collisions.hpp"
#include "sim/state/value_text.hpp"
#include "tests/sim/city/town.hpp"

namespace borough::test {
namespace {

std::string car_going_east(const std::string& name, double x, const std::string& keys = "") {
    return entity("car", name, x, -1.6, "facing = 0;" + keys);
}

}  // namespace

TEST_CASE("a driver sounds the horn at whoever stands in the way, and runs when pulled out") {
    for (const auto& [seed, rate] : trials) {
        Town town(long_street + wall(-150, 0.2, 150, 0.2) + wall(-150, -3.4, -30, -3.4) + car_going_east("car", -90),
                  seed, rate);
        const std::string player = town.join(1, -50, -1.6);
        REQUIRE(town.run_until(30, [&] { return !town.acts<Horn>("car").empty(); }));
        CHECK(town.acts<Horn>()[0].what.target == town.id(player));
        CHECK(town.all_of("pedestrian").empty());

        town.order("place", {{"entity", player}, {"at", at(town.x("car") + 2.8, -1.6)}});
        town.order("pull_out", {{"entity", player}, {"target", "car"}});
        town.tick();
        REQUIRE_MESSAGE(town.all_of("pedestrian").size() == 1, town.refusals());
        const std::string driver = entity_text(town.all_of("pedestrian")[0]);
        CHECK(town.run_until(5, [&] { return town.speed(driver) > 2.5; }));
        town.run(10);
        CHECK(town.activity("car") == "parked");
    }
}

TEST_CASE("a shot through the window hurts a driver, and a car with a dead one stops") {
    for (const int damage : {20, 500}) {
        Town town(long_street + "[weapon.pistol]\ndamage = " + std::to_string(damage) + "\n" +
                  car_going_east("car", -100));
        town.order("stand", {{"entity", "car"}});
        const std::string player = town.join(1, -99, 5);
        town.order("resume", {{"entity", "car"}});
        town.run(0.3);
        town.order("fire", {{"entity", player}, {"weapon", "pistol"}, {"target", "car"}});
        town.run(0.2);
        REQUIRE_MESSAGE(town.acts<Hit>().size() == 1, town.refusals());
        CHECK(town.acts<Hit>()[0].what.target != town.id("car"));
        town.order("place", {{"entity", player}, {"at", at(-90, 30)}});
        town.run(12);
        CHECK(town.activity("car") == (damage == 20 ? "driving" : "parked"));
    }
}

TEST_CASE("`fire` at a car hits its driver from any side, who is not cleared away while it flees") {
    for (const auto& [x, y] : {std::pair(-85.0, -1.6), {-115.0, -1.6}, {-100.0, -15.0}}) {
        Town town(long_street + "[weapon.pistol]\ndamage = 20\n" + car_going_east("car", -100) +
                  entity("pedestrian", "gunman", x, y));
        town.tick();
        town.order("fire", {{"entity", "gunman"}, {"weapon", "pistol"}, {"target", "car"}});
        town.run(0.2);
        REQUIRE_MESSAGE(town.acts<Hit>().size() == 1, town.refusals());
        const EntityId driver = town.acts<Hit>()[0].what.target;
        town.order("stand", {{"entity", "car"}});
        REQUIRE(town.run_until(10, [&] { return town.activity("car") == "parked"; }));
        REQUIRE(get_out(town.world(), driver));
        take_fright(town.world(), driver, town.position("gunman"));
        town.run(3);
        CHECK(town.world().alive(driver));
    }
}

TEST_CASE("drivers flee gunfire, and turn round rather than pass it") {
    for (const auto& [seed, rate] : trials) {
        Town town(long_street + car_going_east("past", -40) + car_going_east("short", -85), seed, rate);
        town.run(1);
        town.order("gunshot", {{"at", at(-50, -5)}});
        double fastest = 0;
        double furthest = -150;
        town.run(14, [&] {
            fastest = std::max(fastest, town.speed("past"));
            furthest = std::max(furthest, town.x("short"));
        });
        CHECK(fastest > 50 / 3.6 * 1.1);
        CHECK(furthest < -60);
        CHECK(town.run_until(20, [&] { return town.x("short") < -100; }));
        CHECK(town.acts<Crash>().empty());
    }
}

TEST_CASE("a driver overtakes a slow car by the next lane, or by the oncoming one when that is empty") {
    for (const auto& [seed, rate] : trials) {
        for (const int lanes : {1, 2}) {
            const double y = lanes == 1 ? -1.6 : -4.9;
            Town town("[[street]]\npoints = [[-195, 0], [195, 0]]\nlanes = " + std::to_string(lanes) + "\n" +
                          entity("car", "slow", -140, y, "facing = 0; driver.pace = 0.2") +
                          entity("car", "quick", -170, y, "facing = 0"),
                      seed, rate);
            for (const char* name : {"slow", "quick"}) town.order("move_to", {{"entity", name}, {"to", at(170, y)}});
            CHECK(town.run_until(25, [&] { return town.x("quick") > town.x("slow") + 15; }));
            CHECK(town.run_until(15, [&] { return town.y("quick") < -1; }));
            CHECK(town.acts<Crash>().empty());
        }
    }
}

TEST_CASE("nobody overtakes into oncoming traffic") {
    for (const auto& [seed, rate] : trials) {
        Town town(long_street +
                      "[prefab.tractor]\nextends = \"car\"\ndriver.pace = 0.2\n[population]\ncars = 6\n"
                      "[mix]\ncars = { car = 2, tractor = 1 }\n",
                  seed, rate);
        const Columns<const Driver> drivers = town.world().table<Driver>();
        const Columns<const Body> bodies = town.world().table<Body>();
        town.run(240, [&] {
            for (uint32_t one = 0; one < drivers.size(); ++one) {
                for (uint32_t other = 0; other < one; ++other)
                    REQUIRE_MESSAGE(
                        real(gap_between(bodies.get(drivers.slot_of(one)), bodies.get(drivers.slot_of(other)))) > 0,
                        "at ", town.time(), " s, at ", rate, " Hz");
            }
        });
    }
}

}  // namespace borough::test
