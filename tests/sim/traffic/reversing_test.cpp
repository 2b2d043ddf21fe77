// Undoing a pass, and getting out of a street that is blocked.

#include "sim/city/traffic/closures.hpp"
#include "sim/mechanics/placing.hpp"
#include "sim/world/checkpoint.hpp"
#include "tests/sim/traffic/town.hpp"

namespace borough::test {
namespace {

const std::vector<Argument> driverless{{"without", "driver"}};

// A street between walls, which crosses a square of open ones.
bake::Layout alley(int lanes_backward) {
    bake::Layout layout{.streets = {{.points = {{-80, 0}, {80, 0}}, .lanes_backward = lanes_backward},
                                    {.points = {{-80, -80}, {80, -80}, {80, 80}, {-80, 80}, {-80, -80}}}}};
    const double half_width = lanes_backward == 0 ? 2.1 : 3.5;
    for (const double y : {-half_width, half_width}) layout.walls.push_back({.points = {{-68, y}, {68, y}}});
    return layout;
}

bool is_reversing(const Town& town, EntityId car) {
    const Body body = town.world.get<Body>(car);
    return dot(body.velocity, direction_of(body.facing)) < -0.2_mps;
}

TEST_CASE("a car that is too close to steer round another backs up first") {
    Town town(baked({.streets = {{.points = {{-200, 0}, {200, 0}}}}}));
    town.spawn("car", {0, -lane_middle}, {}, driverless);
    const EntityId car = town.spawn("car", {-4.6, -lane_middle});
    bool has_reversed = false;
    CHECK(town.run_until(30, [&] {
        REQUIRE(!town.any_cars_touch());
        has_reversed = has_reversed || is_reversing(town, car);
        return town.at(car).x > 20;
    }));
    CHECK(has_reversed);
}

TEST_CASE("a pass that wedges is undone, which frees the oncoming lane") {
    Town town(baked(alley(1)));
    town.spawn("car", {0, -lane_middle}, {}, driverless);
    const EntityId car = town.spawn("car", {-40, -lane_middle});
    REQUIRE(town.run_until(30, [&] { return town.at(car).y > 0; }));
    const EntityId wedge = town.spawn("car", {5, lane_middle}, 180_deg, driverless);
    REQUIRE(town.run_until(30, [&] { return is_reversing(town, car); }));
    CHECK(town.run_until(30, [&] {
        REQUIRE(!town.any_cars_touch());
        return town.at(car).y < -1 && town.at(car).x < -5;
    }));
    town.world.destroy(wedge);
    CHECK(town.run_until(30, [&] { return town.at(car).x > 20; }));
}

TEST_CASE("a queue gets out of a blocked street: by turning round, or by backing if it is one-way") {
    for (const int lanes_backward : {0, 1}) {
        const auto map = baked(alley(lanes_backward));
        Town town(map, {.tick_rate = 10});
        town.spawn("car", {0, 0}, 90_deg, driverless);
        std::vector<EntityId> queue;
        queue.reserve(4);
        for (int i = 0; i < 4; ++i) queue.push_back(town.spawn("car", {-30.0 - 7 * i, -lane_middle * lanes_backward}));
        Town reloaded(map);
        Bytes saved;
        CHECK(town.run_until(120, [&] {
            REQUIRE(!town.any_cars_touch());
            if (town.world.tick() % 7 == 0) {
                if (!saved.empty()) {
                    reloaded.world = load(town_registry(), map, saved, World::serial()).or_throw();
                    reloaded.run(0.7);
                    REQUIRE(hash_of(reloaded.world) == hash_of(town.world));
                }
                save(town.world, saved);
            }
            std::erase_if(queue, [&](EntityId car) { return std::abs(town.at(car).y) > 20; });
            return queue.empty();
        }));
    }
}

TEST_CASE("others keep out of a closed lane until the obstacle has gone") {
    Town town(baked(alley(0)), {.tick_rate = 10, .commands = {tune("population.cars", 8)}});
    const auto cars_in_alley = [&] {
        return std::ranges::count_if(town.cars(), [&](EntityId car) {
            return town.world.has<Driver>(car) && std::abs(town.at(car).y) < 2 && std::abs(town.at(car).x) < 60;
        });
    };
    REQUIRE(town.run_until(300, [&] { return cars_in_alley() == 0; }));
    const EntityId obstacle = town.spawn("car", {0, 0}, {}, driverless);
    REQUIRE(town.run_until(300, [&] { return town.world.table<Closure>().size() > 0; }));
    REQUIRE(town.run_until(90, [&] { return cars_in_alley() == 0; }));
    town.run(150, [&] { REQUIRE(cars_in_alley() == 0); });
    put_at(town.world, obstacle, {{0_m, 40_m}});
    town.run(0.2);
    CHECK(town.world.table<Closure>().size() == 0);
    CHECK(town.run_until(200, [&] { return cars_in_alley() > 0; }));
}

TEST_CASE("drivers who have queued for too long move over, or else turn round") {
    for (const int lanes_backward : {0, 1}) {
        const bake::Street street{
            .points = {{-300, 0}, {300, 0}}, .lanes_forward = 2 - lanes_backward, .lanes_backward = lanes_backward};
        Town town(baked({.streets = {street}}), {.tick_rate = 10});
        // It is still part of the traffic, so nobody takes it for an obstacle.
        town.spawn("car", {0, -lane_middle}, {}, {{"vehicle.top_speed", 0}});
        std::vector<EntityId> queue{town.spawn("car", {-10, -lane_middle}), town.spawn("car", {-20, -lane_middle})};
        const double onward = lanes_backward == 1 ? -1 : 1;
        CHECK(town.run_until(180, [&] {
            REQUIRE(!town.any_cars_touch());
            std::erase_if(queue, [&](EntityId car) { return town.at(car).x * onward > 50; });
            return queue.empty();
        }));
        CHECK(town.time() > 72);
    }
}

TEST_CASE("a car with a task goes round a blocked street, and waits at the obstacle if its goal is beyond it") {
    for (const Vec goal : {Vec{80 + lane_middle, 30}, Vec{40, 0}}) {
        Town town(baked(alley(0)), {.tick_rate = 10});
        const EntityId obstacle = town.spawn("car", {0, 0}, {}, driverless);
        const EntityId taxi = town.spawn("car", {-50, 0});
        town.command({"move_to", {{"entity", taxi}, {"to", bake::to_point(goal)}}});
        const auto has_arrived = [&] { return distance(town.at(taxi), goal) < 4; };
        const bool is_in_alley = goal.y == 0;
        CHECK(town.run_until(200, has_arrived) == !is_in_alley);
        town.world.destroy(obstacle);
        CHECK(town.run_until(30, has_arrived));
    }
}

}  // namespace
}  // namespace borough::test
