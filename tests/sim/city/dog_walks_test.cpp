#include <set>

#include "sim/city/dogs/dog.hpp"
#include "sim/city/pedestrians/pedestrian.hpp"
#include "sim/city/tasks.hpp"
#include "sim/mechanics/health.hpp"
#include "sim/state/value_text.hpp"
#include "tests/sim/city/town.hpp"

namespace borough::test {
namespace {

void require_on_lead(const Town& town, const char* dog, const char* walker) {
    REQUIRE(town.get<Dog>(dog).on_lead);
    REQUIRE(town.gap(dog, walker) <= 2.75);
}

}  // namespace

TEST_CASE("at a signalled crossing a dog waits on the pavement, sits, and crosses with its walker") {
    for (const auto& [seed, rate] : trials) {
        Town town(
            "[[street]]\npoints = [[-40, 0], [40, 0]]\n[[crossing]]\nat = [0, 0]\nsignalled = true\n"
            "[population]\ncars = 2\ndog_walkers = 12\n[tuning.pedestrian]\ntrip = 30\n",
            seed, rate);
        const World& world = town.world();
        const Columns<const Dog> dogs = world.table<Dog>();
        std::set<std::string> crossed;
        std::set<std::string> sat;
        town.run(300, [&] {
            for (uint32_t row = 0; row < dogs.size(); ++row) {
                const std::string dog = entity_text(world.id_of(dogs.slot_of(row)));
                const std::string walker = entity_text(dogs[&Dog::owner][row]);
                require_on_lead(town, dog.c_str(), walker.c_str());
                if (std::abs(town.x(walker)) > 8) continue;
                const bool is_on_the_road = std::abs(town.y(dog)) < 3.25;
                if (is_on_the_road) crossed.insert(dog);
                if (town.get<Pedestrian>(walker).activity != TripStage::wait || town.speed(walker) > 0.1) continue;
                REQUIRE(!is_on_the_road);
                if (town.get<Dog>(dog).activity == DogActivity::sit) sat.insert(dog);
            }
        });
        CHECK(crossed.size() >= 4);
        CHECK(sat.size() >= 2);
        CHECK(town.acts<Hit>().empty());
    }
}

TEST_CASE("two walked dogs meet on a narrow pavement, greet each other and get past") {
    for (uint64_t seed = 1; seed <= 9; ++seed) {
        INFO(seed);
        Town town("[[street]]\npoints = [[-150, 0], [150, 0]]\npavement = 1.6\n" + wall(-50, 4.85, 50, 4.85) +
                      "[tuning.dog]\nbark_chance = 1\n" + dog_and_walker(-8, 4) +
                      entity("dog_walker", "other", 8, 4, "facing = 180") +
                      entity("dog", "fido", 9, 4, "owner = \"other\""),
                  seed, trials[seed % 3].tick_rate);
        town.order("move_to", {{"entity", "walker"}, {"to", at(12, 4)}});
        town.order("move_to", {{"entity", "other"}, {"to", at(-12, 4)}});
        bool has_sniffed = false;
        REQUIRE(town.run_until(35, [&] {
            require_on_lead(town, "rex", "walker");
            require_on_lead(town, "fido", "other");
            REQUIRE(town.gap("rex", "fido") > 0.25);
            REQUIRE(std::min(town.y("rex"), town.y("fido")) > 3);
            has_sniffed = has_sniffed || town.activity("rex") == "sniff" || town.activity("fido") == "sniff";
            return town.acts<TaskDone>().size() == 2;
        }));
        CHECK(has_sniffed);
        CHECK(town.acts<Bark>().at(0).what.cause == BarkCause::dog);
    }
}

TEST_CASE("a dog keeps each spot for 2 to 5 s") {
    for (const auto& [seed, rate] : trials) {
        Town town("[[area]]\npoints = [[-190, -20], [190, -20], [190, 20], [-190, 20]]\n" + dog_and_walker(-100, 0),
                  seed, rate);
        town.order("move_to", {{"entity", "walker"}, {"to", at(150, 0)}});
        town.run(0.5);
        std::vector<double> changes;
        Angle spot = town.get<Dog>("rex").spot;
        town.run(100, [&] {
            if (std::exchange(spot, town.get<Dog>("rex").spot) != town.get<Dog>("rex").spot)
                changes.push_back(town.time());
        });
        REQUIRE(changes.size() > 20);
        for (size_t i = 1; i < changes.size(); ++i) CHECK(std::abs(changes[i] - changes[i - 1] - 3.55) < 1.56);
    }
}

TEST_CASE("a stray follows a pace behind a passer-by, until they step off the kerb") {
    for (const auto& [seed, rate] : trials) {
        Town town(
            long_street + "[tuning.dog]\nfollow_chance = 1\nwhim = 0\nwander = 0.1\n" + entity("dog", "rex", 0, 5.6),
            seed, rate);
        const std::string player = town.join(1, -3, 4.6);
        REQUIRE(town.run_until(60, [&] {
            const double past = town.x(player) - town.x("rex");
            if (std::abs(past) > 2.5)
                town.hold({.player = 1, .direction = past > 0 ? 180_deg : 0_deg, .pace = pace_walk});
            return town.activity("rex") == "follow";
        }));
        town.run(4.5);
        CHECK(town.gap("rex", player) == doctest::Approx(1).epsilon(0.1));
        town.hold({.player = 1, .direction = -90_deg, .pace = pace_run});
        town.run(0.8);
        CHECK(town.activity("rex") == "wander");
        CHECK(town.surface("rex") == Surface::pavement);
    }
}

TEST_CASE("each fright prolongs a bolt, and a dog whose walker is then out of range is a stray for good") {
    for (const auto& [seed, rate] : trials) {
        Town town(dog_and_walker(0, 0), seed, rate);
        for (int shot = 0; shot < 3; ++shot) {
            town.order("gunshot", {{"at", town.position("rex") + at(5, 0)}});
            town.run(2.9, [&] { REQUIRE(town.activity("rex") == "bolt"); });
        }
        CHECK(town.acts<Bark>("rex").size() == 1);
        CHECK(town.get<Dog>("rex").owner == town.id("walker"));
        town.run(2.3);
        CHECK(!town.get<Dog>("rex").owner);
        CHECK(!town.get<DogWalker>("walker").pet);
    }
}

TEST_CASE("a dog whose owner goes indoors without it is a stray, but most of the crowd take theirs in") {
    for (const auto& [seed, rate] : trials) {
        Town ordered(
            long_street + "[[building]]\npoints = [[10, 7], [30, 7], [30, 27], [10, 27]]\n" + dog_and_walker(0, 4.75),
            seed, rate);
        ordered.order("go_indoors", {{"entity", "walker"}});
        REQUIRE(ordered.run_until(60, [&] { return ordered.get<Body>("walker").indoors; }));
        CHECK(!ordered.get<Dog>("rex").owner);
    }
    Town town(
        "map = \"city\"\n[city]\nblocks = [2, 2]\n[population]\ndog_walkers = 60\n[tuning.pedestrian]\ntrip = 40\n");
    const Columns<Dog> dogs = town.world().table<Dog>();
    std::set<EntityId> taken_in;
    size_t most_strays = 0;
    town.run(200, [&] {
        size_t strays = 0;
        for (uint32_t row = 0; row < dogs.size(); ++row) {
            const EntityId id = town.world().id_of(dogs.slot_of(row));
            if (town.world().get<Body>(id).indoors) taken_in.insert(id);
            strays += dogs[&Dog::owner][row] ? 0 : 1;
        }
        most_strays = std::max(most_strays, strays);
    });
    CHECK(taken_in.size() > 40);
    CHECK(most_strays >= 1);
    CHECK(most_strays <= 3);
}

}  // namespace borough::test
