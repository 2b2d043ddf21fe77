#include <map>
#include <set>

#include "sim/city/dogs/dog.hpp"
#include "sim/city/pedestrians/pedestrian.hpp"
#include "sim/city/population.hpp"
#include "sim/city/tasks.hpp"
#include "sim/map/queries.hpp"
#include "sim/mechanics/health.hpp"
#include "sim/mechanics/lights.hpp"
#include "tests/sim/city/town.hpp"

namespace borough::test {
namespace {

const std::string small_city =
    "map = \"city\"\n[city]\nblocks = [3, 3]\n[population]\npedestrians = 300\ndog_walkers = 40\nstrays = 15\n";

template <class F>
void for_each_outdoors(World& world, F visit) {
    const Columns<Walker> walkers = world.table<Walker>();
    for (uint32_t row = 0; row < walkers.size(); ++row) {
        const Body body = world.table<Body>().get(walkers.slot_of(row));
        if (!body.indoors) visit(walkers.slot_of(row), body, walkers.get(row));
    }
}

}  // namespace

TEST_CASE("a trip ends when it first reaches its goal, however short the walkway there is") {
    const std::string staggered =
        "footpath = [{ points = [[-30, 0], [30, 0]], width = 6 }, { points = [[-1, 0], [-1, 30]], width = 6 },"
        " { points = [[0.2, 0], [0.2, -30]], width = 6 }]\n";
    for (uint64_t seed = 1; seed <= 20; ++seed) {
        Town town(staggered + entity("pedestrian", "ann", -1, 20), seed);
        const auto& ways = town.world().map().walkways;
        const auto shortest = std::ranges::min_element(ways, {}, &Walkway::length);
        REQUIRE(shortest->length < 2_m);
        const Index<Walkway> goal{static_cast<uint32_t>(shortest - ways.begin())};
        town.world().put(town.id("ann"), Pedestrian{.pace = 1_x, .goal = goal, .wants_route = true});
        REQUIRE(town.run_until(60, [&] { return town.gap("ann", at(0, 0)) < 5; }));
        const Index<Walkway> approach = town.get<Walker>("ann").way;
        REQUIRE(town.run_until(6, [&] { return town.get<Walker>("ann").way != approach; }));
        CHECK(town.get<Walker>("ann").way == goal);
        CHECK(town.get<Pedestrian>("ann").goal != goal);
    }
}

TEST_CASE("the crowd walks the pavements, crosses on green, uses doors and keeps its numbers") {
    Town town(small_city + "cars = 20\n");
    World& world = town.world();
    const Map& map = world.map();
    std::map<Slot, Index<Crossing>> crossing_of;
    std::map<Surface, int> underfoot;
    std::set<Slot> went_in;
    std::set<Slot> came_out;
    std::map<Index<Signal>, Tick> green_at;
    int crossings_at_signals = 0;
    town.run(240, [&] {
        for (uint32_t i = 0; i < map.signals.size(); ++i) {
            if (light_of(world, {i}).light == Light::green) green_at[{i}] = world.tick();
        }
        if (world.tick() % 3 != 0) return;
        std::array<int, 4> out{};
        for (Slot slot = 0; slot < world.slot_count(); ++slot) {
            if (world.table<Body>()[&Body::indoors][slot]) went_in.insert(slot);
        }
        for_each_outdoors(world, [&](Slot slot, const Body& body, const Walker& walker) {
            ++out.at(static_cast<size_t>(world.get<CrowdMember>(world.id_of(slot)).role));
            if (went_in.contains(slot)) came_out.insert(slot);
            if (world.tick() % 30 == 0) ++underfoot[surface_at(map, body.position, body.level)];
            const Index<Crossing> crossing = walker.way ? map.walkways[walker.way].crossing : Index<Crossing>{};
            if (std::exchange(crossing_of[slot], crossing) == crossing || !crossing || !map.crossings[crossing].signal)
                return;
            // It made up its mind a step before the kerb.
            CHECK(world.tick() - green_at.at(map.crossings[crossing].signal) <= 60);
            ++crossings_at_signals;
        });
        REQUIRE(std::abs(out[0] - 300) <= 8);
        REQUIRE(std::abs(out[1] - 40) <= 4);
        REQUIRE(std::abs(out[2] - 15) <= 2);
    });
    CHECK(crossings_at_signals > 50);
    CHECK(underfoot[Surface::carriageway] < underfoot[Surface::pavement] / 200);
    CHECK(underfoot[Surface::indoors] == 0);
    CHECK(came_out.size() > 50);
}

TEST_CASE("two streams get past each other on a 2 m pavement") {
    std::string scenario = "[[street]]\npoints = [[-150, 0], [150, 0]]\npavement = 2\n";
    const auto name = [](int i) { return "p" + std::to_string(i); };
    for (int i = 0; i < 40; ++i) {
        const double away = 5 + std::floor(i / 2.0) * 0.8;
        scenario += entity("pedestrian", name(i), i % 2 == 0 ? -away : away, 3.9 + i % 3 * 0.35,
                           i % 2 == 0 ? "facing = 0" : "facing = 180");
    }
    Town town(scenario);
    for (int i = 0; i < 40; ++i)
        town.order("move_to", {{"entity", name(i)}, {"to", at((i % 2 == 0 ? 1 : -1) * (60 - i), 4.25)}});
    town.run(45);
    for (int i = 0; i < 40; ++i) CHECK(town.x(name(i)) * (i % 2 == 0 ? 1 : -1) > 10);
}

TEST_CASE("two packed crowds that meet in a narrow passage form files, and get through") {
    constexpr int people = 120;
    const auto name = [](int i) { return "p" + std::to_string(i); };
    const auto sense = [](int i) { return i % 2 == 0 ? 1 : -1; };
    std::string scenario = "footpath = [{ points = [[-90, 60], [-90, 0], [90, 0], [90, 60]], width = 2 }]\n" +
                           wall(-30, 1, 30, 1) + wall(-30, -1, 30, -1);
    for (int i = 0; i < people; ++i) {
        scenario += entity("pedestrian", name(i), -sense(i) * (0.3 + std::floor(i / 6.0) * 0.55), (i / 2 % 3 - 1) * 0.6,
                           i % 2 == 0 ? "facing = 0" : "facing = 180");
    }
    Town town(scenario);
    for (int i = 0; i < people; ++i) {
        const Index<Walkway> goal = nearest_walkway(town.world().map(), at(sense(i) * 90, 50), 0, 5_m);
        town.world().put(town.id(name(i)), Pedestrian{.pace = 1_x, .goal = goal, .wants_route = true});
    }
    town.run(150);
    for (int i = 0; i < people; ++i) CHECK(town.x(name(i)) * sense(i) > 15);
}

TEST_CASE("somebody whose trip leads over the bridge that they are under goes back for its ramp") {
    for (const double x : {3.0, 4.0, 5.0, 7.0}) {
        Town town(footbridge + entity("pedestrian", "ann", x, 0.5));
        const Index<Walkway> goal = nearest_walkway(town.world().map(), at(60, 0), 1, 5_m);
        town.world().put(town.id("ann"),
                         Pedestrian{.pace = 1_x, .goal = goal, .goal_along = 60_m, .wants_route = true});
        CHECK_MESSAGE(town.run_until(30, [&] { return town.get<Body>("ann").level == 1; }), x);
    }
}

TEST_CASE("people run from gunfire, and later go on with their day") {
    Town town(long_street + entity("pedestrian", "near", 10, 4.75) + entity("pedestrian", "far", 100, 4.75));
    town.order("gunshot", {{"at", at(0, 4.75)}});
    town.run(3);
    CHECK(real(town.get<Body>("near").velocity.x) > 4.5);
    CHECK(town.speed("far") < 2);
    town.run(12);
    CHECK(town.speed("near") < 2);
    CHECK(town.surface("near") == Surface::pavement);
}

TEST_CASE("a population that has no pavement, or too little, is an error") {
    CHECK(mistakes_in("[population]\npedestrians = 5\n").find("needs streets") != std::string::npos);
    CHECK(mistakes_in(long_street + "[population]\npedestrians = 50000\n").find("does not fit") != std::string::npos);
}

TEST_CASE("somebody who is sent to the bridge above them goes round by its ramp") {
    for (const auto& [seed, rate] : trials) {
        Town town(footbridge + entity("pedestrian", "ann", 8, 0), seed, rate);
        town.order("move_to", {{"entity", "ann"}, {"to", at(8, 0)}, {"level", 1}});
        CHECK(town.run_until(30, [&] { return !town.acts<TaskDone>().empty(); }));
        CHECK(town.get<Body>("ann").level == 1);
    }
}

}  // namespace borough::test
