#include "sim/mechanics/impacts.hpp"
#include "sim/mechanics/interactions.hpp"
#include "sim/mechanics/rewind.hpp"
#include "tests/sim/city/arena.hpp"

namespace borough::test::arena {

TEST_CASE("in space: a shot goes along its pitch, down from a balcony and up at it, and tells where it ended") {
    Town town(balcony_map(), person("below", {5, -2, 0}) + person("above", {8, 2.5, 4}));
    const std::string self = join_at(town, {5, 2.5, 4});
    shoot(town, pointing(town, self, {5, -2, 2.4}));
    CHECK(town.health("below") == 100);
    CHECK(real(town.acts<Shot>().at(0).what.from_elevation) == doctest::Approx(5.6).epsilon(0.001));
    // It goes on to the end of the low wall.
    CHECK(real(town.acts<Shot>().at(0).what.to_elevation) == doctest::Approx(5.6 - 3.2 * 6.5 / 4.5).epsilon(0.01));
    shoot(town, pointing(town, self, {5, -2, 1}));
    CHECK(town.health("below") == 66);
    CHECK(real(town.acts<Shot>().at(1).what.to_elevation) == doctest::Approx(1.25).epsilon(0.02));
    put(town, self, {8, -3, 0});
    shoot(town, pointing(town, self, {8, 2.5, 5.2}));
    CHECK(town.health("above") == 66);
}

TEST_CASE("in space: a floor stops a shot, with a pitch or without, even one that goes straight up") {
    Town town(balcony_map(), person("above", {5, 6, 4}));
    const std::string self = join_at(town, {2, 6, 0});
    shoot(town, pointing(town, self, {5, 6, 5}));
    CHECK(real(town.acts<Shot>().at(0).what.to_elevation) == doctest::Approx(3.8).epsilon(0.001));
    shoot(town, without_pitch(pointing(town, self, {5, 6, 5})));
    put(town, self, {5, 6, 0});
    shoot(town, {.player = 1, .aim_pitch = 170_deg, .has_pitch = true});
    CHECK(town.acts<Shot>().at(2).what.to == town.position(self));
    CHECK(town.health("above") == 100);
}

TEST_CASE("in space: with no pitch, a shot finds the nearest who is in line and in sight") {
    Town town(balcony_map(), person("hidden", {5, 3, 0}) + person("seen", {5, -2, 0}) + person("far", {5, -13, 0}) +
                                 placed("crate", "crate", {5, -1, 0}) + person("aside", {5.4, 0, 0}));
    join_at(town, {5, 3.6, 4});
    shoot(town, {.player = 1, .aim = 270_deg});
    CHECK(town.health("seen") == 66);
    CHECK(town.acts<Hit>().size() == 1);
}

TEST_CASE("in space: a low wall covers the legs of one who stands, and all of one who lies") {
    Town town(balcony_map(), person("t", {5.6, -7, 0}));
    const std::string self = join_at(town, {-3, -7, 0});
    shoot(town, pointing(town, self, {5.6, -7, 0.6}));
    CHECK(town.health("t") == 100);
    shoot(town, pointing(town, self, {5.6, -7, 1.4}));
    CHECK(town.health("t") == 66);
    shoot(town, {.player = 1, .weapon = dart}, 1.1);
    REQUIRE(town.activity("t") == "asleep");
    shoot(town, pointing(town, self, {5.6, -7, 1.4}));
    shoot(town, {.player = 1});
    CHECK(town.health("t") == 66);
    put(town, self, {12, -7, 0});
    shoot(town, {.player = 1, .aim = 180_deg});
    CHECK(town.health("t") == 32);
}

TEST_CASE("in space: each kind of body is as tall as it should be, and a stature overrides that") {
    struct Case {
        const char* prefab;
        const char* keys;
        double top;
    };
    for (const Case& c :
         {Case{"player", "", 1.8}, Case{"dog", "", 0.6}, Case{"crate", "", 0.6},
          Case{"obstacle", "body = { kind = \"driven\" }", 1.5}, Case{"dog", "stature = { height = 2.5 }", 2.5}}) {
        Town town(balcony_map(), placed(c.prefab, "t", {-10, 0, 0}, c.keys));
        town.tick();
        const auto meets = [&](double z) {
            return trace_line(town.world(), {point({-13, 0, z}), point({-7, 0, z})}, {}).body == town.id("t");
        };
        CHECK(meets(c.top - 0.02));
        CHECK(!meets(c.top + 0.02));
        const Impact from_above = trace_line(town.world(), {point({-10, 0, 9}), point({-10, 0, -1})}, {});
        CHECK(real(from_above.elevation) == doctest::Approx(c.top).epsilon(0.01));
    }
}

TEST_CASE("in space: a weapon's range is not measured over the ground") {
    for (const auto& [range, health] : {std::pair{"4.5", 100}, {"6", 66}}) {
        Town town(balcony_map(), "[weapon.pistol]\nrange = " + std::string(range) + "\n" + person("t", {5, -1, 0}));
        const std::string self = join_at(town, {5, 2.5, 4});
        shoot(town, pointing(town, self, {5, -1, 1.2}));
        CHECK(town.health("t") == health);
    }
}

TEST_CASE("in space: a closed gate stops rays up to its height, or to the floor above") {
    bake::Layout layout = LevelBuilder().box({-3, 4, 2.2}, {3, 8, 2.4}).layout();
    layout.has_land = true;
    layout.bounds = {{-15, -15}, {15, 15}};
    layout.gates = {{"open_air", {0, -2}, {0, 2}}, {"covered", {0, 5}, {0, 7}}};
    Town town(bake::bake_map(layout).or_throw(), person("p", {-10, 0, 0}));
    const auto passes = [&](double y, double z) {
        return !Barriers(town.world()).cast(point({-5, y, z}), point({5, y, z}));
    };
    town.tick();
    CHECK(!passes(0, 2.95));
    CHECK(passes(0, 3.05));
    CHECK(!passes(6, 2.1));
    CHECK(passes(6, 2.6));
    put(town, "p", {-2, 0, 0});
    town.run(0.2);
    CHECK(passes(0, 1));
}

TEST_CASE("in space: lag compensation rewinds a fall from a balcony") {
    for (const uint32_t rate : {20U, 60U}) {
        // Aims at where the target's head was `aimed` ago, and claims to have been looking `claimed` ago.
        const auto hits = [rate](double lowest_feet, double aimed, double claimed) {
            Town town(balcony_map(), person("t", {5, 2.5, 4}), 1, rate);
            const std::string self = join_at(town, {13, 1, 0});
            town.run(0.5);
            town.order("push", {{"entity", "t"}, {"velocity", Velocity{0_mps, -20_mps}}});
            std::vector<bake::Vec3> heads;
            REQUIRE(town.run_until(2, [&] {
                heads.push_back({town.x("t"), town.y("t"), feet(town, "t") + 1.7});
                return feet(town, "t") < lowest_feet && heads.size() > rate / 5;
            }));
            town.save_and_load();
            const auto ticks = [rate](double seconds) { return static_cast<uint32_t>(std::lround(seconds * rate)); };
            PlayerInput input = pointing(town, self, heads[heads.size() - ticks(aimed)]);
            input.seen_tick = town.world().tick() + 1 - ticks(claimed);
            shoot(town, input, 1.0 / rate);
            return town.health("t") < 100;
        };
        INFO(rate);
        // Early on it was still on the balcony's level, and later only its height differs.
        for (const double lowest_feet : {3.99, 2.0}) {
            CHECK(hits(lowest_feet, 0.2, 0.2));
            CHECK(!hits(lowest_feet, 0.2, 0));
        }
    }
}

TEST_CASE("in space: a rewound body keeps its elevation between samples on two levels") {
    Town town(balcony_map(), person("t", {5, 3, 4}));
    join_at(town, {13, 1, 0});
    town.run(0.5);
    const Level balcony = town.get<Body>("t").level;
    town.order("push", {{"entity", "t"}, {"velocity", Velocity{0_mps, -20_mps}}});
    REQUIRE(town.run_until(1, [&] { return town.get<Body>("t").level != balcony; }));
    const Slot slot = town.id("t").slot;
    for (const Seconds rewind : {0.01_s, 0.02_s, 0.1_s}) {
        const Figure was = figure_of(town.world(), slot, body_before(town.world(), slot, rewind));
        CHECK(real(was.feet.elevation) == doctest::Approx(4).epsilon(0.01));
    }
}

TEST_CASE("in space: a blast falls off with distance, and floors and walls shelter") {
    Town town(balcony_map(), person("beside", {5, 6, 4}) + person("beneath", {5, 3, 0}) + person("yard", {5, -1, 0}));
    town.order("blast", {{"at", at(5, 3)}, {"elevation", 4}, {"radius", 6}, {"damage", 60}});
    town.tick();
    CHECK(town.health("beside") == doctest::Approx(70));
    CHECK(town.health("beneath") == 100);
    CHECK(town.health("yard") == 100);

    Town open(balcony_map(), person("above", {5, 2.3, 4}) + person("covered", {5.6, -7, 0}));
    open.order("blast", {{"at", at(5, -2)}, {"elevation", 0}, {"radius", 5.5_m}, {"damage", 60}});
    open.tick();
    CHECK(open.health("above") == 100);
    const double before = open.health("covered");
    open.order("blast", {{"at", at(1.6, -7)}, {"radius", 6}, {"damage", 90}});
    open.order("blast", {{"at", at(5, -2)}, {"level", 0}, {"elevation", 0}});
    open.tick();
    CHECK(before - open.health("covered") == doctest::Approx(20).epsilon(0.001));
    CHECK(open.refusals().find("give only one") != std::string::npos);
}

TEST_CASE("in space: hands reach across a seam, and never through a floor") {
    const Map& map = *balcony_map();
    const auto joins_floors = [&](const Ramp& ramp) { return distance(ramp.from, ramp.to) > 1_m; };
    const auto seam = std::ranges::find_if(map.ramps, joins_floors);
    REQUIRE(seam != map.ramps.end());
    const Point middle = between(seam->from, seam->to, 1, 2);
    const Offset left = left_of(direction_of(seam->to - seam->from)) * 0.4_m;
    Town town(balcony_map(), "[tuning.interaction]\nreach = 6\n[weapon.pike]\ndelivery = \"melee\"\nrange = 6\n" +
                                 person("t", {5, 6, 4}));
    const std::string self = join_at(town, {4, 6, 0});
    town.hold({.player = 1, .weapon = 5}, button_fire | button_knock_out);
    town.order("fire", {{"entity", self}, {"weapon", "pike"}, {"target", "t"}});
    town.order("fire", {{"entity", self}, {"weapon", "fists"}, {"target", "t"}});
    town.run(0.6);
    CHECK(town.acts<Attack>().size() == 2);
    CHECK(town.acts<Hit>().empty());
    CHECK(town.refusals() == "the target is out of reach\na wall is in the way\n");

    town.order("place", {{"entity", self}, {"at", middle + left}, {"level", seam->left_level}});
    town.order("place", {{"entity", "t"}, {"at", middle - left}, {"level", seam->right_level}});
    town.tick();
    REQUIRE(town.get<Body>(self).level != town.get<Body>("t").level);
    town.hold({.player = 1, .aim = angle_of(-left), .weapon = fists}, button_fire | button_knock_out);
    town.tick();
    CHECK(town.health("t") == 90);
    CHECK(town.activity("t") == "asleep");
}

TEST_CASE("in space: a player has another floor in sight, unless a floor is between") {
    Town town(balcony_map(), person("p", {5, 2.5, 4}));
    const auto in_sight = [&](double y) {
        const Level yard = ground_nearest(town.world().map(), point({5, y, 0}))->level;
        return in_sight_of_a_player(town.world(), at(5, y), yard);
    };
    CHECK(in_sight(-2));
    CHECK(!in_sight(6));
}

TEST_CASE("a flat world does not tell a shot's elevations") {
    Town flat("");
    const Schema& shot = schema_of<Shot>();
    CHECK(has_meaning_on(flat.world().map(), shot, *shot.find("to")));
    CHECK(!has_meaning_on(flat.world().map(), shot, *shot.find("to_elevation")));
    CHECK(has_meaning_on(*balcony_map(), shot, *shot.find("to_elevation")));
}

}  // namespace borough::test::arena
