#include "sim/city/tasks.hpp"
#include "sim/mechanics/health.hpp"
#include "tests/sim/city/town.hpp"

namespace borough::test {
namespace {

void fire(Town& town, const char* weapon, const char* target = "t") {
    town.order("fire", {{"entity", "p"}, {"weapon", weapon}, {"target", target}});
    town.run(3);
}

std::string duel(double range) { return entity("player", "p", 0, 0) + entity("player", "t", range, 0); }

}  // namespace

TEST_CASE("each weapon does its damage within its range, and walls stop them all") {
    struct Case {
        const char* weapon;
        double range;
        double damage;
    };
    for (const Case& c : {Case{"pistol", 59, 34}, Case{"pistol", 61, 0}, Case{"fireball", 12, 10},
                          Case{"fists", 1.4, 10}, Case{"fists", 1.6, 0}}) {
        Town open(duel(c.range));
        fire(open, c.weapon);
        CHECK(open.health("t") == 100 - c.damage);
    }
    for (const char* weapon : {"pistol", "dart", "fireball", "grenade", "fists"}) {
        Town walled(wall(0.7, -9, 0.7, 9) + duel(1.4));
        fire(walled, weapon);
        CHECK(walled.health("t") == 100);
        CHECK(walled.activity("t") == "idle");
    }
}

TEST_CASE("a shot hits the first body in its way") {
    for (const auto& [seed, rate] : trials) {
        Town town(duel(20) + entity("player", "between", 10, 0.2), seed, rate);
        fire(town, "pistol");
        CHECK(town.health("between") == 66);
        CHECK(town.health("t") == 100);
    }
}

TEST_CASE("a dart is silent and puts a person to sleep for 30 s") {
    for (const auto& [seed, rate] : trials) {
        Town town(duel(24), seed, rate);
        fire(town, "dart");
        CHECK(!town.acts<Shot>("p").at(0).what.loud);
        town.run(26.8);
        CHECK(town.activity("t") == "asleep");
        town.run(0.4);
        CHECK(town.activity("t") == "idle");
    }
}

TEST_CASE("a blast's damage falls with distance") {
    for (const auto& [seed, rate] : trials) {
        Town town(duel(15) + entity("player", "near", 15, 3) + entity("player", "far", 15, -7), seed, rate);
        fire(town, "grenade");
        CHECK(town.activity("t") == "dead");
        CHECK(town.health("near") == doctest::Approx(40).epsilon(0.03));
        CHECK(town.health("far") == 100);
    }
}

TEST_CASE("a scenario adds weapons and alters built-in ones") {
    Town town("[weapon.rifle]\nrange = 150\ndamage = 60\n[weapon.pistol]\ndamage = 5\n" + duel(50));
    fire(town, "rifle");
    fire(town, "pistol");
    CHECK(town.health("t") == 35);
}

TEST_CASE("a player comes back at its post, and another body lies until no player can see it") {
    for (const auto& [seed, rate] : trials) {
        Town town(duel(9) + entity("pedestrian", "victim", 0, 30), seed, rate);
        town.order("place", {{"entity", "t"}, {"at", at(-150, 0)}});
        for (const char* name : {"t", "victim"}) town.order("hit", {{"entity", name}, {"damage", 500}});
        town.run(9.9);
        CHECK(town.activity("t") == "dead");
        CHECK(town.acts<Death>().size() == 2);
        town.run(30);
        CHECK(town.position("t") == at(9, 0));
        CHECK(town.health("t") == 100);
        CHECK(town.activity("victim") == "dead");
        for (const char* name : {"t", "p"}) town.order("despawn", {{"entity", name}});
        town.run(1.1);
        CHECK(!town.world().find("victim"));
    }
}

TEST_CASE("tasks end in done or failed, and the entity then stands until it is resumed") {
    for (const auto& [seed, rate] : trials) {
        Town town(long_street + "[[building]]\npoints = [[10, 7], [30, 7], [30, 27], [10, 27]]\n" +
                      entity("pedestrian", "p", 0, 4.75) + entity("player", "t", -20, 4.75),
                  seed, rate);
        town.order("move_to", {{"entity", "p"}, {"to", at(20, 30)}, {"speed", 2}});
        REQUIRE(town.run_until(30, [&] { return !town.acts<TaskDone>("p").empty(); }));
        town.run(5);
        CHECK(town.gap("p", at(20, 30)) < 0.3);
        town.order("move_to", {{"entity", "p"}, {"to", at(20, 17)}});
        town.run(1);
        CHECK(town.acts<TaskFailed>("p").at(0).what.reason.view() == "there is no way there");
        town.order("follow", {{"entity", "p"}, {"target", "t"}, {"urgent", true}});
        town.run(15);
        CHECK(town.gap("p", "t") < 2);
        town.order("despawn", {{"entity", "t"}});
        town.order("gunshot", {{"at", at(0, 0)}});
        town.run(2);
        CHECK(town.acts<TaskFailed>("p").size() == 2);
        CHECK(town.speed("p") == 0);
        town.order("go_indoors", {{"entity", "p"}});
        CHECK(town.run_until(60, [&] { return town.get<Body>("p").indoors; }));
        town.order("resume", {{"entity", "p"}});
        const Point door = town.position("p");
        town.tick();
        CHECK(!town.get<Body>("p").indoors);
        CHECK(town.run_until(120, [&] { return town.gap("p", door) > 10; }));
    }
}

}  // namespace borough::test
