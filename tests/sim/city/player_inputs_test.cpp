#include "sim/city/tasks.hpp"
#include "sim/mechanics/interactions.hpp"
#include "sim/mechanics/rewind.hpp"
#include "sim/mechanics/weapons.hpp"
#include "tests/sim/city/town.hpp"

namespace borough::test {
namespace {

enum : uint8_t { pistol_row, dart_row, fireball_row, grenade_row, fists_row };

}  // namespace

TEST_CASE("a player aims and fires each weapon") {
    struct Case {
        uint8_t weapon;
        double range;
        double health;
        const char* activity = "idle";
    };
    for (const auto& [seed, rate] : trials) {
        for (const Case& c : {Case{pistol_row, 40, 66}, Case{dart_row, 20, 100, "asleep"}, Case{fireball_row, 10, 90},
                              Case{grenade_row, 15, 0, "dead"}, Case{fists_row, 1.4, 90}, Case{fists_row, 1.6, 100}}) {
            Town town(entity("player", "t", 0, c.range) + entity("player", "beside", c.range + 7, 0), seed, rate);
            town.join(1, 0, 0);
            town.hold({.player = 1, .aim = 90_deg, .weapon = c.weapon, .aim_distance = 60}, button_fire);
            town.run(2);
            CHECK(town.health("t") == c.health);
            CHECK(town.activity("t") == c.activity);
            CHECK(town.health("beside") == 100);
        }
    }
}

TEST_CASE("a held trigger fires at the weapon's own rate, and a weapon that is not carried is refused once") {
    for (const auto& [seed, rate] : trials) {
        Town town("[weapon.cannon]\ncarried = false\n", seed, rate);
        town.join(1, 0, 0);
        town.hold({.player = 1, .buttons = button_fire});
        town.run(3);
        CHECK(town.acts<Shot>().size() == 10);
        for (const uint8_t weapon : {uint8_t{5}, uint8_t{200}}) {
            town.hold({.player = 1});
            town.run(1);
            town.hold({.player = 1, .buttons = button_fire, .weapon = weapon});
            town.run(1);
        }
        CHECK(town.acts<Shot>().size() == 10);
        CHECK(town.acts<Refused>().size() == 2);
    }
}

TEST_CASE("a fireball can be dodged") {
    Town town(entity("player", "t", 15, 0));
    town.join(1, 0, 0);
    town.hold({.player = 1, .weapon = fireball_row}, button_fire);
    town.run(0.5);
    town.order("move_to", {{"entity", "t"}, {"to", at(15, 3)}, {"urgent", true}});
    town.run(3);
    CHECK(town.acts<Shot>().size() == 1);
    CHECK(town.health("t") == 100);
}

TEST_CASE("a shot is judged by where its target was seen, up to 250 ms back") {
    for (const uint32_t rate : {10U, 20U, 30U, 60U, 120U}) {
        // Aims at where the runner was `aimed` ago, and claims to have been looking `claimed` ago.
        const auto hits = [rate](double aimed, double claimed) {
            Town town(entity("player", "t", 20, -12) + entity("player", "far", 150, 0), 1, rate);
            town.join(1, 0, 0);
            town.order("move_to", {{"entity", "t"}, {"to", at(20, 90)}, {"speed", 6}});
            town.run(2.5);
            const double y = town.y("t") + 6.0 / rate - 6 * aimed;
            const auto seen = static_cast<uint32_t>((town.world().tick() + 1 - claimed * rate) * 256);
            town.hold({.player = 1,
                       .seen_tick = seen / 256,
                       .aim = angle_of(at(20, y)),
                       .seen_fraction = static_cast<uint8_t>(seen % 256)},
                      button_fire);
            town.tick();
            CHECK(!town.world().has<Trail>(town.id("far")));
            if (town.health("t") < 100 && claimed > 0)
                CHECK(real(town.acts<Rewound>().at(0).what.seconds) == doctest::Approx(aimed).epsilon(0.002));
            return town.health("t") < 100;
        };
        INFO(rate);
        CHECK(hits(0, 0));
        CHECK(hits(0.137, 0.137));
        CHECK(hits(0.25, 0.25));
        CHECK(!hits(0.137, 0));
        CHECK(!hits(0, 0.137));
        CHECK(!hits(0.4, 0.4));
        CHECK(hits(0.25, 0.4));
    }
}

TEST_CASE("a button interacts once for each press, with someone that it suits") {
    Town town(entity("player", "awake", 1, 0) + entity("player", "fallen", -1, 0));
    const std::string self = town.join(1, 0, 0);
    town.order("hit", {{"entity", "fallen"}, {"damage", 100}});
    town.hold({.player = 1, .buttons = button_search | button_talk});
    town.run(1);
    REQUIRE(town.acts<Interaction<How::search>>(self).size() == 1);
    CHECK(town.acts<Interaction<How::search>>(self)[0].what.target == town.id("fallen"));
    CHECK(town.acts<Interaction<How::talk>>(self).at(0).what.target == town.id("awake"));
    town.hold({.player = 1}, button_knock_out);
    town.run(0.1);
    CHECK(town.activity("awake") == "asleep");
    town.hold({.player = 1}, button_wake);
    town.run(0.1);
    CHECK(town.activity("awake") == "idle");
    town.order("place", {{"entity", self}, {"at", at(50, 0)}});
    town.hold({.player = 1}, button_talk | button_enter);
    town.tick();
    CHECK(town.refusals() == "no car is within reach\nnobody is within reach\n");
}

TEST_CASE("a player who is asleep or dead does nothing, and talk does not hold a player") {
    Town town(entity("player", "other", 1, 0));
    const std::string self = town.join(1, 0, 0);
    town.order("interact", {{"entity", "other"}, {"target", self}, {"how", "talk"}});
    town.hold({.player = 1, .direction = 90_deg, .pace = pace_walk});
    town.run(0.5);
    CHECK(town.speed(self) > 1);
    town.order("interact", {{"entity", "other"}, {"target", self}, {"how", "knock_out"}});
    town.hold({.player = 1, .pace = pace_run, .buttons = button_fire});
    town.run(2);
    CHECK(town.speed(self) == 0);
    CHECK(town.acts<Shot>().empty());
}

}  // namespace borough::test
