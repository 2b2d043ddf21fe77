#include "sim/map/queries.hpp"
#include "tests/sim/traffic/town.hpp"

namespace borough::test {
namespace {

std::shared_ptr<const Map> long_street(Side drive_on = Side::right) {
    return baked({.streets = {{.points = {{-1500, 0}, {1500, 0}}}}}, drive_on);
}

TEST_CASE("published: the steady gap is the Intelligent Driver Model's, at any tick rate") {
    // On a two-way street it would overtake.
    const auto map =
        baked({.streets = {{.points = {{-1500, -lane_middle}, {1500, -lane_middle}}, .lanes_backward = 0}}});
    for (const uint32_t rate : {10U, 30U, 120U}) {
        for (const Ratio pace : {0.2_x, 0.4_x, 0.6_x, 0.8_x}) {
            Town town(map, {.tick_rate = rate});
            const EntityId leader = town.spawn("car", {-1400, -lane_middle}, {}, {{"driver.pace", pace}});
            const EntityId follower = town.spawn("car", {-1420, -lane_middle});
            town.run(90);
            const double speed = 50 / 3.6 * real(pace);
            const double expected = (2 + 1.3 * speed) / std::sqrt(1 - std::pow(real(pace), 4));
            const double gap = town.at(leader).x - town.at(follower).x - 4.4;
            INFO("at ", rate, " Hz and ", speed, " m/s the gap is ", gap, " m, and the model's ", expected);
            if (rate == 30) MESSAGE("figure gap ", speed, " ", gap);
            CHECK(town.speed(follower) == doctest::Approx(speed).epsilon(0.01));
            CHECK(gap == doctest::Approx(expected).epsilon(0.02));
        }
    }
}

TEST_CASE("a car keeps to the limit and to the map's side of the street") {
    for (const Side side : {Side::right, Side::left}) {
        Town town(long_street(side));
        town.command({"spawn", {{"prefab", "car"}}});
        double fastest = 0;
        town.run(300, [&] {
            const EntityId car = town.cars()[0];
            const Body body = town.world.get<Body>(car);
            fastest = std::max(fastest, town.speed(car));
            if (abs(body.position.x) > 1450_m) return;
            const bool is_on_its_right = (body.position.y < 0_m) == (cos(body.facing) > 0_x);
            REQUIRE(is_on_its_right == (side == Side::right));
        });
        CHECK(fastest == doctest::Approx(50 / 3.6).epsilon(0.005));
    }
}

TEST_CASE("a car slows for a turn and stays on the road through it, at any tick rate") {
    const auto map = baked(crossroads());
    std::vector<double> times;
    for (const uint32_t rate : {10U, 25U, 120U}) {
        Town town(map, {.tick_rate = rate});
        const EntityId car = town.car({-150, -lane_middle}, 0_deg, {-lane_middle, -100}, 270_deg);
        double slowest = 100;
        REQUIRE(town.run_until(60, [&] {
            const Surface surface = surface_at(*map, town.world.get<Body>(car).position, 0);
            REQUIRE((surface == Surface::carriageway || surface == Surface::crossing));
            if (town.at(car).x > -50) slowest = std::min(slowest, town.speed(car));
            return town.at(car).y < -100;
        }));
        CHECK(slowest > 2);
        CHECK(slowest < 6);
        CHECK(town.at(car).x == doctest::Approx(-lane_middle).epsilon(0.02));
        times.push_back(town.time());
    }
    for (const double time : times) CHECK(time == doctest::Approx(times[0]).epsilon(0.02));
}

TEST_CASE("a car changes lane for its turn") {
    bake::Layout layout = crossroads();
    layout.streets[0].lanes_forward = layout.streets[0].lanes_backward = 2;
    Town town(baked(layout));
    const EntityId car = town.car({-150, -3 * lane_middle}, 0_deg, {lane_middle, 100}, 90_deg);
    REQUIRE(town.run_until(30, [&] { return town.at(car).x > -20; }));
    CHECK(town.at(car).y == doctest::Approx(-lane_middle).epsilon(0.05));
    CHECK(town.run_until(30, [&] { return town.at(car).y > 50; }));
}

TEST_CASE("a car goes round by the lanes rather than up a one-way street") {
    bake::Layout layout = street_grid(2, 80);
    layout.streets[2].lanes_backward = 0;  // eastward along y = 80
    Town town(baked(layout), {.commands = {tune("population.cars", 20)}});
    int seen = 0;
    town.run(200, [&] {
        for (const EntityId car : town.cars()) {
            const Vec at = town.at(car);
            if (std::abs(at.y - 80) > 3 || std::abs(std::fmod(at.x, 80) - 40) > 20) continue;
            REQUIRE(town.world.get<Body>(car).velocity.x >= 0_mps);
            ++seen;
        }
    });
    CHECK(seen > 100);
}

}  // namespace
}  // namespace borough::test
