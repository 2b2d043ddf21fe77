#include <set>

#include "sim/city/dogs/dog.hpp"
#include "sim/city/tasks.hpp"
#include "sim/mechanics/health.hpp"
#include "tests/sim/city/town.hpp"

namespace borough::test {
namespace {

void send_walker(Town& town, double x, double y, bool urgent = false) {
    town.order("move_to", {{"entity", "walker"}, {"to", at(x, y)}, {"urgent", urgent}});
}

void check_lead(const Town& town) {
    REQUIRE(town.get<Dog>("rex").on_lead);
    REQUIRE(town.gap("rex", "walker") <= 2.75);
}

// Which of front, left, back and right the dog is nearest.
int side_of_walker(const Town& town) {
    return (angle_of(town.position("rex") - town.position("walker")) - town.get<Body>("walker").facing + 45_deg).raw /
           (90_deg).raw;
}

}  // namespace

TEST_CASE("a dog heels at changing spots, circles its walker, and keeps off the carriageway") {
    for (const auto& [seed, rate] : trials) {
        Town town(long_street + dog_and_walker(-100, 4.75), seed, rate);
        send_walker(town, 100, 4.75);
        std::set<int> sides;
        town.run(120, [&] {
            check_lead(town);
            REQUIRE(town.gap("rex", "walker") > 0.44);
            REQUIRE(town.surface("rex") != Surface::carriageway);
            sides.insert(side_of_walker(town));
        });
        CHECK(sides.size() == 4);
        CHECK(town.x("walker") > 30);
    }
}

TEST_CASE("a dog that has missed the ramp of a bridge goes back for it, and is not led along underneath") {
    for (const auto& [seed, rate] : trials) {
        Town town(footbridge + dog_and_walker(-5, 0), seed, rate);
        town.order("move_to", {{"entity", "walker"}, {"to", at(70, 0)}, {"level", 1}});
        REQUIRE(town.run_until(20, [&] { return town.x("walker") > 5; }));
        town.order("place", {{"entity", "rex"}, {"at", at(town.x("walker"), 1)}, {"level", 0}});
        town.run(25, [&] { REQUIRE((town.get<Body>("rex").level == 1 || town.x("rex") < 10)); });
        CHECK(town.get<Body>("rex").level == 1);
        check_lead(town);
    }
}

TEST_CASE("a dog sniffs at a lamp post, while its walker eases, and then trots to close the gap") {
    for (uint64_t seed = 1; seed <= 4; ++seed) {
        Town town(long_street + "[[prop]]\nkind = \"lamp_post\"\nat = [6, 5.6]\n" + dog_and_walker(0, 4.75), seed);
        send_walker(town, 100, 4.75);
        REQUIRE(town.run_until(8, [&] { return town.activity("rex") == "sniff"; }));
        CHECK(town.gap("rex", at(6, 5.6)) < 0.9);
        const double began = town.time();
        town.run(0.8);
        CHECK(town.speed("rex") < 0.02);
        CHECK(town.speed("walker") < 0.8);
        REQUIRE(town.run_until(4, [&] { return town.activity("rex") == "heel"; }));
        CHECK(town.time() - began <= 4.1);
        town.run(4, [&] { check_lead(town); });
        CHECK(town.gap("rex", "walker") < 1.8);
    }
}

TEST_CASE("a taut lead halts the walker and ends a sniff") {
    for (const auto& [seed, rate] : trials) {
        Town town("[tuning.dog]\nsniff_min = 60\nsniff_max = 60\n" + dog_and_walker(0, 0), seed, rate);
        send_walker(town, 100, 0);
        REQUIRE(town.run_until(60, [&] { return town.get<Dog>("rex").taut_ticks > 0; }));
        REQUIRE(town.activity("rex") == "sniff");
        town.run(0.4);
        CHECK(town.speed("walker") < 0.2);
        CHECK(town.activity("rex") == "sniff");
        town.run(0.3);
        CHECK(town.activity("rex") == "heel");
    }
}

TEST_CASE("a dog sits once its walker has been still for 3 s, until they move off") {
    for (const auto& [seed, rate] : trials) {
        Town town(long_street + "[tuning.dog]\nbark_chance = 1\n" + dog_and_walker(0, 4.75), seed, rate);
        town.order("stand", {{"entity", "walker"}});
        town.run(2.8);
        CHECK(town.activity("rex") == "heel");
        town.run(0.4);
        CHECK(town.activity("rex") == "sit");
        send_walker(town, 20, 4.75);
        town.run(0.5);
        CHECK(town.activity("rex") == "heel");
        CHECK(town.acts<Bark>("rex").at(0).what.cause == BarkCause::setting_off);
    }
}

TEST_CASE("the lead holds along a wall and round a sharp corner, at a walk and at a run") {
    for (uint64_t seed = 1; seed <= 6; ++seed) {
        Town town("[[building]]\npoints = [[0, 0], [20, 0], [0, 5]]\n" + dog_and_walker(-2, -1), seed);
        for (const auto& [x, y] :
             {std::pair{3.0, -0.4}, {6.0, -2.0}, {9.0, -0.4}, {12.0, -2.0}, {19.0, -0.4}, {10.0, 3.2}, {-1.0, 0.0}}) {
            const size_t done = town.acts<TaskDone>().size();
            send_walker(town, x, y, seed > 3);
            REQUIRE(town.run_until(40, [&] {
                check_lead(town);
                REQUIRE(town.surface("rex") != Surface::indoors);
                return town.acts<TaskDone>().size() > done;
            }));
        }
    }
}

TEST_CASE("the lead comes off sooner than drag a dog through a wall") {
    for (const auto& [seed, rate] : trials) {
        Town town(wall(-5, 1, 5, 1) + dog_and_walker(-1, 3.6), seed, rate);
        town.order("place", {{"entity", "rex"}, {"at", at(-1, 0)}});
        town.tick();
        CHECK(!town.get<Dog>("rex").on_lead);
        CHECK(town.y("rex") < 1);
        CHECK(town.run_until(10, [&] { return town.get<Dog>("rex").on_lead; }));
    }
}

TEST_CASE("a stray finds the pavement, and wanders, sniffs, rests and follows people along it") {
    for (const auto& [seed, rate] : trials) {
        std::string scenario = long_street + "[population]\npedestrians = 40\n" + entity("dog", "rex", 0, 25);
        for (int x = -120; x <= 120; x += 30)
            scenario += "[[prop]]\nkind = \"tree\"\nat = [" + std::to_string(x) + ", 5.7]\n";
        Town town(scenario, seed, rate);
        REQUIRE(town.run_until(60, [&] { return town.surface("rex") == Surface::pavement; }));
        std::set<std::string> seen;
        town.run(900, [&] {
            REQUIRE(town.surface("rex") != Surface::carriageway);
            seen.insert(town.activity("rex"));
        });
        CHECK(seen == std::set<std::string>{"wander", "sniff", "stand", "sit", "follow"});
    }
}

TEST_CASE("a shot makes a dog yelp and bolt, and it returns to its waiting walker") {
    for (const auto& [seed, rate] : trials) {
        Town town(dog_and_walker(0, 0) + entity("dog", "far", 40, 0), seed, rate);
        send_walker(town, 0, 100);
        town.order("gunshot", {{"at", at(10, 0)}});
        town.run(1);
        CHECK(town.activity("rex") == "bolt");
        CHECK(town.activity("far") != "bolt");
        CHECK(town.acts<Bark>("rex").at(0).what.cause == BarkCause::yelp);
        CHECK(real(town.get<Body>("rex").velocity.x) == doctest::Approx(-9).epsilon(0.01));
        REQUIRE(town.run_until(4.2, [&] { return town.activity("rex") == "return"; }));
        CHECK(town.time() >= 3);
        REQUIRE(town.run_until(15, [&] { return town.get<Dog>("rex").on_lead; }));
        CHECK(town.gap("walker", at(0, 0)) < 0.3);
        town.run(10);
        CHECK(town.y("walker") > 5);
    }
}

TEST_CASE("a dog bolts into a dead end and stays in it, and returns round a U-shaped building") {
    for (const auto& [seed, rate] : trials) {
        Town town(u_shaped_building + dog_and_walker(2, 0), seed, rate);
        town.order("gunshot", {{"at", at(-5, 0)}});
        town.run(2.5, [&] { REQUIRE(town.surface("rex") != Surface::indoors); });
        CHECK(town.x("rex") > 7);
        town.order("place", {{"entity", "walker"}, {"at", at(15, 0)}});
        CHECK(town.run_until(25, [&] { return town.get<Dog>("rex").on_lead; }));
        CHECK(town.x("rex") > 12);
    }
}

TEST_CASE("a dog is a stray for good when its walker is too far, dies, goes or is replaced") {
    std::vector<Command> fate;
    SUBCASE("too far") { fate = {{"place", {{"entity", "rex"}, {"at", at(100, 0)}}}}; }
    SUBCASE("dead") { fate = {{"hit", {{"entity", "walker"}, {"damage", 100}}}}; }
    SUBCASE("replaced in the same slot") {
        fate = {{"despawn", {{"entity", "walker"}}},
                {"spawn", {{"prefab", "dog_walker"}, {"name", "walker"}, {"at", at(0, 0)}}}};
    }
    for (const auto& [seed, rate] : trials) {
        Town town(dog_and_walker(0, 0), seed, rate);
        town.run(1);
        for (const Command& command : fate) town.order(command.name, command.arguments);
        town.run(0.3);
        CHECK(town.id("walker").slot == 0);
        CHECK(!town.get<Dog>("rex").owner);
        CHECK(!town.get<Dog>("rex").on_lead);
        CHECK(!town.get<DogWalker>("walker").pet);
    }
}

TEST_CASE("a dart does nothing to a dog, a wound makes it bolt, and the dead stay dead") {
    for (const auto& [seed, rate] : trials) {
        Town town(entity("dog", "rex", 0, 0) + entity("player", "p", 5, 0), seed, rate);
        town.order("fire", {{"entity", "p"}, {"weapon", "dart"}, {"target", "rex"}});
        town.run(0.5);
        CHECK(town.acts<Hit>().empty());
        CHECK(town.get<Health>("rex").condition == Condition::awake);
        town.order("hit", {{"entity", "rex"}, {"damage", 29}, {"from", at(0, 9)}});
        town.run(0.5);
        CHECK(town.activity("rex") == "bolt");
        town.order("hit", {{"entity", "rex"}, {"damage", 1}});
        town.tick();
        const Point fell_at = town.position("rex");
        town.order("gunshot", {{"at", fell_at}});
        town.run(40);
        CHECK(town.activity("rex") == "dead");
        CHECK(town.position("rex") == fell_at);
    }
}

}  // namespace borough::test
