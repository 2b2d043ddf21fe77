#include "sim/city/traffic/buses.hpp"

#include <set>

#include "sim/city/traffic/driver.hpp"
#include "sim/mechanics/health.hpp"
#include "sim/mechanics/seats.hpp"
#include "sim/mechanics/vehicle_collisions.hpp"
#include "tests/sim/city/town.hpp"

namespace borough::test {
namespace {

const std::string round_line = R"(
    [[line]]
    name = "7"
    stops = [{ name = "Töölö", at = [-50, -105] }, { name = "Market", at = [105, 50] }, [-50, 105]]
    )";

}  // namespace

TEST_CASE("a line's bus calls at its stops in turn, where people wait, board and get off") {
    for (const auto& [seed, rate] : trials) {
        Town town(street_grid() + round_line + "[population]\npedestrians = 300\ncars = 8\n", seed, rate);
        const EntityId bus = town.all_of("bus").at(0);
        std::set<EntityId> boarded;
        town.run(420, [&] {
            for_each_rider(town.world(), bus, [&](EntityId person, const Rider&) { boarded.insert(person); });
        });
        std::string calls;
        for (const Happening<BusCalled>& call : town.acts<BusCalled>())
            calls += std::string(call.what.line.view()) + " " + std::string(call.what.stop.view()) + ",";
        CHECK_MESSAGE(calls.starts_with("7 Töölö,7 Market,7 ,7 Töölö,7 Market,"), calls);
        CHECK(boarded.size() >= 3);
        CHECK(riders_in(town.world(), bus) < boarded.size());
        CHECK(town.acts<Hit>().empty());
        CHECK(town.acts<Crash>().empty());
    }
}

TEST_CASE("a player rides a bus from one stop to the next") {
    Town town(street_grid() + round_line);
    const EntityId bus = town.all_of("bus").at(0);
    const std::string player = town.join(1, -50, -104);
    const auto calls = [&](size_t count) {
        return town.run_until(120, [&] { return town.acts<BusCalled>().size() == count; });
    };
    REQUIRE(calls(1));
    town.hold({.player = 1}, button_ride);
    town.run(1);
    REQUIRE_MESSAGE(vehicle_of(town.world(), town.id(player)) == bus, town.refusals());
    REQUIRE(calls(2));
    town.hold({.player = 1}, button_ride);
    town.run(1);
    CHECK_FALSE(vehicle_of(town.world(), town.id(player)));
    CHECK(town.gap(player, at(104, 50)) < 2);
    CHECK(calls(3));
}

TEST_CASE("buses use a bus lane, and cars keep out of it") {
    Town town(R"(
        [[street]]
        points = [[-190, -90], [-120, -90]]
        [[street]]
        points = [[-120, -90], [120, -90]]
        bus_lane = true
        [[street]]
        points = [[120, -90], [190, -90], [190, 90], [120, 90], [-120, 90], [-190, 90], [-190, -90]]
        [[street]]
        points = [[-120, -90], [-120, 90]]
        [[street]]
        points = [[120, -90], [120, 90]]
        [[line]]
        name = "1"
        stops = [[0, -98], [0, 95]]
        [population]
        cars = 12)");
    const World& world = town.world();
    const auto is_in_bus_lane = [&](EntityId one) {
        const Index<Lane> lane = world.get<Driver>(one).lane;
        return lane && world.map().lanes[lane].buses_only;
    };
    int ticks_in_lane = 0;
    town.run(300, [&] {
        REQUIRE(std::ranges::none_of(town.all_of("car"), is_in_bus_lane));
        ticks_in_lane += is_in_bus_lane(town.all_of("bus").at(0)) ? 1 : 0;
    });
    CHECK(ticks_in_lane > 30 * 30);
    CHECK(town.acts<BusCalled>().size() >= 4);
}

TEST_CASE("the buses of a mix take the map's lines") {
    Town town("map = \"city\"\n[population]\ncars = 4\n[mix]\ncars = { bus = 1 }\n");
    town.run(300);
    std::set<EntityId> calling;
    for (const Happening<BusCalled>& call : town.acts<BusCalled>()) calling.insert(call.by);
    CHECK(calling.size() == 4);
}

TEST_CASE("a line that cannot run says why") {
    const auto says = [](const std::string& line, const char* part) {
        const std::string mistakes = mistakes_in(street_grid() + "[[line]]\nname = \"7\"\n" + line);
        CHECK_MESSAGE(mistakes.find(part) != std::string::npos, mistakes);
    };
    says("stops = [[-50, -105]]", "a list of 2 to 250 stops");
    says("stops = [[-50, -105], [170, 170]]", "stop 2 of the line \"7\" needs a street within 30 m");
    says("stops = [[-50, -105], [-49, -105]]", "are all at one place");
    says("stops = [[-50, -105], [105, 50]]\nprefab = \"buss\"", "unknown prefab \"buss\"");
    says("stops = [[-50, -105], [105, 50]]\nprefab = \"dog\"", "has no \"driver\"");
    says("stops = [[-50, -105], [105, 50]]\nbuses = 250", "no room for 250 buses");
}

}  // namespace borough::test
