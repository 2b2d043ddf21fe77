#include "sim/core/random.hpp"
#include "tests/sim/traffic/town.hpp"

namespace borough::test {
namespace {

Motion driven(Motion motion, const Controls& controls, const Map& map, int seconds, int tick_rate = 30) {
    for (int i = 0; i < seconds * tick_rate; ++i) motion = roll_vehicle(motion, controls, {}, map, 1_s / tick_rate);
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

TEST_CASE("a surveyed strip never changes where a car goes") {
    Random random(2, 0, {}, "test.strips");
    bake::Layout layout;
    for (int i = 0; i < 150; ++i) {
        const Point at{random.between(-190_m, 190_m), random.between(-190_m, 190_m)};
        layout.walls.push_back({.points = {bake::to_vec(at), bake::to_vec(at + direction_of(random.angle()) * 8_m)}});
    }
    const auto map = baked(layout);
    int short_cuts = 0;
    int bumps = 0;
    for (int round = 0; round < 2000; ++round) {
        Motion motion{.position = {random.between(-190_m, 190_m), random.between(-190_m, 190_m)},
                      .facing = random.angle()};
        motion.velocity = direction_of(motion.facing) * 15_mps;
        const OpenStrip strip = survey_strip(motion, {}, *map);
        const Controls controls{.throttle = 0.1_x, .steering = random.between(-0.02_x, 0.02_x)};
        for (int tick = 0; tick < 30; ++tick) {
            short_cuts += holds(strip, motion, {}) ? 1 : 0;
            const Motion plain = roll_vehicle(motion, controls, {}, *map, 0.1_s);
            REQUIRE((roll_vehicle(motion, controls, {}, *map, 0.1_s, strip) == plain));
            motion = plain;
        }
        bumps += forward_speed(motion) < 14_mps ? 1 : 0;
    }
    CHECK(short_cuts > 5000);
    CHECK(bumps > 100);
}

TEST_CASE("a world moves each car as move_vehicle() does, whether or not it rolls in a vector") {
    Town town(baked({.walls = {{.points = {{10, -190}, {10, 190}}}}}));
    World& world = town.world;
    const auto add_car = [&](double x, double y) {
        const EntityId car = town.spawn("car", {x, y});
        world.table<Driver>().untyped().detach(car.slot);
        world.table<Body>()[&Body::velocity][car.slot] = {12_mps, 0_mps};
        return car;
    };
    const Columns<Vehicle> vehicles = world.table<Vehicle>();
    std::array<EntityId, 8> cars;
    // Only the first has the wall ahead.
    for (int i = 0; i < 8; ++i) cars[i] = add_car(i == 0 ? 0 : 30, i * 40 - 160);
    const auto row_of = [&](size_t i) { return vehicles.row_of(cars[i].slot); };
    world.table<Body>()[&Body::height][cars[1].slot] = 1_m;
    vehicles[&Vehicle::turning_radius][row_of(2)] = 0.1_m;
    vehicles[&Vehicle::skidding][row_of(3)] = true;
    vehicles[&Vehicle::spin][row_of(3)] = 2_hz;
    constexpr size_t with_handbrake = 4;
    constexpr size_t out_of_traffic = 5;

    for (int tick = 0; tick < 30; ++tick) {
        std::vector<Collider> before;
        for (size_t i = 0; i < cars.size(); ++i) {
            const Ratio steering = i == out_of_traffic ? 1_x : 0.01_x;
            set_controls(vehicles, row_of(i), {0.5_x, 0_x, steering, false, i == with_handbrake}, i != out_of_traffic);
            before.push_back(collider_of(world, cars[i].slot));
        }
        step(world, {});
        for (size_t i = 0; i < cars.size(); ++i) {
            INFO("car ", i, " at tick ", tick);
            const Vehicle vehicle = vehicles.get(row_of(i));
            Collider& car = before[i];
            const Chassis chassis = chassis_of(world.get<Body>(cars[i]), vehicle);
            move_vehicle(car.motion, car.skid, vehicle.controls(), chassis, world.map(), world.dt());
            REQUIRE((motion_of(world.table<Body>(), cars[i].slot) == car.motion));
            REQUIRE((vehicle.skid() == car.skid));
            REQUIRE(vehicle.speed == length(car.motion.velocity));
        }
    }
    CHECK(vehicles[&Vehicle::damage][row_of(0)] > 0_x);
}

}  // namespace
}  // namespace borough::test
