// What enemies, patrollers and dogs make of things in the way.

#include "content/scenario/scenario.hpp"
#include "sim/city/city.hpp"
#include "sim/city/dogs/dog.hpp"
#include "sim/city/enemies/perception.hpp"
#include "sim/city/patrol/route_patrol.hpp"
#include "sim/mechanics/health.hpp"
#include "tests/sim/city/obstacles.hpp"

namespace borough::test {
namespace {

std::string hardy_player(double x, double y) { return entity("player", "p", x, y, "health.points = 16000"); }

bool player_is_hit(Town& town, double seconds) {
    const double before = town.health("p");
    return town.run_until(seconds, [&] { return town.health("p") < before; });
}

const std::string pen_of_walls = wall(-3, -3, 3, -3) + wall(3, -3, 3, 3) + wall(3, 3, -3, 3) + wall(-3, 3, -3, -3);

std::string beat(const std::string& points, const std::string& mode = "sequential") {
    return "[[route]]\nname = \"r\"\nmode = \"" + mode + "\"\npoints = [" + points + "]\n";
}

std::string warnings_in(const std::string& scenario) {
    static const Registry registry = city_registry();
    const scenario::Loaded loaded = scenario::load_scenario(registry, {"t.toml", "map = \"open\"\n" + scenario});
    REQUIRE(loaded.mistakes.empty());
    std::string lines;
    for (const scenario::Diagnostic& warning : loaded.warnings) lines += warning.where() + " " + warning.message + "\n";
    return lines;
}

}  // namespace

TEST_CASE("obstacles: every enemy gets at a player behind a row of cars") {
    for (const std::string prefab : {"guard", "fire_elemental", "mage"}) {
        for (const double behind : {1.16, 3.0}) {
            INFO(prefab, " ", behind);
            Town town(row_of_cars(3) + hardy_player(0, behind) +
                      entity(prefab, "e", 0, -4, "perception.hostile = true"));
            CHECK(player_is_hit(town, 10));
        }
    }
}

TEST_CASE("obstacles: an enemy that was shut out comes again when a way opens") {
    Town town(pen_of_cars() + hardy_player(0, 0) + entity("guard", "e", 0, -12, "perception.hostile = true"));
    CHECK(!player_is_hit(town, 12));
    CHECK(town.gap("e", "p") < 4.6);
    town.order("despawn", {{"entity", "east"}});
    CHECK(player_is_hit(town, 5));
}

TEST_CASE("obstacles: an enemy that keeps its distance moves to regain sight") {
    for (const std::string building : {"[8, 1], [10, 1], [10, 3], [8, 3]", "[2, 1], [10, 1], [10, 9], [2, 9]"}) {
        for (const Trial trial : trials) {
            INFO(building, " at ", trial.tick_rate, " Hz");
            Town town("[[building]]\npoints = [" + building + "]\n" + entity("mage", "e", 0, 0) + hardy_player(11, 0),
                      trial.seed, trial.tick_rate);
            town.run(3);
            send_to(town, 11, 2.4);
            town.run(10);
            CHECK(town.get<Perception>("e").sees_target);
            CHECK(town.activity("e") == "hold");
            CHECK(town.gap("e", "p") == doctest::Approx(11.5).epsilon(0.05));
            CHECK(player_is_hit(town, 3));
        }
    }
}

TEST_CASE("obstacles: an enemy keeps its distance from a player who runs against one in plain view") {
    for (const Trial trial : trials) {
        INFO(trial.tick_rate, " Hz");
        Town town("[prefab.player]\nhealth.points = 16000\n" + entity("obstacle", "o", 0, 0, box_keys(1, 8)) +
                      entity("mage", "e", -12, 0),
                  trial.seed, trial.tick_rate);
        const std::string player = town.join(1, -1, 0);
        town.hold({.player = 1, .pace = 255});
        double nearest = 100;
        town.run(6, [&] { nearest = std::min(nearest, town.gap("e", player)); });
        REQUIRE(town.get<Perception>("e").sees_target);
        CHECK(nearest > 10.5);
    }
}

TEST_CASE("obstacles: an enemy waits in sight at a barricaded door, and comes in when it is cleared") {
    Town town("[[wall]]\npoints = [[0, 1], [0, 10], [20, 10], [20, -10], [0, -10], [0, -1]]\n" +
              entity("player", "p", 6, 0) + entity("obstacle", "o", -0.5, 0, box_keys(6, 1, 90)) +
              entity("fire_elemental", "e", -2.5, 0, R"(without = ["ranged", "attack_switch"])"));
    town.run(15);
    CHECK(town.get<Perception>("e").sees_target);
    town.order("despawn", {{"entity", "o"}});
    CHECK(town.run_until(10, [&] { return town.gap("e", "p") < 2; }));
}

TEST_CASE("obstacles: place takes along a dog on the lead, and those who stand on a platform") {
    Town town(long_street + dog_and_walker(0, 4.75) + entity("platform", "deck", 0, 30, "line_patrol.speed = 0") +
              entity("player", "p", 0.5, 30) + entity("dog", "pup", 2, 30, "owner = \"p\"") +
              entity("player", "q", 0, 33));
    town.run(1);
    town.order("place", {{"entity", "walker"}, {"at", at(120, 4.75)}});
    town.order("place", {{"entity", "deck"}, {"at", at(-90, 60)}});
    town.run(3, [&] {
        REQUIRE(town.get<Dog>("rex").on_lead);
        REQUIRE(town.get<Dog>("pup").on_lead);
        REQUIRE(town.gap("rex", "walker") < 2.75);
    });
    CHECK(town.x("rex") > 110);
    CHECK(town.gap("p", at(-89.5, 60)) < 0.2);
    CHECK(town.gap("q", at(0, 33)) < 0.2);
}

TEST_CASE("obstacles: a point that cannot be reached is reported once, and floods no other act") {
    for (const std::string& pen : {pen_of_walls, pen_of_cars()}) {
        for (const std::string mode : {"sequential", "ping_pong", "random"}) {
            INFO(pen, mode);
            Town town(pen + beat("{ at = [0, -9] }, { at = [0, 0] }", mode) + entity("guard", "g", 0, -10), 1, 20);
            town.run(120);
            CHECK(town.refusals() == "cannot reach point 1 of route \"r\"\n");
            CHECK(town.acts<Arrive>().size() == 1);
        }
    }
}

TEST_CASE("obstacles: a point is reported again only after it has been reached") {
    Town town(pen_of_cars() + beat("{ at = [0, -9] }, { at = [0, 0] }, { at = [6, -9] }") +
              entity("guard", "g", 0, -10));
    town.run(60);
    CHECK(town.acts<Refused>().size() == 1);
    town.order("place", {{"entity", "south"}, {"at", at(40, 40)}});
    REQUIRE(town.run_until(40, [&] { return town.acts<Arrive>().back().what.point == 1; }));
    REQUIRE(town.run_until(40, [&] { return town.acts<Arrive>().back().what.point == 2; }));
    town.order("place", {{"entity", "south"}, {"at", at(0, -3.1)}});
    town.run(60);
    CHECK(town.acts<Refused>().size() == 2);
}

TEST_CASE("obstacles: a patroller waits beside one that covers its point") {
    Town town(entity("obstacle", "o", 0, 0, "body = { shape = \"circle\", radius = 1.6 }") +
              beat("{ at = [0, 0], radius = 0.1, wait = 3 }, { at = [0, -9], wait = 60 }") +
              entity("guard", "g", 0, -6, "route_patrol.route = \"r\""));
    town.run(20);
    REQUIRE(town.acts<Arrive>().size() == 2);
    CHECK(town.acts<Arrive>().back().what.point == 1);
}

TEST_CASE("obstacles: a scenario warns of a point that cannot be reached") {
    const std::string route = beat("{ at = [0, -9] }, { at = [0, 0] }");
    const std::string guard = entity("guard", "g", 0, -10);
    const std::string by_guard = "t.toml:5:29 point 1 of route \"r\" cannot be reached by its patroller \"g\"\n";
    const std::string narrow = wall(-200, -4, -0.4, -4) + wall(0.4, -4, 200, -4);
    CHECK(warnings_in(route + guard + pen_of_walls) == by_guard);
    CHECK(warnings_in(route + guard + pen_of_cars()) == by_guard);
    CHECK(warnings_in(route + entity("guard", "g", 0, -10, "body.radius = 0.5") + narrow) == by_guard);
    CHECK(warnings_in(route + pen_of_walls).ends_with("point 1 of route \"r\" cannot be reached from its point 0\n"));
    CHECK(warnings_in(route + guard + narrow + parked_car("a", 0, -6.5)).empty());
    CHECK(warnings_in(route + entity("guard", "g", 0, -10, "route_patrol.flying = true") + pen_of_walls).empty());
}

}  // namespace borough::test
