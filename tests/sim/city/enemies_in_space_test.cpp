#include "sim/city/enemies/approach.hpp"
#include "sim/city/enemies/perception.hpp"
#include "sim/mechanics/weapons.hpp"
#include "tests/sim/city/arena.hpp"

namespace borough::test::arena {
namespace {

const std::string stands_still = R"(without = ["roam", "keep_distance"])";

double gap_in_space(Town& town, std::string_view a, std::string_view b) {
    return std::hypot(town.gap(a, b), feet(town, a) - feet(town, b));
}

}  // namespace

TEST_CASE("in space: an enemy sees and shoots a player on a balcony, and not through its floor") {
    for (const auto& [seed, rate] : trials) {
        Town town(balcony_map(),
                  person("p", {5, 2.5, 4}) + placed("mage", "out", {5, -3, 0}, stands_still) +
                      placed("mage", "under", {5, 5, 0}, stands_still),
                  seed, rate);
        town.run(1.4);
        CHECK(town.get<Perception>("out").target == town.id("p"));
        CHECK(!town.get<Perception>("under").target);
        CHECK(town.health("p") == 90);
    }
}

TEST_CASE("in space: an enemy's sight has its range in space") {
    for (const auto& [detect, is_seen] : {std::pair{"6.7", false}, {"6.9", true}}) {
        Town town(balcony_map(),
                  person("p", {5, 2.5, 4}) +
                      placed("mage", "e", {5, -3, 0}, stands_still + ";perception = { detect = " + detect + " }"));
        town.run(0.3);
        CHECK(static_cast<bool>(town.get<Perception>("e").target) == is_seen);
    }
}

TEST_CASE("in space: a guard who sees harm done from a balcony chases up the stairs") {
    for (const auto& [seed, rate] : trials) {
        Town town(balcony_map(),
                  person("p", {1, 2.5, 4}) + person("victim", {1, -2, 0}) +
                      placed("guard", "g", {-5, 0, 0}, "perception = { memory = 10 }") +
                      placed("guard", "under", {5, 6, 0}),
                  seed, rate);
        town.order("fire", {{"entity", "p"}, {"weapon", "pistol"}, {"target", "victim"}});
        town.run(2);
        town.save_and_load();
        REQUIRE(town.run_until(10, [&] { return town.health("p") < 100; }));
        CHECK(feet(town, "g") == doctest::Approx(4));
        CHECK(!town.get<Perception>("under").target);
    }
}

TEST_CASE("in space: an enemy keeps its distance from a player on another floor, without leaving its own") {
    for (const double y : {-13.0, 0.0}) {
        Town town(balcony_map(),
                  person("p", {8, 2.5, 4}, "health = { points = 1000 }") +
                      placed("mage", "e", {8, y, 0}, "perception = { detect = 20 };keep_distance = { range = 8 }"));
        town.run(6, [&] { REQUIRE(feet(town, "e") < 0.01); });
        CHECK(town.activity("e") == "hold");
        CHECK(std::abs(gap_in_space(town, "e", "p") - 8.5) <= 0.5);
        CHECK(town.health("p") < 1000);
    }
}

TEST_CASE("in space: an enemy whose target is hidden by a floor finds a place that has a line of fire") {
    struct Case {
        bake::Vec3 enemy;
        bake::Vec3 hiding_place;
    };
    for (const Case& c : {Case{{5, 6, 0}, {5, 6, 4}}, Case{{5, 6, 4}, {5, 6, 0}}}) {
        Town town(balcony_map(), person("p", c.hiding_place) +
                                     placed("mage", "e", c.enemy, "perception = { memory = 20, lose = 30 }"));
        town.order("set", {{"entity", "e"}, {"field", "perception.target"}, {"value", "p"}});
        town.run(1);
        CHECK(town.acts<Attack>().empty());
        town.save_and_load();
        CHECK(town.run_until(20, [&] { return town.health("p") < 100; }));
    }
}

}  // namespace borough::test::arena
