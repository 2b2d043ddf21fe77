#include "sim/city/traffic/parking.hpp"

#include <set>

#include "sim/city/tasks.hpp"
#include "sim/city/traffic/buses.hpp"
#include "sim/city/traffic/parked_cars.hpp"
#include "sim/mechanics/contacts.hpp"
#include "sim/mechanics/health.hpp"
#include "sim/mechanics/vehicle_collisions.hpp"
#include "tests/sim/city/town.hpp"

namespace borough::test {
namespace {

const std::string parking_ring =
    "[[street]]\npoints = [[-120, -60], [120, -60], [120, 60], [-120, 60], [-120, -60]]\nparking = true\n";

bool stands_in_its_place(Town& town, EntityId car) {
    const World& world = town.world();
    return is_in_parking_place(world, car) &&
           stands_true(world.get<Body>(car), world.map().parking_places[world.get<Parking>(car).place]);
}

}  // namespace

TEST_CASE("cars end trips by parking and their drivers walk on, while others walk to a car and drive off") {
    for (const auto& [seed, rate] : trials) {
        Town town(
            parking_ring + "[population]\ncars = 8\nparked_cars = 30\npedestrians = 120\n[tuning.car]\ntrip = 300\n",
            seed, rate);
        World& world = town.world();
        CHECK(count_parked_cars(world) == 30);
        std::set<EntityId> parked;
        for (const EntityId car : town.all_of("car")) {
            if (is_in_parking_place(world, car)) parked.insert(car);
        }
        int arrivals = 0;
        int departures = 0;
        town.run(300, [&] {
            for (const EntityId car : town.all_of("car")) {
                const Vehicle vehicle = world.get<Vehicle>(car);
                if (abs(vehicle.speed) > 0.1_mps) REQUIRE(vehicle.wheel != AtTheWheel::nobody);
                if (!world.has<Driver>(car) && parked.insert(car).second) {
                    ++arrivals;
                    CHECK(stands_in_its_place(town, car));
                    const auto is_beside = [&](EntityId person) {
                        return within(world.get<Body>(person).position, world.get<Body>(car).position, 2_m);
                    };
                    CHECK(std::ranges::any_of(town.all_of("pedestrian"), is_beside));
                } else if (world.has<Driver>(car) && parked.erase(car) > 0) {
                    ++departures;
                    CHECK(vehicle.wheel == AtTheWheel::rider);
                }
            }
        });
        CHECK(arrivals >= 4);
        CHECK(departures >= 4);
        CHECK(count_parked_cars(world) == doctest::Approx(30).epsilon(0.1));
        CHECK(town.all_of("car").size() == 38);
        CHECK(town.acts<Hit>().empty());
        CHECK(town.acts<Crash>().empty());
    }
}

TEST_CASE("with every place taken, traffic goes on at its speed") {
    const auto mean_speed = [](size_t parked) {
        Town town(parking_ring +
                  "[tuning.car]\ntrip = 200\n[population]\ncars = 14\nparked_cars = " + std::to_string(parked));
        double sum = 0;
        town.run(200, [&] {
            for (const EntityId car : town.all_of("car")) sum += real(length(town.world().get<Body>(car).velocity));
        });
        CHECK(town.acts<GridlockRemoved>().empty());
        return sum;
    };
    const size_t places = Town(parking_ring).world().map().parking_places.size();
    CHECK(mean_speed(places) > mean_speed(0) * 0.85);
    CHECK(mistakes_in(parking_ring + "[population]\nparked_cars = " + std::to_string(places + 1)) ==
          "town.toml:6:1: population.parked_cars is " + std::to_string(places + 1) + ", but the map has " +
              std::to_string(places) + " parking places\n");
}

TEST_CASE("`park` takes the nearest free place, and the next task leads out of it") {
    for (const auto& [seed, rate] : trials) {
        for (const char* prefab : {"car", "van"}) {
            Town town(parking_ring + "[population]\ncars = 5\nparked_cars = 100\n" +
                          entity(prefab, "mine", -60, -61.6, "facing = 0"),
                      seed, rate);
            town.order("park", {{"entity", "mine"}});
            REQUIRE(town.finishes("mine", 90));
            CHECK(stands_in_its_place(town, town.id("mine")));
            town.save_and_load();
            town.run(20);
            CHECK(town.activity("mine") == "parked");
            town.order("move_to", {{"entity", "mine"}, {"to", at(0, 62)}});
            REQUIRE(town.finishes("mine", 200));
            CHECK_FALSE(town.world().has<Parking>(town.id("mine")));
            CHECK(town.acts<Crash>().empty());
        }
    }
}

TEST_CASE("many parked cars can be sent off in one tick, in a town where none was moving") {
    Town town(parking_ring + "[population]\nparked_cars = 30\n");
    town.run(1);
    const std::vector<EntityId> cars = town.all_of("car");
    for (const EntityId car : cars) town.order("move_to", {{"entity", car}, {"to", at(120, 0)}});
    town.run(60);
    for (const EntityId car : cars) CHECK_FALSE(is_in_parking_place(town.world(), car));
    CHECK(town.acts<Crash>().empty());
}

TEST_CASE("parked cars are refused for a mix that has none that fits, and beside a bus lane") {
    Town town(parking_ring + "[population]\ncars = 2\n[mix]\ncars = { lorry = 1 }\n");
    town.order("population", {{"parked_cars", 10}});
    town.tick();
    CHECK(mentions(town.refusals(), "no car of the mix fits a parking place"));
    CHECK(mentions(mistakes_in(parking_ring + "bus_lane = true\n"), "a street with a bus lane can have no parking"));
}

TEST_CASE("a bus gets round corners of a street that is full of parked cars") {
    Town town(parking_ring + "[[line]]\nname = \"7\"\nstops = [[-60, -55], [-60, 55], [115, 0]]\n");
    town.order("population", {{"parked_cars", static_cast<int>(town.world().map().parking_places.size())}});
    town.run(400);
    CHECK(town.acts<BusCalled>().size() >= 9);
}

TEST_CASE("`park` fails for a lorry, and where there is no place") {
    Town town(parking_ring + entity("lorry", "lorry", -60, -61.6, "facing = 0"));
    town.order("park", {{"entity", "lorry"}});
    town.run(1);
    CHECK(mentions(town.refusals(), "the car is too large for a parking place"));
    CHECK(town.speed("lorry") > 0);
    Town bare(long_street + entity("car", "car", -60, -1.6, "facing = 0"));
    bare.order("park", {{"entity", "car"}});
    bare.run(1);
    CHECK(bare.acts<TaskFailed>().at(0).what.reason.view() == "no free parking place is within 500 m");
}

TEST_CASE("a scenario adds one place, or a car park, and cars use them") {
    Town one(long_street + "[[parking]]\nat = [20, -4]\n" + entity("car", "mine", -60, -1.6, "facing = 0"));
    REQUIRE(one.world().map().parking_places.size() == 1);
    one.order("park", {{"entity", "mine"}});
    REQUIRE(one.finishes("mine", 60));
    CHECK(one.gap("mine", at(20, -4.45)) < 0.5);

    Town lot(long_street + "[[car_park]]\npoints = [[-20, 10], [20, 10], [20, 80], [-20, 80]]\n" +
             entity("car", "mine", -60, -1.6, "facing = 0"));
    CHECK(lot.world().map().parking_places.size() > 20);
    lot.order("park", {{"entity", "mine"}});
    REQUIRE(lot.finishes("mine", 90));
    CHECK(lot.y("mine") > 10);
    lot.order("move_to", {{"entity", "mine"}, {"to", at(100, -2)}});
    CHECK(lot.finishes("mine", 120));
    CHECK(lot.acts<Crash>().empty());

    CHECK(mistakes_in(long_street + "[[parking]]\nat = [0, 90]\n").find("no street on the ground is within 30 m") !=
          std::string::npos);
    CHECK(mistakes_in(long_street + "[[car_park]]\npoints = [[0, 90], [9, 90], [9, 99]]\n").find("gets no places") !=
          std::string::npos);
}

TEST_CASE("a parked car is as solid as any other, to people, objects, paths and shots") {
    Town town(long_street + "[[parking]]\nat = [20, -4]\n[population]\nparked_cars = 1\n" +
              entity("crate", "crate", 21.5, 0) + entity("pedestrian", "walker", 18.5, -1));
    const EntityId car = town.all_of("car").at(0);
    const std::string player = town.join(1, 20, -7);
    REQUIRE(neighbours_of(town.world()).sleeping().has(car.slot));
    town.hold({.player = 1, .direction = 90_deg, .pace = pace_sprint});
    town.order("push", {{"entity", "crate"}, {"velocity", Velocity{0_mps, -12_mps}}});
    town.order("move_to", {{"entity", "walker"}, {"to", at(18.5, -7)}});
    const auto depth_of = [&](const std::string& name) {
        return real(length(way_out(town.world().get<Body>(car), town.position(name), 0.01_m)));
    };
    town.run(10, [&] { REQUIRE(depth_of(player) + depth_of("walker") + depth_of("crate") == 0); });
    CHECK(town.y(player) < -5.3);
    CHECK(town.y("crate") > -3.5);
    CHECK(town.acts<TaskDone>("walker").size() == 1);
    town.order("place", {{"entity", "walker"}, {"at", at(20, 0)}});
    town.tick();
    town.order("fire", {{"entity", player}, {"weapon", "pistol"}, {"target", "walker"}});
    town.run(0.5);
    CHECK(town.health("walker") == 100);
    town.order("place", {{"entity", car}, {"at", at(60, 30)}});
    CHECK(town.run_until(1, [&] { return town.y(player) > -4; }));
}

TEST_CASE("a parked car is shoved like any other, and a player can drive one away") {
    Town town(long_street + "[[parking]]\nat = [20, -4]\n[population]\nparked_cars = 1\n");
    const EntityId car = town.all_of("car").at(0);
    const std::string player = town.join(1, 20, -6.2);
    town.order("enter", {{"entity", player}, {"target", car}});
    REQUIRE(town.finishes(player, 5));
    town.hold({.player = 1, .throttle = 127, .steering = 10});
    town.run(3);
    CHECK(town.x(player) > 28);
    CHECK_FALSE(town.world().has<Parking>(car));

    Town struck(long_street + "[[parking]]\nat = [20, -4]\n[population]\nparked_cars = 1\n" +
                empty_car("ram", 20, 12, "facing = 270"));
    const EntityId victim =
        struck.all_of("car").at(0) == struck.id("ram") ? struck.all_of("car").at(1) : struck.all_of("car").at(0);
    struck.order("drive", {{"entity", "ram"}, {"speed", 10}});
    struck.run(3);
    CHECK_FALSE(struck.acts<Crash>().empty());
    CHECK(struck.world().get<Body>(victim).position.y < -6_m);
}

}  // namespace borough::test
