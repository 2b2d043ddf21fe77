#include "sim/mechanics/gates.hpp"

#include "sim/city/dogs/dog.hpp"
#include "sim/city/tasks.hpp"
#include "tests/sim/city/town.hpp"

namespace borough::test {
namespace {

// Along the y axis, with a 4 m gate about the origin.
std::string fence(double half_length) {
    return wall(0, -half_length, 0, -2) + wall(0, 2, 0, half_length) +
           "[[gate]]\nname = \"gate\"\nfrom = [0, -2]\nto = [0, 2]\n";
}

bool is_open(const Town& town) { return town.get<Gate>("gate").open; }

}  // namespace

TEST_CASE("a gate opens for a person within 3 m, stays open while they are, and closes 1 s later") {
    for (const auto& [seed, rate] : trials) {
        Town town(fence(200) + entity("player", "p", -8, 0), seed, rate);
        town.order("move_to", {{"entity", "p"}, {"to", at(8, 0)}});
        CHECK(town.activity("gate") == "closed");
        REQUIRE(town.run_until(9, [&] { return is_open(town); }));
        CHECK(town.x("p") == doctest::Approx(-3).epsilon(0.03));
        CHECK(town.activity("gate") == "open");
        REQUIRE(town.run_until(9, [&] {
            REQUIRE(is_open(town));
            return town.x("p") > 3;
        }));
        const double left_at = town.time();
        REQUIRE(town.run_until(2, [&] { return !is_open(town); }));
        CHECK(town.time() - left_at == doctest::Approx(1).epsilon(0.03));
    }
}

TEST_CASE("a gate opens for a car at any speed, before the car is in it") {
    for (const int speed : {3, 40, 100}) {
        Town town(fence(200) + entity("car", "car", -60, 0, "facing = 0"), 1, 20);
        town.order("drive", {{"entity", "car"}, {"speed", speed}});
        REQUIRE(town.run_until(30, [&] {
            REQUIRE(is_open(town) == (town.x("car") + 2.2 >= -3));
            return town.x("car") > 0;
        }));
    }
}

TEST_CASE("a closed gate is a wall to objects, shots, blasts and sight") {
    for (const auto& [seed, rate] : trials) {
        Town town(fence(200) + entity("player", "west", -4, 0) + entity("player", "east", 4, 0) +
                      entity("crate", "crate", -30, 1, "body = { damping = 0, velocity = [100, 0] }") +
                      entity("mage", "mage", 9, 0, "without = [\"roam\", \"keep_distance\", \"ranged\"]"),
                  seed, rate);
        for (const char* weapon : {"pistol", "dart", "fireball"})
            town.order("fire", {{"entity", "west"}, {"weapon", weapon}, {"target", "east"}});
        town.order("blast", {{"at", at(-0.5, -1)}, {"damage", 10}});
        town.run(2);
        CHECK(town.health("west") < 100);
        CHECK(town.health("east") == 100);
        CHECK(town.activity("east") == "idle");
        CHECK(town.x("crate") == doctest::Approx(-0.3).epsilon(0.02));
        town.order("despawn", {{"entity", "gate"}});
        town.order("fire", {{"entity", "west"}, {"weapon", "pistol"}, {"target", "east"}});
        town.tick();
        CHECK(town.health("east") == 66);
    }
}

TEST_CASE("a closing gate eases aside what is in its way") {
    for (const auto& [seed, rate] : trials) {
        Town town(fence(200) + entity("player", "p", -2, 0) + entity("crate", "crate", 0.05, 1), seed, rate);
        town.run(1);
        CHECK(town.position("crate") == at(0.05, 1));
        town.order("place", {{"entity", "p"}, {"at", at(-20, 0)}});
        double last = town.x("crate");
        town.run(2, [&] {
            REQUIRE(town.x("crate") - std::exchange(last, town.x("crate")) <= 1.51 / town.world().tick_rate());
        });
        CHECK(town.x("crate") == doctest::Approx(0.3).epsilon(0.01));
    }
}

TEST_CASE("a gate ignores a dog, and a stray turns back at it") {
    for (const auto& [seed, rate] : trials) {
        Town town(fence(200) + "[[footpath]]\npoints = [[-12, 0], [12, 0]]\n" + entity("dog", "rex", -6, 0), seed,
                  rate);
        int visits = 0;
        bool was_near = false;
        town.run(150, [&] {
            REQUIRE(!is_open(town));
            REQUIRE(town.x("rex") < -0.19);
            const bool is_near = town.x("rex") > (was_near ? -5 : -2);
            visits += is_near && !was_near ? 1 : 0;
            was_near = is_near;
        });
        CHECK(visits >= 3);
    }
}

TEST_CASE("a dog on the lead goes through a gate with its walker") {
    for (const auto& [seed, rate] : trials) {
        Town town(fence(200) + dog_and_walker(-9, 0), seed, rate);
        town.order("move_to", {{"entity", "walker"}, {"to", at(9, 0)}, {"urgent", seed == 2}});
        REQUIRE(town.run_until(40, [&] {
            REQUIRE(town.get<Dog>("rex").on_lead);
            REQUIRE(town.gap("rex", "walker") <= 2.75);
            return !town.acts<TaskDone>().empty();
        }));
        CHECK(town.x("rex") > 5);
    }
}

TEST_CASE("a dog that a gate has shut out after a bolt goes round, or else waits until it gives up") {
    const auto shut_out = [](double fence_length, const Trial& trial) {
        Town town(fence(fence_length) + "[tuning.dog]\nbolt_min = 2\nbolt_max = 2\n" +
                      entity("dog_walker", "walker", -2.5, 1) + entity("dog", "rex", -1, 0, "owner = \"walker\""),
                  trial.seed, trial.tick_rate);
        town.order("gunshot", {{"at", at(-9, 0)}});
        town.run(0.6);
        town.order("place", {{"entity", "walker"}, {"at", at(-7, 0)}});
        REQUIRE(town.run_until(3, [&] { return town.activity("rex") == "return"; }));
        REQUIRE(town.x("rex") > 10);
        REQUIRE(!is_open(town));
        return town;
    };
    for (const Trial& trial : trials) {
        Town round = shut_out(15, trial);
        REQUIRE(round.run_until(20, [&] {
            REQUIRE((std::abs(round.x("rex")) > 0.19 || std::abs(round.y("rex")) > 15));
            return round.get<Dog>("rex").on_lead;
        }));

        Town barred = shut_out(200, trial);
        barred.run(29, [&] { REQUIRE(barred.x("rex") > 0.19); });
        CHECK(barred.activity("rex") == "return");
        CHECK(barred.gap("rex", "gate") < 2.5);
        CHECK(barred.speed("rex") < 0.1);
        barred.run(1.5);
        CHECK(!barred.get<Dog>("rex").owner);

        Town let_in = shut_out(200, trial);
        let_in.run(15);
        let_in.order("spawn", {{"prefab", "player"}, {"at", at(-2, 2)}});
        CHECK(let_in.run_until(5, [&] { return let_in.get<Dog>("rex").on_lead; }));
    }
}

}  // namespace borough::test
