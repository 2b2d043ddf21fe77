#include "sim/mechanics/health.hpp"
#include "sim/mechanics/mechanics.hpp"
#include "sim/mechanics/movement/vehicle_motion.hpp"
#include "sim/mechanics/vector/free_motion.hpp"
#include "sim/world/step.hpp"
#include "tests/content/height/walking.hpp"

namespace borough::test {
namespace {

constexpr Velocity eastward{3_mps, 0_mps};

// Level from x = -5 to 0, then a slope for 3 m, and level again for 5 m.
std::shared_ptr<const Map> bank(double degrees) {
    const double top = 3 * std::tan(degrees * bake::degree);
    LevelBuilder level;
    level.slope({-5, 1, 0}, {0, 5, 0}).slope({0, 1, 0}, {3, 5, top}).slope({3, 1, top}, {8, 5, top});
    return level.baked();
}

}  // namespace

TEST_CASE("a character climbs stairs to a balcony, and walks beneath the same balcony") {
    Walker climber(balcony_map(), {{-8_m, 9_m}});
    climber.walk(eastward, 130);
    CHECK(climber.motion.position.x > 4_m);
    CHECK(climber.feet() == about(4));
    climber.walk(-eastward, 140);
    CHECK(climber.feet() == about(0));
    CHECK_FALSE(climber.was_airborne);

    Walker beneath(balcony_map(), {{-8_m, 5_m}});
    beneath.walk(eastward, 130);
    CHECK(beneath.motion.position.x > 4_m);
    CHECK(beneath.highest == about(0));
}

TEST_CASE("a character walks up 45 degrees and over a step of 0.4 m, and no more") {
    CHECK(Walker(bank(45), {{-2_m, 3_m}}).walk(eastward, 90).feet() == about(3));
    const auto too_steep = bank(48);
    CHECK(Walker(too_steep, {{-2_m, 3_m}}).walk(eastward, 90).highest < 0.01);
    Walker jumper(too_steep, {{-2_m, 3_m}});
    CHECK(jumper.walk({6.5_mps, 0_mps}, 300, true).highest < 1.2);
    CHECK(jumper.rest().motion.height == 0_m);

    for (const auto& [step, reached] : {std::pair(0.4, 0.4), {0.47, 0.0}}) {
        const auto map = LevelBuilder().slope({-5, 1, 0}, {8, 5, 0}).box({1, 1, 0}, {8, 5, step}).baked();
        CHECK(Walker(map, {{-2_m, 3_m}}).walk(eastward, 60).feet() == about(reached));
    }
}

TEST_CASE("a player falls from a balcony as a stone does, and one who minds the edge stops at it") {
    const Velocity southward{0_mps, -2_mps};
    Walker player(balcony_map(), {{5_m, 3_m}, 4_m});
    int ticks_in_the_air = 0;
    for (int tick = 0; tick < 90; ++tick) {
        const double before = player.feet();
        player.step(southward);
        CHECK(before - player.feet() < 0.3);
        ticks_in_the_air += player.motion.height > 0_m ? 1 : 0;
    }
    CHECK(player.feet() == about(0));
    CHECK(ticks_in_the_air == doctest::Approx(30 * std::sqrt(2 * 4 / 9.81)).epsilon(0.05));

    Walker guard(balcony_map(), {{5_m, 3_m}, 4_m});
    guard.build.at_drop = AtDrop::stops;
    CHECK(guard.walk(southward, 90).feet() == about(4));
}

TEST_CASE("a jump reaches a ledge of 0.9 m and not one of 1.2 m, and a ceiling cuts it short") {
    Walker walker(balcony_map(), {{-12_m, -8.5_m}});
    CHECK(walker.walk(eastward, 40).feet() == about(0));
    walker.step(eastward, true);
    CHECK(walker.walk(eastward, 22).rest().feet() == about(0.9));
    CHECK(walker.motion.height == 0_m);

    const auto high = LevelBuilder().slope({-5, 1, 0}, {8, 5, 0}).box({1, 1, 0}, {8, 5, 1.2}).baked();
    CHECK(Walker(high, {{-2_m, 3_m}}).walk(eastward, 120, true).rest().feet() == about(0));

    CHECK(Walker(balcony_map(), {{-2.5_m, -2.5_m}}).walk({}, 60, true).highest == about(0.2));
    CHECK(Walker(balcony_map(), {{2.5_m, -2.5_m}}).walk({}, 60, true).highest > 0.6);
}

TEST_CASE("a body in the air passes over a fence, and lands on a solid building, from which it can jump") {
    bake::Layout layout = LevelBuilder().box({-4, -4, 0}, {0, 4, 7}).layout();
    layout.has_land = true;
    layout.buildings.push_back({{{1, -5}, {12, -5}, {12, 5}, {1, 5}}, 5});
    layout.walls = {{{{-6, -5}, {-6, 5}}, 1}, {{{-20, -5}, {-20, 5}}, 2}};
    const auto map = bake::bake_map(layout).or_throw();
    CHECK(Walker(map, {{-2_m, 0_m}, 7_m}).walk({-5_mps, 0_mps}, 60).motion.position.x < -8_m);
    CHECK(Walker(map, {{-15_m, 0_m}}).walk({-5_mps, 0_mps}, 200, true).motion.position.x > -20_m);
    CHECK(Walker(map, {{20_m, 0_m}}).walk({-5_mps, 0_mps}, 200, true).motion.position.x > 12_m);
    Walker leaper(map, {{-2_m, 0_m}, 7_m});
    CHECK(leaper.walk({5_mps, 0_mps}, 45).rest().feet() == about(5));
    CHECK(leaper.walk({}, 10, true).feet() > 5.5);
    CHECK(leaper.walk({5_mps, 0_mps}, 120).feet() == about(0));
}

TEST_CASE("a character that falls into a gully, or down a slope with nothing beneath, is put back on a floor") {
    Registry registry;
    register_mechanics(registry);
    LevelBuilder level;
    level.slope({-4, 1, 0}, {0, 9, 0}).slope({0, 1, 0}, {1, 9, -2});
    for (const auto& map : {level.baked(), LevelBuilder(level).slope({1, 1, -2}, {2, 9, 0}).baked()}) {
        World world(registry, map);
        const Command spawn{
            "spawn", {{"prefab", "player"}, {"at", Point{-0.5_m, 5_m}}, {"body.velocity", Velocity{12_mps, 0_mps}}}};
        REQUIRE(set_up(world, {.commands = {spawn}}).empty());
        const auto body_after = [&](int ticks) {
            for (int tick = 0; tick < ticks; ++tick) step(world, {});
            return world.table<Body>().get(0);
        };
        CHECK(body_after(80).level == no_floor);
        CHECK(body_after(20).level == 0);
        CHECK(body_after(1).height == 0_m);
    }
}

TEST_CASE("a player who drops into a narrow canal is put on its bank") {
    Registry registry;
    register_mechanics(registry);
    bake::Layout layout = LevelBuilder().box({40, 40, 0}, {42, 42, 1}).layout();
    layout.has_land = true;
    layout.areas.push_back({{{-1, -20}, {1, -20}, {1, 20}, {-1, 20}}, Cover::water});
    World world(registry, bake::bake_map(layout).or_throw());
    REQUIRE(
        set_up(world, {.commands = {{"spawn", {{"prefab", "player"}, {"at", Point{5_m, 0_m}}, {"body.height", 2}}}}})
            .empty());
    world.table<Body>()[&Body::position][0] = {};
    for (int tick = 0; tick < 100; ++tick) step(world, {});
    CHECK(abs(abs(world.table<Body>().get(0).position.x) - 1.3_m) < 0.05_m);
}

TEST_CASE("a body that was set down off its floor moves the same with a cold cache") {
    Registry registry;
    register_mechanics(registry);
    const auto map = balcony_level().turn_and_move(0.7).baked();
    Random random(1, 0, {}, "test.off_floor");
    for (int run = 0; run < 60; ++run) {
        const Point on_balcony = bake::to_point(bake::heading(0.7) * 5 + left_of(bake::heading(0.7)) * 5);
        const Setup setup{.commands = {{"spawn", {{"prefab", "player"}, {"at", on_balcony}, {"elevation", 4}}}}};
        const Point elsewhere{random.between(-9_m, 9_m), random.between(-9_m, 12_m)};
        const Velocity velocity = direction_of(random.angle()) * 3_mps;
        std::array worlds{World(registry, map), World(registry, map)};
        for (World& world : worlds) {
            REQUIRE(set_up(world, setup).empty());
            world.table<Body>()[&Body::position][0] = elsewhere;
            for (int tick = 0; tick < 30; ++tick) {
                if (&world == &worlds[1]) world.cache<OpenGround>() = {};
                world.table<Body>()[&Body::velocity][0] = velocity;
                step(world, {});
            }
        }
        REQUIRE(motion_of(worlds[0].table<Body>(), 0) == motion_of(worlds[1].table<Body>(), 0));
    }
}

TEST_CASE("one who steps onto a steep roof slides down it to the ground") {
    Walker walker(bank(60), {{5_m, 3_m}, 5_m});
    CHECK(walker.walk({-1_mps, 0_mps}, 150).rest().feet() == about(0));
    CHECK(walker.motion.height == 0_m);
}

TEST_CASE("whatever a player does, at any speed, the body never passes through the level or leaves it") {
    Random random(1, 0, {}, "test.parkour");
    for (const double turn : {0.0, 0.6}) {
        LevelBuilder level = balcony_level();
        level.slope({-12, -3, 0}, {-10, 3, 3.5}).box({9, -13, 0}, {9.02, 0, 3}).turn_and_move(turn, {0, 0, 100});
        const auto map = level.baked();
        int falls = 0;
        for (int run = 0; run < 20; ++run) {
            const bake::Vec start = bake::heading(turn) * 5 + bake::left_of(bake::heading(turn)) * 5;
            Walker walker(map, {bake::to_point(start), 104_m});
            for (int leg = 0; leg < 12; ++leg) {
                const Velocity velocity =
                    direction_of(random.angle()) * random.between(1_mps, run % 4 == 0 ? 40_mps : 6.5_mps);
                const bool jumps = random.chance(0.5_x);
                for (int tick = 0; tick < 30; ++tick) {
                    const auto chest = [&] {
                        return Point3{walker.motion.position, bake::to_fixed(walker.feet() + 1.3)};
                    };
                    const Point3 before = chest();
                    walker.step(velocity, jumps);
                    // A long step may go round a corner.
                    const bool is_short = within(before.at, chest().at, 0.22_m);
                    INFO("turn ", turn, ", run ", run, ", at ", bake::place_text(bake::to_vec(before.at)));
                    REQUIRE((!is_short || !map->solids().cast(before, chest())));
                    REQUIRE(walker.feet() > 99.99);
                }
            }
            falls += walker.rest().feet() < 101 ? 1 : 0;
            CHECK(walker.motion.height == 0_m);
            CHECK(has_way(*map, {bake::to_point(start), 100_m}, {bake::to_point(start), 104_m}));
        }
        CHECK(falls > 10);
    }
}

TEST_CASE("a car slows on a climb, gathers speed on the way down, and tilts with the ground") {
    const auto hill = LevelBuilder().slope({0, -20, 0}, {300, 20, 60}).baked();
    const auto speed_after = [&](Point from, Angle facing, Controls controls, int ticks) {
        Motion motion{.position = from, .facing = facing};
        for (int i = 0; i < ticks; ++i) motion = roll_vehicle(motion, controls, {}, *hill, 1_s / 30);
        return bake::to_double(forward_speed(motion));
    };
    const double pull = 9.81 * std::sin(std::atan(0.2));
    CHECK(speed_after({50_m, 0_m}, 0_deg, {1_x}, 30) == doctest::Approx(4 - pull).epsilon(0.02));
    CHECK(speed_after({50_m, 0_m}, 180_deg, {1_x}, 30) == doctest::Approx(4 + pull).epsilon(0.02));
    CHECK(speed_after({50_m, 0_m}, 0_deg, {1_x}, 450) == doctest::Approx(16 / pull).epsilon(0.02));
    CHECK(speed_after({50_m, 0_m}, 0_deg, {}, 30) == 0);
    CHECK(speed_after({50_m, 0_m}, 0_deg, {.throttle = 0.25_x, .cruise = true}, 30) ==
          doctest::Approx(1).epsilon(0.02));

    const auto degrees = [](Angle angle) { return angle.signed_steps() * 360.0 / steps_per_turn; };
    const double slope = std::atan(0.2) / bake::degree;
    const Tilt climbing = tilt_at(*hill, {50_m, 0_m}, 0, 0_deg, {2.2_m, 0.9_m});
    CHECK(degrees(climbing.pitch) == doctest::Approx(slope).epsilon(0.01));
    CHECK(std::abs(degrees(climbing.roll)) < 0.1);
    // Heading south, the hill rises to its left.
    CHECK(degrees(tilt_at(*hill, {50_m, 0_m}, 0, 270_deg, {2.2_m, 0.9_m}).roll) ==
          doctest::Approx(slope).epsilon(0.01));
}

TEST_CASE("a fall does harm for each metre beyond three") {
    Registry registry;
    register_mechanics(registry);
    for (const auto& [height, damage] : {std::pair(2.9_m, 0.0), {8_m, 60.0}}) {
        World world(registry, balcony_map());
        const Command spawn{"spawn", {{"prefab", "player"}, {"at", Point{0_m, -8_m}}, {"body.height", height}}};
        REQUIRE(set_up(world, {.commands = {spawn}}).empty());
        double harm = 0;
        for (int tick = 0; tick < 60; ++tick) {
            step(world, {});
            for (const Act& act : world.acts()) {
                const std::optional<Hit> hit = act.as<Hit>();
                if (hit && hit->weapon.view() == "fall") harm += bake::to_double(hit->damage);
            }
        }
        CHECK(harm == doctest::Approx(damage).epsilon(0.1));
    }
}

}  // namespace borough::test
