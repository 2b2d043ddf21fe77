#include "sim/city/city.hpp"
#include "sim/city/enemies/approach.hpp"
#include "sim/city/enemies/attacks.hpp"
#include "sim/city/enemies/perception.hpp"
#include "sim/city/patrol/route_patrol.hpp"
#include "sim/world/checkpoint.hpp"
#include "tests/sim/city/town.hpp"

namespace borough::test {
namespace {

// An enemy named "e" at the origin, with only these parts.
std::string made_of(const std::string& parts) {
    return "[prefab.bare]\nkind = \"enemy\"\nbody = {}\ncharacter = {}\n" + entity("bare", "e", 0, 0, parts);
}

const std::string watchful = "perception = { detect = 10, lose = 14 };";

std::string sturdy_player(double x, double y) { return entity("player", "p", x, y, "health.points = 16000"); }

void move_player(Town& town, double x, double y, double seconds = 0.3) {
    town.order("place", {{"entity", "p"}, {"at", at(x, y)}});
    town.run(seconds);
}

bool is_tracking(const Town& town) { return static_cast<bool>(town.get<Perception>("e").target); }

}  // namespace

TEST_CASE("perception starts within detect, ends beyond lose, and changes nothing in between") {
    Town town(made_of(watchful) + sturdy_player(12, 0));
    town.run(1);
    CHECK(!is_tracking(town));
    move_player(town, 9.9, 0);
    CHECK(town.get<Perception>("e").target == town.id("p"));
    for (int i = 0; i < 10; ++i) {
        move_player(town, i % 2 == 0 ? 10.1 : 13.9, 0);
        CHECK(is_tracking(town));
    }
    for (int i = 0; i < 10; ++i) {
        move_player(town, i % 2 == 0 ? 14.1 : 13.9, 0);
        CHECK(!is_tracking(town));
    }
}

TEST_CASE("perception needs a line of sight, and loses a target that is dead, gone or unseen for 3 s") {
    Town town(wall(5, -3, 5, 3) + made_of(watchful) + sturdy_player(8, 0));
    town.run(1);
    CHECK(!is_tracking(town));
    move_player(town, 0, 8);
    REQUIRE(is_tracking(town));
    SUBCASE("unseen") {
        move_player(town, 8, 0, 2.8);
        CHECK(is_tracking(town));
    }
    SUBCASE("dead") { town.order("hit", {{"entity", "p"}, {"damage", 16000}}); }
    SUBCASE("gone") { town.order("despawn", {{"entity", "p"}}); }
    town.run(0.3);
    CHECK(!is_tracking(town));
}

TEST_CASE("perception takes the nearest player, breaks ties by id, keeps its choice, and can be told whom to track") {
    Town town(made_of(watchful) + entity("player", "far", 0, -9) + entity("player", "north", 0, 6) +
              entity("player", "south", 0, -6) + entity("player", "p", -6, 0) + entity("crate", "box", 3, 3));
    town.run(0.3);
    CHECK(town.get<Perception>("e").target == town.id("north"));
    move_player(town, -2, 0);
    CHECK(town.get<Perception>("e").target == town.id("north"));
    town.order("set", {{"entity", "e"}, {"field", "perception.target"}, {"value", "box"}});
    town.run(5);
    CHECK(town.get<Perception>("e").target == town.id("box"));
}

TEST_CASE("chase goes round obstacles, and stops when it loses its target") {
    Town town(u_shaped_building +
              entity("guard", "e", 8, 0, "without = [\"melee\"];perception = { lose = 100, memory = 60 }") +
              sturdy_player(15, 0));
    town.order("set", {{"entity", "e"}, {"field", "perception.target"}, {"value", "p"}});
    CHECK(town.run_until(12, [&] { return town.gap("e", "p") < 1.2; }));
    move_player(town, 60, 0, 2);
    CHECK(town.speed("e") > 4);
    move_player(town, 190, 0, 2);
    CHECK(town.speed("e") == 0);
}

TEST_CASE("keep_distance closes in, backs off, and stands still in between") {
    for (const uint32_t rate : {20U, 30U, 60U}) {
        for (const double start : {2.0, 5.9, 6.1, 6.4, 6.6, 9.5}) {
            Town town(made_of(watchful + "keep_distance = { range = 6, dead_zone = 0.5 }") + sturdy_player(start, 0), 1,
                      rate);
            town.run(5);
            CHECK(town.gap("e", "p") >= 6);
            CHECK(town.gap("e", "p") <= 6.5);
            CHECK((town.x("e") == 0) == (start > 6 && start < 6.5));
            const Point settled = town.position("e");
            town.run(3, [&] { CHECK(town.position("e") == settled); });
        }
    }
}

TEST_CASE("swapping chase for keep_distance changes only the approach") {
    const std::string rest = watchful + "ranged = { weapon = \"pistol\", range = 10, interval = 1 };";
    Town chaser(made_of(rest + "chase = {}") + sturdy_player(9, 0));
    Town keeper(made_of(rest + "keep_distance = { range = 5 }") + sturdy_player(9, 0));
    chaser.run(8);
    keeper.run(8);
    CHECK(chaser.gap("e", "p") < 1.2);
    CHECK(keeper.gap("e", "p") >= 5);
    CHECK(chaser.acts<Attack>().size() == 8);
    CHECK(keeper.acts<Attack>().size() == 8);
    CHECK(keeper.get<Health>("p").points == chaser.get<Health>("p").points);
}

TEST_CASE("roam rests and turns at its rates, and with neither goes straight") {
    Town straight(made_of("roam = { idle_rate = 0, turn_rate = 0 }"));
    straight.run(30);
    CHECK(straight.gap("e", at(0, 0)) == doctest::Approx(30).epsilon(0.02));

    Town town(made_of("roam = {}"));
    int rests = 0;
    int turns = 0;
    auto before = town.get<Roam>("e");
    town.run(4000, [&] {
        const auto now = town.world().table<Roam>().get(0);
        rests += now.drift == Drift::rest && before.drift != Drift::rest ? 1 : 0;
        turns += now.heading != before.heading ? 1 : 0;
        before = now;
    });
    CHECK(rests == doctest::Approx(0.03 * 3570).epsilon(0.25));
    CHECK(turns == doctest::Approx(0.06 * 4000).epsilon(0.25));
}

TEST_CASE("melee strikes and shoves a target in range, once each interval") {
    Town town(made_of(watchful + "melee = { range = 3, interval = 0.5, damage = 7, strength = 1 }") +
              sturdy_player(3.2, 0));
    town.run(1);
    CHECK(town.acts<Attack>().empty());
    move_player(town, 1, 0, 2);
    CHECK(town.acts<Attack>("e").size() == 4);
    CHECK(town.get<Health>("p").points == 16000_x - 28_x);
    CHECK(town.x("p") > 1.2);
}

TEST_CASE("ranged fires at a target in range, and a fireball can be dodged") {
    Town town(made_of(watchful + "ranged = { range = 9, interval = 3 }") + sturdy_player(9.5, 0));
    town.run(1);
    CHECK(town.acts<Shot>().empty());
    move_player(town, 8, 0, 2);
    CHECK(town.acts<Attack>("e").at(0).what.type == AttackType::ranged);
    CHECK(town.get<Health>("p").points == 16000_x - 10_x);
    REQUIRE(town.run_until(2, [&] { return town.acts<Shot>().size() == 2; }));
    town.order("move_to", {{"entity", "p"}, {"to", at(8, 3)}, {"urgent", true}});
    town.run(2.9);
    CHECK(town.acts<Hit>().size() == 1);
}

TEST_CASE("knockback keeps its share of a shove each sixtieth of a second, at any tick rate") {
    for (const uint32_t rate : {20U, 30U, 50U, 60U}) {
        Town town(made_of("knockback = { retain = 0.95 }"), 1, rate);
        town.order("push", {{"entity", "e"}, {"velocity", Velocity{10_mps, 0_mps}}});
        town.run(0.5);
        CHECK(town.speed("e") == doctest::Approx(10 * std::pow(0.95, 30)).epsilon(0.01));
        town.run(4);
        CHECK(town.x("e") == doctest::Approx(10.0 / 60 / -std::log(0.95)).epsilon(0.01));
    }
}

TEST_CASE("attack_switch starts with melee and flips when its timer runs out") {
    Town town(made_of(watchful + "melee = { interval = 0.1, strength = 0, damage = 0 };ranged = { weapon = \"dart\", "
                                 "interval = 0.1 };attack_switch = { min = 2, max = 4 }") +
              sturdy_player(1, 0));
    town.run(60);
    const auto attacks = town.acts<Attack>("e");
    CHECK(attacks.at(0).what.type == AttackType::melee);
    std::vector<double> spells;
    for (size_t i = 1, first = 0; i < attacks.size(); ++i) {
        if (attacks[i].what.type != attacks[first].what.type)
            spells.push_back(attacks[i].time - attacks[std::exchange(first, i)].time);
    }
    REQUIRE(spells.size() >= 14);
    const auto [shortest, longest] = std::minmax_element(spells.begin(), spells.end());
    CHECK(*shortest >= 1.85);
    CHECK(*longest <= 4.15);
    CHECK(*longest - *shortest > 1);
}

TEST_CASE("tracking outranks a route, and a route outranks roaming") {
    Town town("[[route]]\nname = \"r\"\npoints = [{ at = [0, 0] }, { at = [5, 0] }]\n" +
              made_of(watchful + "chase = {};roam = {};route_patrol = {}") + sturdy_player(100, 0));
    town.run(10);
    CHECK(town.activity("e") == "patrol");
    CHECK(std::abs(town.y("e")) < 0.1);
    move_player(town, 2, 8, 3);
    CHECK(town.activity("e") == "chase");
    CHECK(town.gap("e", "p") < 1.2);
    town.order("route_assign", {{"entity", "e"}, {"route", "none"}});
    move_player(town, 100, 0, 1);
    CHECK(town.activity("e") == "roam");
}

TEST_CASE("a guard turns only on a player who has done harm in its sight") {
    Town town(wall(-3, -5, -3, 5) + entity("guard", "e", 0, 0) + entity("guard", "screened", -6, 0) +
              sturdy_player(8, 0) + entity("player", "victim", 8, 4) + entity("player", "innocent", 2, 0));
    town.run(2);
    CHECK(!is_tracking(town));
    town.order("fire", {{"entity", "p"}, {"weapon", "pistol"}, {"target", "victim"}});
    town.run(5);
    CHECK(town.get<Perception>("e").target == town.id("p"));
    CHECK(town.acts<Hit>("e").at(0).what.target == town.id("p"));
    CHECK(!town.get<Perception>("screened").target);
}

TEST_CASE("a fire elemental closes in and uses both of its attacks") {
    Town town(entity("fire_elemental", "e", 0, 0) + sturdy_player(8, 0));
    town.run(25);
    std::array<int, 2> hits{};
    for (const auto& hit : town.acts<Hit>("e")) {
        ++hits.at(hit.what.weapon.view() == "fireball" ? 1 : 0);
        CHECK(hit.what.damage == (hit.what.weapon.view() == "fireball" ? 10_x : 2_x));
    }
    CHECK(hits[0] > 5);
    CHECK(hits[1] > 1);
}

TEST_CASE("a mage stands off where its fireballs reach") {
    for (const double start : {3.0, 11.2}) {
        Town town(entity("mage", "e", 0, 0) + sturdy_player(start, 0));
        town.run(8);
        move_player(town, town.x("e") + 14, town.y("e"), 8);
        CHECK(town.gap("e", "p") >= 11);
        CHECK(town.gap("e", "p") <= 11.5);
        CHECK(town.acts<Hit>("e").back().time > town.time() - 1.6);
    }
}

TEST_CASE("a thousand guards alerted in one tick are all moving within a second") {
    std::string scenario = u_shaped_building + entity("player", "p", 8, 0);
    const auto name = [](int i) { return "g" + std::to_string(i); };
    for (int i = 0; i < 1000; ++i)
        scenario += entity("guard", name(i), 30 + i % 40 * 3, (std::floor(i / 40.0) - 12) * 3,
                           "perception = { lose = 500, memory = 100 }");
    Town town(scenario);
    for (int i = 0; i < 1000; ++i)
        town.order("set", {{"entity", name(i)}, {"field", "perception.target"}, {"value", "p"}});
    town.run(1);
    for (int i = 0; i < 1000; ++i) CHECK(town.speed(name(i)) > 1);
}

TEST_CASE("prefabs extend, override and leave out, and their mistakes are named") {
    Town town("[prefab.wary]\nextends = \"Mage\"\nwithout = [\"roam\"]\nkeep_distance = { range = 6 }\n" +
              entity("wary", "e", 0, 0, "perception.detect = 3"));
    CHECK(!town.world().has<Roam>(town.id("e")));
    CHECK(town.get<KeepDistance>("e").range == 6_m);
    CHECK(town.get<KeepDistance>("e").dead_zone == 1_m);
    CHECK(town.get<Perception>("e").detect == 3_m);
    CHECK(town.get<Perception>("e").lose == 16_m);

    const auto says = [](const std::string& scenario, const std::string& words) {
        return mistakes_in(scenario).find(words) != std::string::npos;
    };
    CHECK(says("[prefab.a]\nextends = \"b\"\n[prefab.b]\nextends = \"a\"\n", "cycle"));
    CHECK(says("[prefab.a]\nchaze = {}\n", "\"chaze\"; the nearest is \"chase\""));
    CHECK(says("[prefab.a]\nextends = \"mage\"\nwithout = [\"perception\"]\n",
               "\"keep_distance\" needs the component \"perception\""));
    CHECK(says(entity("mage", "e", 0, 0, "ranged.weapon = \"pistle\""), "the nearest is \"pistol\""));
}

TEST_CASE("a prefab from C++ is the same as that prefab from a scenario") {
    Town town("[prefab.wary]\nextends = \"mage\"\nwithout = [\"roam\"]\nkeep_distance = { range = 6 }\n" +
              entity("wary", "e", 0, 0));
    Registry registry = city_registry();
    registry.prefab("wary", {{"extends", "mage"}, {"without", "roam"}, {"keep_distance.range", 6_m}});
    World world(registry, town.world().shared_map());
    REQUIRE(set_up(world, {.commands = {{"spawn", {{"prefab", "wary"}, {"name", "e"}, {"at", Point{}}}}}}).empty());
    CHECK(hash_of(world) == hash_of(town.world()));
}

}  // namespace borough::test
