#include "sim/city/traffic/pursuit.hpp"

#include "sim/mechanics/health.hpp"
#include "sim/mechanics/vehicle_collisions.hpp"
#include "tests/sim/city/town.hpp"

namespace borough::test {
namespace {

const std::string police_car = entity("car", "police", -130, -1.6, "facing = 0");

void send_police(Town& town, const std::string& target, bool ram = false) {
    town.order("pursue", {{"entity", "police"}, {"target", target}, {"ram", ram}});
}

bool pulls_up_by(Town& town, const std::string& target, double seconds) {
    return town.run_until(seconds, [&] { return town.gap("police", target) < 8 && town.speed("police") < 0.1; });
}

}  // namespace

TEST_CASE("a pursuer passes a queue by the oncoming lane, and pulls up by its target") {
    for (const auto& [seed, rate] : trials) {
        std::string street = long_street + police_car;
        for (int i = 0; i < 8; ++i) street += empty_car("queued" + std::to_string(i), -70 + 6.5 * i, -1.6);
        Town town(street, seed, rate);
        const std::string player = town.join(1, 100, -5);
        send_police(town, player);
        CHECK(pulls_up_by(town, player, 25));
        town.run(5);
        CHECK(town.speed("police") == 0);
        CHECK(town.acts<Hit>().empty());
        CHECK(town.acts<Crash>().empty());
    }
}

TEST_CASE("a pursuer leaves the road and goes round a building, and afterwards finds the road again") {
    for (const auto& [seed, rate] : trials) {
        Town town(long_street + police_car + "[[building]]\npoints = [[-25, 20], [25, 20], [25, 40], [-25, 40]]\n",
                  seed, rate);
        const std::string player = town.join(1, 0, 55);
        send_police(town, player);
        town.run(5);
        town.save_and_load();
        REQUIRE(pulls_up_by(town, player, 35));
        town.order("resume", {{"entity", "police"}});
        REQUIRE(town.run_until(70, [&] { return bool{town.get<Driver>("police").lane}; }));
        CHECK_FALSE(town.world().has<Pursuer>(town.id("police")));
        CHECK(town.run_until(30, [&] { return town.speed("police") > 8; }));
        CHECK(town.acts<Crash>().empty());
    }
}

TEST_CASE("with `ram` it hits a person or a fleeing car, and without it keeps behind") {
    for (const auto& [seed, rate] : trials) {
        Town walker(long_street + police_car, seed, rate);
        const std::string player = walker.join(1, -40, -12);
        send_police(walker, player, true);
        CHECK(walker.run_until(20, [&] { return !walker.acts<Hit>().empty(); }));

        for (const bool ram : {false, true}) {
            Town town(street_grid() + entity("car", "police", -80, -1.6, "facing = 0") +
                          entity("car", "thief", -30, -1.6, "facing = 0"),
                      seed, rate);
            send_police(town, "thief", ram);
            town.run(30);
            CHECK(town.acts<Crash>("police").empty() == !ram);
            CHECK(town.gap("police", "thief") < 35);
        }
    }
}

TEST_CASE("a car that rams a standing one backs off for a run at it, and does not circle it") {
    Town town(long_street + empty_car("target", -60, -1.6, "facing = 0; body.mass = 16000") +
              entity("car", "police", -60, -6, "facing = 0"));
    send_police(town, "target", true);
    town.run(30);
    const auto is_hard = [](const auto& crash) { return crash.what.speed > 4_mps; };
    CHECK(std::ranges::count_if(town.acts<Crash>("police"), is_hard) >= 2);
}

TEST_CASE("a car that is knocked off the road drives back to it") {
    Town town(long_street + entity("car", "car", -100, -1.6, "facing = 0"));
    town.run(2);
    town.order("push", {{"entity", "car"}, {"velocity", Velocity{0_mps, -24_mps}}});
    REQUIRE(town.run_until(3, [&] { return town.y("car") < -10; }));
    CHECK(town.run_until(40, [&] { return std::abs(town.y("car")) < 3 && town.speed("car") > 7; }));
}

TEST_CASE("traffic pulls over for an urgent car, and goes on once it has passed") {
    for (const auto& [seed, rate] : trials) {
        Town town(long_street + police_car + entity("car", "other", -90, -1.6, "facing = 0; driver.pace = 0.5"), seed,
                  rate);
        send_police(town, town.join(1, 120, -5));
        REQUIRE(town.run_until(15, [&] { return town.x("police") > town.x("other"); }));
        CHECK(town.y("other") < -2.2);
        CHECK(town.speed("other") < 3);
        CHECK(town.run_until(15, [&] { return town.speed("other") > 5 && town.y("other") > -1.9; }));
        CHECK(town.acts<Crash>().empty());
    }
}

TEST_CASE("a pursuer crosses a busy city and hits nobody") {
    for (const auto& [seed, rate] : trials) {
        Town town(street_grid() + "[population]\ncars = 25\npedestrians = 300\n" +
                      entity("car", "police", -60, -101.6, "facing = 0"),
                  seed, rate);
        const std::string player = town.join(1, 5, 60);
        town.run(10);
        send_police(town, player);
        CHECK(town.run_until(45, [&] { return town.gap("police", player) < 15; }));
        CHECK(town.acts<Hit>().empty());
    }
}

TEST_CASE("a pursuit fails when its target goes, and is refused for what is no car") {
    Town town(long_street + police_car + entity("pedestrian", "thief", 100, 5));
    town.order("pursue", {{"entity", "thief"}, {"target", "police"}});
    send_police(town, "police");
    send_police(town, "thief");
    town.run(3);
    CHECK(town.refusals() == "the entity is not a car\nthe target cannot be pursued\n");
    town.order("despawn", {{"entity", "thief"}});
    town.run(6);
    CHECK(town.acts<TaskFailed>("police").at(0).what.reason.view() == "the target has gone");
    CHECK(town.speed("police") == 0);
}

}  // namespace borough::test
