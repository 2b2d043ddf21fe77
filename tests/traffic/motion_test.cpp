#include "sim/core/random.hpp"
#include "tests/traffic/town.hpp"

namespace borough::test {
namespace {

Motion driven(Motion motion, const Controls& controls, const Map& map, int seconds, int tick_rate = 30) {
    for (int i = 0; i < seconds * tick_rate; ++i) motion = move_vehicle(motion, controls, {}, map, 1_s / tick_rate);
    return motion;
}

TEST_CASE("throttle speeds a car up, and the brake stops it without reversing it") {
    const auto map = baked({});
    const Motion fast = driven({}, {.throttle = 1_x}, *map, 3);
    CHECK(real(fast.velocity.x) == doctest::Approx(12).epsilon(0.01));
    CHECK(real(fast.position.x) == doctest::Approx(18).epsilon(0.01));
    const Motion stopped = driven(fast, {.brake = 1_x}, *map, 5);
    CHECK(stopped.velocity == Velocity{});
    CHECK(real(stopped.position.x) == doctest::Approx(18 + 144.0 / 18).epsilon(0.01));
    CHECK(forward_speed(driven({}, {.throttle = -1_x}, *map, 5)) == -top_reverse_speed);
}

TEST_CASE("a car turns only while it rolls, and no tighter than its grip allows") {
    const auto map = baked({});
    CHECK(driven({}, {.steering = 1_x}, *map, 1) == Motion{});
    const Motion turned = driven({.velocity = {20_mps, 0_mps}}, {.throttle = 0.001_x, .steering = 1_x}, *map, 1);
    CHECK(real(radians_of(turned.facing)) == doctest::Approx(10.0 / 20).epsilon(0.02));
}

TEST_CASE("the same controls give the same path at any tick rate") {
    const auto map = baked({});
    const Controls controls{.throttle = 0.4_x, .steering = 0.05_x};
    const Motion finest = driven({}, controls, *map, 8, 120);
    CHECK(finest.position.y > 20_m);
    for (const int rate : {10, 30, 60})
        CHECK(within(driven({}, controls, *map, 8, rate).position, finest.position, 0.3_m));
}

TEST_CASE("a wall stops a car at its bumper") {
    const auto map = baked({.walls = {{.points = {{30, -50}, {30, 50}}}}});
    for (const int rate : {10, 120}) {
        const Motion end = driven({.velocity = {90_mps, 0_mps}}, {.throttle = 1_x}, *map, 2, rate);
        CHECK(real(end.position.x) == doctest::Approx(27.8).epsilon(0.002));
        CHECK(abs(forward_speed(end)) < 0.1_mps);
    }
}

TEST_CASE("no controls take a car out of a walled yard") {
    const auto map = baked({.walls = {{.points = {{-20, -10}, {40, 0}, {-20, 10}, {-20, -10}}}}});
    Random random(1, 0, {}, "test.controls");
    Motion motion;
    for (int i = 0; i < 300; ++i) {
        motion = driven(motion, {random.between(-1_x, 1_x), 0_x, random.between(-0.3_x, 0.3_x)}, *map, 3, 10);
        const Vec at = bake::to_vec(motion.position);
        REQUIRE(at.x > -20);
        REQUIRE(std::abs(at.y) < (40 - at.x) / 6);
    }
}

}  // namespace
}  // namespace borough::test
