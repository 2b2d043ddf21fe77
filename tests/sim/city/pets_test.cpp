#include <set>

#include "sim/city/dogs/dog.hpp"
#include "sim/city/tasks.hpp"
#include "tests/sim/city/town.hpp"

namespace borough::test {
namespace {

// Player 1 joins beside the stray "rex", and adopts it.
std::string adopt_rex(Town& town, bool lead) {
    std::string self = town.join(1, 0, 0);
    town.order("adopt", {{"entity", "rex"}, {"owner", self}, {"lead", lead}});
    town.run(3);
    REQUIRE(town.refusals().empty());
    return self;
}

}  // namespace

TEST_CASE("a pet keeps up with a player who walks and runs, on the lead or off, and has its own life") {
    for (const auto& [seed, rate] : trials) {
        for (const bool lead : {true, false}) {
            CAPTURE(lead);
            Town town(entity("dog", "rex", 1, 1), seed, rate);
            const std::string self = adopt_rex(town, lead);
            std::set<std::string> activities;
            for (const uint8_t pace : {pace_walk, pace_run, uint8_t{0}, pace_walk, uint8_t{0}}) {
                town.hold({.player = 1, .direction = pace == pace_run ? 180_deg : 0_deg, .pace = pace});
                town.run(20, [&] {
                    activities.insert(town.activity("rex"));
                    REQUIRE(town.gap("rex", self) < (lead ? 2.76 : 12));
                    REQUIRE(town.get<Dog>("rex").on_lead == lead);
                });
            }
            for (const char* activity : {"heel", "sit", "sniff"})
                CHECK_MESSAGE(activities.contains(activity), activity);
        }
    }
}

TEST_CASE("a pet comes back after a fright, a long parting and its owner's death") {
    Town town(entity("dog", "rex", 1, 1));
    const std::string self = adopt_rex(town, true);
    const auto comes_back = [&] {
        town.run(0.5);
        return !town.get<Dog>("rex").on_lead && town.run_until(90, [&] { return town.get<Dog>("rex").on_lead; });
    };
    town.order("gunshot", {{"at", at(3, 3)}});
    CHECK(comes_back());
    town.order("place", {{"entity", "rex"}, {"at", at(140, 0)}});
    CHECK(comes_back());
    town.order("hit", {{"entity", self}, {"damage", 100}});
    CHECK(comes_back());
    town.order("disown", {{"entity", "rex"}});
    town.run(0.2);
    CHECK(!town.get<Dog>("rex").owner);
}

TEST_CASE("a pet takes `move_to`, `stand` and `follow`, and comes to heel on `resume`") {
    Town town(wall(10, -6, 10, 6) + entity("dog", "rex", 1, 1) + entity("player", "friend", -20, 10));
    const std::string self = adopt_rex(town, true);
    town.order("move_to", {{"entity", "rex"}, {"to", at(20, 0)}, {"urgent", true}});
    REQUIRE(town.run_until(15, [&] { return !town.acts<TaskDone>("rex").empty(); }));
    CHECK(town.gap("rex", at(20, 0)) < 0.6);
    town.order("stand", {{"entity", "rex"}});
    town.run(60);
    CHECK(town.gap("rex", at(20, 0)) < 1);
    town.order("follow", {{"entity", "rex"}, {"target", "friend"}, {"urgent", true}});
    town.run(20);
    CHECK(town.gap("rex", "friend") < 2);
    town.order("resume", {{"entity", "rex"}});
    CHECK(town.run_until(20, [&] { return town.get<Dog>("rex").on_lead; }));
    CHECK(town.get<Dog>("rex").owner == town.id(self));
}

TEST_CASE("a loose pet rides in its owner's car") {
    Town town(entity("dog", "rex", 1, 1) + empty_car("car", 0, -1.8, "facing = 0"));
    const std::string self = adopt_rex(town, false);
    town.hold({.player = 1}, button_enter);
    REQUIRE(town.run_until(10, [&] { return town.get<Body>("rex").indoors; }));
    town.hold({.player = 1, .throttle = 127});
    town.run(6);
    town.hold({.player = 1, .buttons = button_brake});
    town.run(5);
    town.hold({.player = 1}, button_enter);
    town.run(0.5);
    CHECK(town.x(self) > 40);
    CHECK(!town.get<Body>("rex").indoors);
    CHECK(town.gap("rex", self) < 3);
}

}  // namespace borough::test
