#include "sim/core/random.hpp"
#include "sim/mechanics/placing.hpp"
#include "sim/mechanics/players.hpp"
#include "tests/sim/traffic/town.hpp"

namespace borough::test {
namespace {

bake::Layout one_street(int forward = 1, int backward = 1) {
    return {.streets = {{.points = {{-400, 0}, {400, 0}}, .lanes_forward = forward, .lanes_backward = backward}}};
}

// A street that is too narrow to pass in, between walls.
bake::Layout walled_street() {
    bake::Layout layout = one_street();
    for (const double y : {-3.3, -0.1}) layout.walls.push_back({.points = {{-60, y}, {60, y}}});
    return layout;
}

const std::vector<Argument> no_driver{{"without", "driver"}};

TEST_CASE("a car stops for whoever stands in its lane, and goes on when they leave") {
    const auto map = baked(walled_street());
    for (const Metres radius : {0.25_m, 0.2_m}) {
        Town town(map);
        const EntityId walker = town.spawn("player", {0, -lane_middle}, {}, {{"body.radius", radius}});
        const EntityId car = town.spawn("car", {-150, -lane_middle});
        town.run(60, [&] { REQUIRE(!town.touches(car, walker)); });
        CHECK(town.speed(car) == 0);
        CHECK(town.at(car).x > -5);
        town.world.destroy(walker);
        CHECK(town.run_until(5, [&] { return town.at(car).x > 5; }));
    }
}

TEST_CASE("a car never touches a long barrier, wherever its middle is") {
    const auto map = baked(one_street(2, 0));
    for (const Metres half_length : {3.7_m, 4_m, 6_m, 10_m}) {
        for (const double share : {0.0, 0.5, -0.5, 0.9}) {
            CAPTURE(real(half_length));
            CAPTURE(share);
            Town town(map, {.tick_rate = 10});
            const EntityId barrier = town.spawn("obstacle", {0, real(half_length) * share - lane_middle}, 90_deg,
                                                {{"body.half_length", half_length}, {"body.radius", 0.25_m}});
            const EntityId car = town.spawn("car", {-150, -lane_middle});
            town.run(40, [&] { REQUIRE(!town.touches(car, barrier)); });
        }
    }
}

TEST_CASE("a car never touches a large block that has only a corner in its lane") {
    const auto map = baked(one_street(1, 0));
    for (const Metres half_side : {3_m, 5_m, 10_m}) {
        for (const double corner : {-0.5, 0.0, 0.5}) {
            CAPTURE(real(half_side));
            CAPTURE(corner);
            Town town(map, {.tick_rate = 10});
            const EntityId block = town.spawn("obstacle", {0, corner - real(half_side) * std::sqrt(2.0)}, 45_deg,
                                              {{"body.half_length", half_side}, {"body.radius", half_side}});
            const EntityId car = town.spawn("car", {-60, 0}, {}, {{"vehicle.top_speed", 6}});
            bool has_touched = false;
            town.run(30, [&] { has_touched = has_touched || town.touches(car, block); });
            CHECK(!has_touched);
        }
    }
}

TEST_CASE("a car passes a parked bus or lorry") {
    const auto map = baked(one_street());
    for (const Metres half_length : {5_m, 6_m, 10_m}) {
        CAPTURE(real(half_length));
        Town town(map, {.tick_rate = 10});
        const EntityId bus =
            town.spawn("car", {0, -lane_middle}, {}, {{"driver.parked", true}, {"body.half_length", half_length}});
        const EntityId car = town.spawn("car", {-150, -lane_middle});
        CHECK(town.run_until(60, [&] {
            REQUIRE(!town.touches(car, bus));
            return town.at(car).x > 30;
        }));
    }
}

TEST_CASE("a car of the crowd nudges somebody who never leaves, too slowly to hurt") {
    Town town(baked(walled_street()), {.commands = {tune("population.cars", 1)}});
    const EntityId car = town.cars()[0];
    put_at(town.world, car, {{-40_m, -1.625_m}});
    const EntityId walker = town.spawn("player", {0, -lane_middle});
    REQUIRE(town.run_until(120, [&] { return town.touches(car, walker); }));
    CHECK(town.time() > 60);
    CHECK(town.speed(car) < 0.5);
}

TEST_CASE("a car brakes for somebody who steps off the kerb") {
    const auto map = baked(one_street());
    for (const double warning : {25, 35, 45}) {
        Town town(map);
        const EntityId walker = town.spawn("player", {0, -3.75});
        const EntityId car = town.spawn("car", {-200, -lane_middle});
        REQUIRE(town.run_until(30, [&] { return town.at(car).x > -warning; }));
        town.walk(walker, {0, 1.2});
        double slowest = 100;
        CHECK(town.run_until(15, [&] {
            REQUIRE(!town.touches(car, walker));
            slowest = std::min(slowest, town.speed(car));
            return town.at(car).x > 10;
        }));
        CHECK(slowest < 12);
    }
}

TEST_CASE("a fast car never hits somebody who is already crossing a wide road, however their times fall") {
    bake::Layout layout = one_street(3, 3);
    layout.streets[0].speed_limit_kmh = 65;
    const auto map = baked(layout);
    for (int warning = 90; warning <= 150; warning += 2) {
        Town town(map);
        const EntityId walker = town.spawn("player", {100, 2});
        const EntityId car = town.spawn("car", {-350, -5 * lane_middle});
        REQUIRE(town.run_until(40, [&] { return town.at(car).x > 100 - warning; }));
        town.walk(walker, {0, -1.35});
        CHECK(town.run_until(30, [&] { return town.at(car).x > 110; }));
        CHECK_MESSAGE(town.hits == 0, "from ", warning, " m");
    }
}

TEST_CASE("a driver allows for a dog on the road breaking into a trot") {
    const auto map = baked(one_street());
    for (int warning = 14; warning <= 34; warning += 2) {
        Town town(map);
        const EntityId dog = town.spawn("dog", {0, 3}, {}, {{"without", "dog"}});
        const EntityId car = town.spawn("car", {-200, -lane_middle}, {}, {{"driver.pace", 0.75_x}});
        REQUIRE(town.run_until(30, [&] { return town.at(car).x > -warning; }));
        town.run(8, [&] { town.walk(dog, {0, town.at(car).x > -8 ? -3 : -1.2}); });
        CHECK_MESSAGE(town.hits == 0, "from ", warning, " m");
    }
}

TEST_CASE("somebody who waits at the kerb does not slow a car") {
    Town town(baked(one_street()));
    town.spawn("player", {0, -3.75});
    const EntityId car = town.spawn("car", {-250, -lane_middle});
    REQUIRE(town.run_until(40, [&] { return town.at(car).x > 0; }));
    CHECK(town.speed(car) > 13.5);
}

TEST_CASE("a car gets through a stream of people that never ends") {
    Town town(baked(one_street()));
    const EntityId car = town.spawn("car", {-60, -lane_middle});
    Random random(1, 0, {}, "test.stream");
    std::vector<EntityId> walkers;
    CHECK(town.run_until(70, [&] {
        if (town.world.tick() % 15 == 0) {
            walkers.push_back(town.spawn("player", {real(random.between(-1.5_m, 1.5_m)), -5}));
            town.walk(walkers.back(), {0, 1.3});
        }
        return town.at(car).x > 10;
    }));
    CHECK(town.time() > 12);
}

TEST_CASE("traffic in both directions gets past a car that is abandoned in a lane") {
    Town town(baked(one_street()));
    const EntityId abandoned = town.spawn("car", {0, -lane_middle}, {}, no_driver);
    std::vector<std::pair<EntityId, double>> trips;
    for (int i = 0; i < 6; ++i) {
        trips.emplace_back(town.spawn("car", {-60.0 - 20 * i, -lane_middle}), 1);
        trips.emplace_back(town.spawn("car", {60.0 + 40 * i, lane_middle}, 180_deg), -1);
    }
    CHECK(town.run_until(150, [&] {
        REQUIRE(!town.any_cars_touch());
        std::erase_if(trips, [&](const auto& trip) {
            if (town.at(trip.first).x * trip.second < 40) return false;
            CHECK(town.at(trip.first).y == doctest::Approx(-lane_middle * trip.second).epsilon(0.05));
            town.world.destroy(trip.first);
            return true;
        });
        return trips.empty();
    }));
    CHECK(town.at(abandoned).x == 0);
    CHECK(town.world.get<Vehicle>(abandoned).activity == VehicleActivity::parked);
}

TEST_CASE("a car passes a blockage by the lane beside it") {
    Town town(baked(one_street(2, 2)));
    town.spawn("car", {0, -3 * lane_middle}, {}, no_driver);
    town.spawn("car", {6, -3 * lane_middle}, {}, no_driver);
    const EntityId car = town.spawn("car", {-100, -3 * lane_middle});
    CHECK(town.run_until(50, [&] {
        REQUIRE(!town.any_cars_touch());
        REQUIRE(town.at(car).y < -0.9);
        return town.at(car).x > 30;
    }));
}

TEST_CASE("two cars that wait for each other are found and freed") {
    Town town(baked(one_street()));
    // Too wide to pass each other in their lanes.
    const std::vector<Argument> wide{{"body.radius", 1.7_m}};
    const EntityId east = town.spawn("car", {-50, -lane_middle}, 0_deg, wide);
    const EntityId west = town.spawn("car", {50, lane_middle}, 180_deg, wide);
    REQUIRE(town.run_until(30, [&] { return town.time() > 2 && town.speed(east) == 0 && town.speed(west) == 0; }));
    CHECK(town.world.get<Driver>(east).held_by == west);
    CHECK(town.world.get<Driver>(west).held_by == east);
    CHECK(town.run_until(30, [&] {
        REQUIRE(!town.any_cars_touch());
        return town.at(east).x > 20 && town.at(west).x < -20;
    }));
}

TEST_CASE("a car that can never move is removed only if it is of the crowd, and unseen") {
    for (const bool watched : {false, true}) {
        Town town(baked(walled_street()),
                  {.tick_rate = 10, .commands = {tune("tuning.car.give_up", 30), tune("population.cars", 1)}});
        const EntityId crowd_car = town.cars()[0];
        town.command({"set", {{"entity", crowd_car}, {"field", "body.position"}, {"value", Point{-40_m, -1.625_m}}}});
        town.command({"set", {{"entity", crowd_car}, {"field", "body.facing"}, {"value", 0}}});
        town.spawn("car", {0, -lane_middle}, {}, no_driver);
        const EntityId own_car = town.spawn("car", {-20, -lane_middle});
        if (watched) {
            town.command(join_command(1, "watcher"));
            town.run(0.1);
            put_at(town.world, town.world.table<Player>().get(0).entity, {{-50_m, -1.625_m}});
        }
        town.run(50);
        CHECK(town.world.alive(own_car));
        CHECK(town.world.alive(crowd_car) == watched);
        CHECK(town.removed == (watched ? 0 : 1));
        CHECK(town.cars().size() == 3);
    }
}

}  // namespace
}  // namespace borough::test
