#include "sim/mechanics/interactions.hpp"

#include "sim/city/enemies/perception.hpp"
#include "sim/mechanics/health.hpp"
#include "tests/sim/city/town.hpp"

namespace borough::test {
namespace {

void order_interaction(Town& town, const char* how, const char* target = "t") {
    town.order("interact", {{"entity", "p"}, {"target", target}, {"how", how}});
    town.tick();
}

}  // namespace

TEST_CASE("someone who is talked to stops, turns to face the speaker, and later goes on") {
    for (const auto& [seed, rate] : trials) {
        Town town(entity("player", "p", 5, 1) + entity("pedestrian", "t", 0, 0), seed, rate);
        town.order("move_to", {{"entity", "t"}, {"to", at(50, 0)}});
        REQUIRE(town.run_until(9, [&] { return town.x("t") > 4.8; }));
        order_interaction(town, "talk");
        CHECK(town.acts<Interaction<How::talk>>("p").at(0).what.target == town.id("t"));
        town.run(2);
        CHECK(town.speed("t") == 0);
        CHECK(town.get<Body>("t").facing == angle_of(town.position("p") - town.position("t")));
        SUBCASE("in time") { town.run(3); }
        SUBCASE("at a shot") {
            town.order("gunshot", {{"at", at(0, 20)}});
            town.run(1);
        }
        CHECK(town.speed("t") > 1);
    }
}

TEST_CASE("knocking out, searching and waking each need a target in the right condition") {
    for (const auto& [seed, rate] : trials) {
        Town town(entity("player", "p", 0, 0) + entity("player", "t", 1.4, 0), seed, rate);
        for (const char* how : {"search", "wake", "knock_out"}) order_interaction(town, how);
        CHECK(town.activity("t") == "asleep");
        for (const char* how : {"talk", "knock_out", "search", "wake"}) order_interaction(town, how);
        CHECK(town.activity("t") == "idle");
        order_interaction(town, "knock_out");
        town.run(29.8);
        CHECK(town.activity("t") == "asleep");
        town.run(0.4);
        CHECK(town.activity("t") == "idle");
        town.order("hit", {{"entity", "t"}, {"damage", 100}});
        for (const char* how : {"wake", "search"}) order_interaction(town, how);
        CHECK(town.refusals() ==
              "the target is not down\nthe target is awake\nthe target is asleep\nthe target is asleep\nthe target is "
              "dead\n");
        CHECK(town.acts<Interaction<How::knock_out>>("p").size() == 2);
        CHECK(town.acts<Interaction<How::search>>("p").size() == 2);
        CHECK(town.acts<Interaction<How::wake>>("p").size() == 1);
    }
}

TEST_CASE("what is meant for people is refused for a dog") {
    Town town(entity("player", "p", 0, 0) + entity("dog", "rex", 0.8, 0));
    for (const char* how : {"talk", "search", "wake", "knock_out"}) order_interaction(town, how, "rex");
    CHECK(town.acts<Refused>("p").size() == 4);
    CHECK(town.refusals().starts_with("the target is not another person"));
    CHECK(town.get<Health>("rex").condition == Condition::awake);
}

TEST_CASE("a guard who sees a knock-out gives chase, and talk does not stop it") {
    Town town(entity("player", "p", 0, 0) + entity("pedestrian", "t", 1, 0) + entity("guard", "guard", -8, 0));
    order_interaction(town, "knock_out");
    REQUIRE(town.run_until(5, [&] { return town.gap("guard", "p") < 1.5; }));
    order_interaction(town, "talk", "guard");
    town.order("place", {{"entity", "p"}, {"at", at(0, 10)}});
    town.run(1);
    CHECK(town.acts<Interaction<How::talk>>().size() == 1);
    CHECK(town.speed("guard") > 1);
}

}  // namespace borough::test
