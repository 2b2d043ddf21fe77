#include "sim/mechanics/missiles.hpp"
#include "sim/world/checkpoint.hpp"
#include "tests/sim/city/arena.hpp"

namespace borough::test::arena {
namespace {

struct Burst {
    double x;
    double y;
    double z;
    double time;  // since the throw
};

// Also checks at each tick that the missile's level and height add up to where it is.
Burst throw_grenade(Town& town, PlayerInput input, bool saves = false) {
    input.weapon = grenade;
    const size_t before = town.acts<Shot>().size();
    const double thrown_at = town.time();
    town.hold(input, button_fire);
    REQUIRE(town.run_until(9, [&] {
        if (saves && town.world().tick() % 16 == 0) town.save_and_load();
        const Columns<Missile> missiles = town.world().table<Missile>();
        if (missiles.size() == 0) return true;
        const Metres drawn_at = figure_of(town.world(), missiles.slot_of(0)).feet.elevation;
        CHECK(real(abs(drawn_at - missiles.get(0).elevation)) < 0.011);
        return false;
    }));
    const Shot shot = town.acts<Shot>().at(before + 1).what;
    return {real(shot.to.x), real(shot.to.y), real(shot.to_elevation), town.time() - thrown_at};
}

uint8_t steps_of(double distance) { return static_cast<uint8_t>(distance * 4); }

}  // namespace

TEST_CASE("in space: a fireball flies along its pitch, and a floor stops it") {
    for (const auto& [seed, rate] : trials) {
        Town town(balcony_map(), person("edge", {5, 2.5, 4}) + person("back", {8, 9, 4}), seed, rate);
        const std::string self = join_at(town, {5, -3, 0});
        shoot(town, pointing(town, self, {5, 2.5, 5.2}, fireball), 0.3);
        REQUIRE(town.world().table<Missile>().size() == 1);
        CHECK(town.world().table<Body>().get(town.world().table<Missile>().slot_of(0)).height > 2.5_m);
        town.save_and_load();
        town.run(0.8);
        CHECK(town.health("edge") == 90);
        shoot(town, {.player = 1, .aim = 90_deg, .weapon = fireball}, 1.1);
        CHECK(town.health("edge") == 80);
        shoot(town, pointing(town, self, {8, 9, 4.5}, fireball), 1.4);
        CHECK(town.world().table<Missile>().size() == 0);
        CHECK(town.health("back") == 100);
    }
}

TEST_CASE("in space: a rocket that meets a floor bursts on its own side of it") {
    Town town(balcony_map(),
              "[weapon.fireball]\nblast = 4\ndamage = 50\n" + person("above", {5, 6, 4}) + person("below", {6, 6, 0}));
    const std::string self = join_at(town, {5, -3, 0});
    shoot(town, pointing(town, self, {5, 6, 3.8}, fireball), 1.2);
    CHECK(town.health("above") == 100);
    CHECK(town.health("below") == doctest::Approx(77.5).epsilon(0.02));
}

TEST_CASE("in space: on level ground a grenade bursts near its aim, after its fuse") {
    for (const uint32_t rate : {10U, 30U, 120U}) {
        for (const double reach : {3.0, 8.0, 15.0, 24.0}) {
            Town town(balcony_map(), "", 1, rate);
            join_at(town, {-12, -12.5, 0});
            const Burst burst = throw_grenade(town, {.player = 1, .aim_distance = steps_of(reach)});
            INFO(rate, " Hz, ", reach, " m");
            CHECK(std::abs(burst.x + 12 - reach) < 0.75);
            CHECK(burst.z == doctest::Approx(0.155).epsilon(0.02));
            CHECK(std::abs(burst.time - std::max(reach / 14, 0.57) - 1.5) < 0.25);
        }
    }
}

TEST_CASE("in space: a grenade bounces back from a wall, and off a person") {
    Town town(balcony_map(), person("t", {0, -12, 0}, "health = { points = 1000 }"));
    const std::string self = join_at(town, {-1, -7, 0});
    const Burst off_the_wall = throw_grenade(town, pointing(town, self, {4.9, -7, 1.4}));
    CHECK(off_the_wall.x < 4);
    CHECK(off_the_wall.x > 0);
    put(town, self, {-5, -12, 0});
    town.run(0.5);
    const Burst off_a_person = throw_grenade(town, pointing(town, self, {0, -12, 1.6}));
    CHECK(std::abs(off_a_person.x + 0.7) < 0.5);
}

TEST_CASE("in space: a grenade is lobbed onto a balcony, down from it, and falls down its stairs") {
    Town town(balcony_map(), "[weapon.grenade]\nfuse = 4\ndamage = 0\nstrength = 0\n");
    const std::string self = join_at(town, {5, -3, 0});
    PlayerInput up = pointing(town, self, {5, 5, 4.5});
    up.aim_distance = steps_of(8);
    const Burst on_top = throw_grenade(town, up);
    CHECK(on_top.z == doctest::Approx(4.155).epsilon(0.01));
    CHECK(std::abs(on_top.y - 5) < 0.75);
    put(town, self, {8, 3, 4});
    const Burst below = throw_grenade(town, {.player = 1, .aim = 270_deg, .aim_distance = steps_of(9)});
    CHECK(below.z < 0.2);
    CHECK(std::abs(below.y + 6) < 0.75);
    put(town, self, {2, 9, 4});
    const Burst down_the_stairs = throw_grenade(town, pointing(town, self, {0.5, 9, 4}));
    CHECK(down_the_stairs.x < -0.5);
    CHECK(down_the_stairs.z < 3.8);
}

TEST_CASE("in space: a grenade rolls down a steep slope and rests on a gentle one, through saving and loading") {
    // The grades are 40% to the north of y = 0, and 5% to the south.
    LevelBuilder level;
    level.slope({-14, 0, 0}, {14, 4, 11.2}).slope({-14, -14, 0}, {14, -10, 1.4});
    const std::shared_ptr<const Map> map = level.baked();
    const auto thrown_at = [&](double y, bool saves) {
        Town town(map, "[weapon.grenade]\nfuse = 3\n");
        join_at(town, {0, y, 0});
        const Burst burst = throw_grenade(town, {.player = 1, .aim_distance = steps_of(6)}, saves);
        return std::pair(burst.x, hash_of(town.world()));
    };
    CHECK(thrown_at(2, false).first < 3);
    CHECK(std::abs(thrown_at(-12, false).first - 6) < 0.75);
    CHECK(thrown_at(2, true) == thrown_at(2, false));
}

TEST_CASE("in space: a thrown weapon with no fuse or no blast ends at its first touch") {
    Town town(balcony_map(), "[weapon.grenade]\nfuse = 0\n[weapon.stone]\ndelivery = \"thrown\"\ndamage = 7\n" +
                                 person("t", {12, -2, 0}) + person("thrower", {9, 2.5, 4}));
    join_at(town, {-12, -12.5, 0});
    const Burst burst = throw_grenade(town, {.player = 1, .aim_distance = steps_of(14)});
    CHECK(std::abs(burst.x - 2) < 0.1);
    CHECK(burst.time < 1.15);
    town.order("fire", {{"entity", "thrower"}, {"weapon", "stone"}, {"target", "t"}});
    town.run(1.5);
    CHECK(town.health("t") == 93);
}

TEST_CASE("in space: no throw leaves a closed room") {
    LevelBuilder level;
    level.slope({10, -14, 0}, {14, -10, 0}).box({-2, -2, -0.2}, {2, 2, 0}).box({-2, -2, 2.5}, {2, 2, 2.7});
    level.box({-2.1, -2, 0}, {-2, 2, 2.5}).box({2, -2, 0}, {2.1, 2, 2.5});
    level.box({-2, -2.1, 0}, {2, -2, 2.5}).box({-2, 2, 0}, {2, 2.1, 2.5});
    Town town(level.baked(), "[weapon.grenade]\nspeed = 100\ndamage = 0\nstrength = 0\ninterval = 0\nfuse = 1\n");
    join_at(town, {0, 0, 0});
    for (int i = 0; i < 64; ++i) {
        const Angle pitch = Angle::from_steps((i / 8 - 4) * 4000 + 700);
        const Burst burst = throw_grenade(
            town, {.player = 1, .aim = Angle::from_steps(i * 8192), .aim_pitch = pitch, .has_pitch = true});
        CHECK(std::max(std::abs(burst.x), std::abs(burst.y)) < 2);
        CHECK(std::abs(burst.z - 1.25) < 1.25);
    }
}

}  // namespace borough::test::arena
