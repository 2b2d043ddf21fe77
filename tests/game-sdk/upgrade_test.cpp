// A world is made and played under one version of a game, and taken over by another.

#include "sim/world/upgrade.hpp"

#include <doctest/doctest.h>

#include "content/scenario/scenario.hpp"
#include "game-sdk/src/game_definition.hpp"
#include "sim/city/dogs/dog.hpp"
#include "sim/city/patrol/route_patrol.hpp"
#include "sim/mechanics/abilities.hpp"
#include "sim/mechanics/weapons.hpp"
#include "sim/world/checkpoint.hpp"
#include "sim/world/prefabs.hpp"
#include "sim/world/step.hpp"

namespace upgrade_test {

using namespace borough;
using game::Game;

enum class OldMood : uint8_t { calm, cross, bored, odd };
constexpr auto choices(OldMood) { return names("calm", "cross", "bored", "odd"); }
enum class NewMood : uint8_t { cross, calm, weary };
constexpr auto choices(NewMood) { return names("cross", "calm", "weary"); }

struct OldPurse {
    int32_t coins = 0;
    int32_t debt = 0;
    int32_t luck = 0;
    Text<16> motto;
    OldMood mood = OldMood::calm;
    int32_t reach = 0;

    static constexpr std::string_view label = "purse";
    static constexpr auto fields() {
        using T = OldPurse;
        return field_list(field("coins", &T::coins), field("debt", &T::debt), field("luck", &T::luck),
                          field("motto", &T::motto), field("mood", &T::mood), field("reach", &T::reach));
    }
};

struct NewPurse {
    int16_t gold = 0;
    int32_t luck = 0;
    Text<4> motto;
    NewMood mood = NewMood::calm;
    Metres reach = 2_m;
    int32_t gems = 7;

    static constexpr std::string_view label = "purse";
    static constexpr auto fields() {
        using T = NewPurse;
        return field_list(field("gold", &T::gold).formerly("coins"), field("luck", &T::luck).range(0, 10),
                          field("motto", &T::motto), field("mood", &T::mood), field("reach", &T::reach),
                          field("gems", &T::gems));
    }
};

struct Curse {
    static constexpr std::string_view label = "curse";
    static constexpr auto fields() { return field_list(); }
};

struct Shield {
    int32_t charge = 5;

    static constexpr std::string_view label = "shield";
    static constexpr auto fields() { return field_list(field("charge", &Shield::charge)); }
};

template <int Prize>
struct Match {
    int32_t prize = Prize;
    int32_t round = 0;
    int32_t laps = 3;
    int32_t upgrades = 0;

    static constexpr std::string_view label = "match";
    static constexpr auto fields() {
        return field_list(field("prize", &Match::prize), field("round", &Match::round), field("laps", &Match::laps),
                          field("upgrades", &Match::upgrades).working());
    }
};

Game first_version() {
    Game game("quest", 1);
    game.component<OldPurse>();
    game.component<Curse>();
    game.single<Match<10>>();
    game.prefab("ghost", {{"body", {}}});
    game.prefab("imp", {{"extends", "dog"}, {"kind", "imp"}});
    game.prefab("chest", {{"extends", "crate"}, {"purse.coins", 1}});
    game.weapon("sling", {{"damage", 1}});
    game.weapon("wand", {{"delivery", "projectile"}, {"damage", 50}});
    game.weapon("bow", {{"damage", 2}});
    return game;
}

Game second_version(uint32_t version = 2) {
    Game game("quest", version);
    game.component<Shield>();
    game.component<NewPurse>();
    game.single<Match<20>>();
    game.prefab("dragon", {{"extends", "dog"}});
    game.prefab("chest", {{"extends", "crate"}, {"purse.gold", 2}});
    game.prefab("player", {{"shield.charge", 9}});
    game.weapon("axe", {{"damage", 8}});
    game.weapon("bow", {{"damage", 3}});
    game.on_upgrade([](game::World& world, uint32_t old_version) {
        Match<20> match = world.single<Match<20>>();
        match.upgrades = match.upgrades * 10 + static_cast<int32_t>(old_version);
        world.put_single(match);
        return Status{};
    });
    return game;
}

scenario::Loaded loaded_from(const Registry& registry, const std::string& text) {
    scenario::Loaded loaded = scenario::load_scenario(registry, {.path = "test", .text = "map = \"open\"\n" + text});
    if (!loaded.world) throw BadInput(loaded.mistakes.at(0).message);
    return loaded;
}

// One world, through all of its versions.
class Saga {
public:
    Saga(const Game& game, const std::string& scenario) : registry_(registry_of(game)) {
        scenario::Loaded loaded = loaded_from(*registry_, scenario);
        setup = loaded.setup;
        world = std::move(loaded.world);
        play(1);
    }

    void play(uint32_t ticks, const std::vector<Command>& first = {}) {
        for (uint32_t i = 0; i < ticks; ++i) {
            TickInputs inputs{i == 0 ? first : std::vector<Command>{}};
            add_events(setup, world->tick() + 1, inputs);
            step(*world, inputs);
            for (const Act& act : world->acts()) REQUIRE(act.type->name != Refused::label);
        }
    }

    // The error, if it fails.
    std::string upgrade_to(const Game& game, const std::optional<std::string>& scenario = {}) {
        std::unique_ptr<Registry> next = registry_of(game);
        Bytes state;
        save(*world, state);
        const Bytes defaults = has_defaults ? defaults_of(*registry_) : Bytes{};
        const Setup given = scenario ? loaded_from(*next, *scenario).setup : Setup{};
        Result<UpgradedWorld> upgraded = upgrade(
            *next, {registry_->rules(), defaults, setup, world->shared_map(), state}, scenario ? &given : nullptr);
        if (!upgraded) return upgraded.error().message;
        log.clear();
        for (const UpgradeReport::Line& line : upgraded->report.lines()) log += line.text + "\n";
        world = std::move(upgraded->world);
        setup = upgraded->setup;
        registry_ = std::move(next);
        return {};
    }

    void check_log(std::initializer_list<std::string_view> parts) const {
        for (const std::string_view part : parts) CHECK_MESSAGE(log.find(part) != std::string::npos, part, "\n", log);
    }

    EntityId entity(std::string_view name) const { return world->find(name).or_throw(); }
    std::string prefab(std::string_view name) const {
        return std::string(prefab_of(*world, entity(name).slot).name.view());
    }
    Route route(std::string_view name) const { return route_at(*world, find_route(*world, name).or_throw()); }
    std::string route_of(EntityId patroller) const {
        return std::string(route_at(*world, world->get<RoutePatrol>(patroller).linked).name.view());
    }

private:
    static std::unique_ptr<Registry> registry_of(const Game& game) {
        return std::make_unique<Registry>(game::Access::definition(game).registry());
    }

    std::unique_ptr<Registry> registry_;

public:
    std::optional<World> world;
    Setup setup;
    std::string log;
    bool has_defaults = true;
};

const std::string cast = R"(
entity = [{ prefab = "imp", name = "imp", at = [0, 5] }, { prefab = "chest", name = "chest", at = [0, 9] }]
)";

TEST_CASE("an upgrade brings the new prefabs, and entities keep theirs by name") {
    Saga saga(first_version(), cast);
    saga.play(1, {join_command(1, "Ada")});
    REQUIRE(saga.upgrade_to(second_version()) == "");
    saga.check_log({R"(the rules of "quest" go from version 1 to 2)", R"(new prefabs: "dragon")",
                    R"(changed prefabs: "player", "chest")", R"(dropped prefabs: "ghost")",
                    R"(kept for their entities: "imp")"});
    CHECK(saga.prefab("chest") == "chest");
    CHECK(saga.prefab("imp") == "imp");
    CHECK(saga.world->get<NewPurse>(saga.entity("chest")).gold == 1);
    CHECK(!find_prefab(*saga.world, "ghost"));

    saga.play(1, {join_command(2, "Bo"), {"spawn", {{"prefab", "dragon"}}}, {"despawn", {{"entity", "imp"}}}});
    CHECK(!saga.world->has<Shield>(saga.world->table<Player>().get(0).entity));
    CHECK(saga.world->get<Shield>(saga.world->table<Player>().get(1).entity).charge == 9);

    const uint64_t hash = hash_of(*saga.world);
    REQUIRE(saga.upgrade_to(second_version()) == "");
    CHECK(hash_of(*saga.world) == hash);
    REQUIRE(saga.upgrade_to(second_version(3)) == "");
    saga.check_log({R"(dropped prefabs: "imp")"});
    CHECK(saga.world->single<Match<20>>().upgrades == 12);
}

TEST_CASE("a prefab that names an entity goes on naming that one, wherever the scenario now lists it") {
    const auto scenario_of = [](std::initializer_list<std::string_view> people) {
        std::string text = "prefab.pet = { extends = 'dog', dog.owner = 'ann' }\n";
        for (const std::string_view name : people)
            text.append("[[entity]]\nprefab = 'pedestrian'\nname = '").append(name).append("'\n");
        return text;
    };
    Saga saga(first_version(), scenario_of({"ann", "bob"}));
    const auto owner_of_new_pet = [&](const std::string& name) {
        REQUIRE(run_command_now(*saga.world, {"spawn", {{"prefab", "pet"}, {"name", name}}}).empty());
        return saga.world->get<Dog>(saga.entity(name)).owner;
    };
    REQUIRE(saga.upgrade_to(first_version(), scenario_of({"bob", "ann"})) == "");
    CHECK(owner_of_new_pet("rex") == saga.entity("ann"));

    saga.play(2, {{"despawn", {{"entity", "ann"}}}});
    const uint64_t hash = hash_of(*saga.world);
    REQUIRE(saga.upgrade_to(first_version()) == "");
    CHECK(hash_of(*saga.world) == hash);
    REQUIRE(saga.upgrade_to(second_version()) == "");
    saga.check_log({R"(an entity which the world lacks: "pet")"});
    CHECK(!owner_of_new_pet("fido"));

    saga.play(1, {{"spawn", {{"prefab", "pedestrian"}, {"name", "ann"}}}});
    REQUIRE(saga.upgrade_to(second_version(3)) == "");
    CHECK(owner_of_new_pet("spot") == saga.entity("ann"));
}

TEST_CASE("weapons keep their numbers through an upgrade, and one that has gone still lands") {
    Saga saga(first_version(), R"(entity = [{ prefab = "player", name = "a", at = [0, 0] },
                                            { prefab = "player", name = "b", at = [9, 0] }])");
    const uint32_t sling = weapons_of(*saga.world).find("sling");
    const uint32_t bow = weapons_of(*saga.world).find("bow");
    saga.play(2, {{"fire", {{"entity", "a"}, {"weapon", "wand"}, {"target", "b"}}}});
    REQUIRE(saga.upgrade_to(second_version()) == "");
    saga.check_log({R"(new weapons: "axe")", R"(changed weapons: "bow")", R"(dropped weapons: "sling")",
                    R"(entities that use them: "wand")"});
    CHECK(weapons_of(*saga.world).get(bow).damage == 3_x);
    CHECK(weapons_of(*saga.world).find("axe") == bow + 1);
    CHECK(!weapons_of(*saga.world).get(sling).carried);
    CHECK(!find_weapon(*saga.world, "sling"));
    CHECK(!find_weapon(*saga.world, "wand")->carried);
    const Ratio health = saga.world->get<Health>(saga.entity("b")).points;
    saga.play(40);
    CHECK(saga.world->get<Health>(saga.entity("b")).points == health - 50_x);

    REQUIRE(saga.upgrade_to(second_version(), "weapon.pike = { damage = 4 }") == "");
    CHECK(weapons_of(*saga.world).find("pike") == sling);
    CHECK(!find_weapon(*saga.world, "wand"));
}

TEST_CASE("a grant follows its ability to another button") {
    const std::string ann = "entity = [{ prefab = 'player', name = 'ann' }]\n";
    Saga saga(first_version(), ann + "ability = { dash.button = 0, fly = { button = 1, granted = false } }");
    saga.play(1, {{"grant", {{"entity", "ann"}, {"ability", "fly"}}}});
    REQUIRE(saga.upgrade_to(first_version(), ann + "ability = { fly = { button = 2, granted = false }, "
                                                   "dig = { button = 1, granted = false } }") == "");
    CHECK(wait_for_ability(*saga.world, saga.entity("ann"), "fly").or_throw());
    CHECK(!wait_for_ability(*saga.world, saga.entity("ann"), "dig").or_throw());
}

TEST_CASE("fields migrate by name, in the state and in the stored scenario, and every loss is reported") {
    Saga saga(first_version(), R"(
[prefab.hoard]
extends = "crate"
curse = {}
purse = { coins = 40, debt = 3 }
[[entity]]
prefab = "hoard"
name = "a"
purse = { coins = 70000, luck = 11, motto = "abcé", mood = "cross", reach = 9 }
[[entity]]
prefab = "hoard"
name = "b"
purse = { luck = 4, motto = "ok", mood = "bored" }
[[entity]]
prefab = "hoard"
name = "c"
purse = { mood = "odd" }
)");
    REQUIRE(saga.upgrade_to(second_version()) == "");
    saga.check_log({R"("curse" is dropped, with its rows: 3)", R"(new components and tables: "shield")",
                    R"(new fields: "purse.gems")", R"(renamed fields: "purse.gold")", R"(dropped fields: "purse.debt")",
                    R"(take their defaults: "purse.reach")"});
    for (const std::string name : {"gold", "luck", "motto", "mood"})
        saga.check_log({"\"purse." + name + "\" that no longer fit, and are made to: 1"});
    saga.play(1, {{"spawn", {{"prefab", "hoard"}, {"name", "d"}}}});
    const auto purse = [&](std::string_view name) { return saga.world->get<NewPurse>(saga.entity(name)); };
    CHECK(purse("a").gold == INT16_MAX);
    CHECK(purse("a").luck == 10);
    CHECK(purse("a").motto.view() == "abc");
    CHECK(purse("a").mood == NewMood::cross);
    CHECK(purse("a").reach == 2_m);
    CHECK(purse("a").gems == 7);
    CHECK(purse("b").luck == 4);
    CHECK(purse("b").motto.view() == "ok");
    CHECK(purse("b").mood == NewMood::weary);
    CHECK(purse("c").mood == NewMood::calm);
    CHECK(purse("d").gold == 40);
    CHECK(saga.upgrade_to(second_version(3)) == "");
}

TEST_CASE("tuning follows the version and the scenario, but what was set in play stands until they change it") {
    Saga saga(first_version(), "match.laps = 4\ntuning.patrol.give_up = 3");
    saga.world->table<Match<10>>().set(0, {.round = 6, .laps = 5});
    SUBCASE("the same scenario") {
        REQUIRE(saga.upgrade_to(second_version()) == "");
        saga.check_log({R"("match.prize" goes from 10 to 20)"});
        CHECK(saga.world->single<Match<20>>().prize == 20);
        CHECK(saga.world->single<Match<20>>().laps == 5);
        CHECK(saga.world->single<PatrolTuning>().give_up == 3_s);
    }
    SUBCASE("another scenario") {
        REQUIRE(saga.upgrade_to(second_version(), "match.laps = 8") == "");
        saga.check_log({R"("match.laps" goes from 5, as set in play, to 8)"});
        CHECK(saga.world->single<Match<20>>().laps == 8);
        CHECK(saga.world->single<PatrolTuning>().give_up == PatrolTuning{}.give_up);
    }
    SUBCASE("a world of release 0.1, whose defaults are not known") {
        saga.has_defaults = false;
        REQUIRE(saga.upgrade_to(second_version(), "match.laps = 8") == "");
        saga.check_log({R"("match.prize" stays 10, not 20)"});
        CHECK(saga.world->single<Match<20>>().laps == 8);
        CHECK(saga.world->single<PatrolTuning>().give_up == PatrolTuning{}.give_up);
    }
    CHECK(saga.world->single<Match<20>>().round == 6);
}

const std::string guarded = R"(
population.patrollers = 2
route = [
  { name = "gone", points = [{ at = [-20, 0] }, { at = [-20, 9] }] },
  { name = "moved", points = [{ at = [0, 0] }, { at = [0, 9] }, { at = [5, 9] }] },
  { name = "same", points = [{ at = [20, 0] }, { at = [20, 9], wait = 1, stop_if = "alarm" }] },
]
entity = [
  { prefab = "guard", name = "a", route_patrol.route = "gone" },
  { prefab = "guard", name = "b", route_patrol.route = "moved" },
  { prefab = "guard", name = "c", route_patrol.route = "same" },
  { prefab = "guard", name = "d", route_patrol.route = "gone" },
  { prefab = "crate", name = "post", at = [9, 30] },
]
event = [{ tick = 200, do = "flag", name = "old" }]
)";

TEST_CASE("a changed scenario brings its routes and events, and leaves the other routes as play made them") {
    Saga saga(second_version(), guarded);
    saga.play(30, {{"route_add", {{"route", "same"}, {"at", Point{25_m, 9_m}}}}});
    const RoutePatrol undisturbed = saga.world->get<RoutePatrol>(saga.entity("c"));
    const uint32_t slots = saga.world->slot_count();
    REQUIRE(saga.upgrade_to(second_version(), R"(
tick_rate = 60
population.patrollers = 2
route = [
  { name = "moved", points = [{ at = "post", wait = 1, stop_if = "siren" }, { at = [1, 1] }] },
  { name = "renamed", points = [{ at = [-20, 0] }, { at = "newcomer" }] },
  { name = "same", points = [{ at = [20, 0] }, { at = [20, 9], wait = 1, stop_if = "alarm" }] },
]
entity = [
  { prefab = "crate", name = "post", at = [9, 30] },
  { prefab = "crate", name = "newcomer", at = [-20, 15] },
  { prefab = "guard", name = "a", route_patrol.route = "renamed" },
]
event = [{ tick = 5, do = "flag", name = "past" }, { tick = 100, do = "flag", name = "new" }]
)") == "");
    saga.check_log({R"(new routes: "renamed")", R"(changed routes: "moved")", R"(dropped routes: "gone")",
                    R"(lacks its entity: "renamed")", "left with no route: 1", "keeps its tick rate of 30",
                    "only placed in a new world", "they are past"});
    World& world = *saga.world;
    CHECK(world.single<Match<20>>().upgrades == 2);
    CHECK(world.slot_count() == slots);
    CHECK(saga.route_of(saga.entity("a")) == "renamed");
    CHECK(saga.route_of(saga.entity("b")) == "moved");
    CHECK(saga.route_of(saga.entity("c")) == "same");
    CHECK(saga.route_of(saga.entity("d")) == "");
    CHECK(saga.route_of(world.id_of(slots - 1)) == "generated 2");
    CHECK(world.get<RoutePatrol>(saga.entity("b")).point == 1);
    CHECK(world.get<RoutePatrol>(saga.entity("c")).since == undisturbed.since);
    CHECK(saga.route("same").points.count == 3);
    CHECK(point_of(world, saga.route("moved"), 0).anchor == saga.entity("post"));
    CHECK(point_of(world, saga.route("moved"), 0).stop_if == *flag_named(world, Name::of("siren")));
    CHECK(point_of(world, saga.route("renamed"), 1).at == Point{-20_m, 15_m});

    saga.play(200);
    for (const std::string_view flag : {"old", "past", "new"})
        CHECK(is_set(world, *flag_named(world, Name::of(flag))) == (flag == "new"));
}

TEST_CASE("with nothing changed, the world keeps its hash and on_upgrade is not called") {
    const std::string scenario = "match.laps = 4\nprefab.guard.health = {}\nweapon.bow.damage = 9" + guarded;
    Saga saga(second_version(), scenario);
    saga.play(30, {{"route_clear", {{"route", "same"}}}, {"despawn", {{"entity", "post"}}}, join_command(1, "Ada")});
    saga.world->table<Match<20>>().set(0, {.prize = 1, .laps = 5});
    const uint64_t hash = hash_of(*saga.world);
    for (const std::optional<std::string>& given : {std::optional(scenario), {}}) {
        REQUIRE(saga.upgrade_to(second_version(), given) == "");
        CHECK(saga.log == "");
        CHECK(hash_of(*saga.world) == hash);
    }
}

TEST_CASE("a feature that is left out takes its components with it") {
    Saga saga(Game("quest", 1), R"(entity = [{ prefab = "dog", name = "rex" }])");
    REQUIRE(saga.upgrade_to(Game("quest", 2, {"line_patrol"}), "") == "");
    saga.check_log({R"("dog" is dropped, with its rows: 1)"});
    CHECK(saga.prefab("rex") == "dog");
    saga.play(10);
}

TEST_CASE("what on_upgrade leaves behind is all in the state") {
    Saga saga(first_version(), R"(entity = [{ prefab = "player", name = "a" }, { prefab = "player", name = "b" }])");
    Game game = second_version();
    game.on_upgrade([](game::World& world, uint32_t) {
        return world.run("fire", {{"entity", "a"}, {"weapon", "grenade"}, {"target", "b"}});
    });
    REQUIRE(saga.upgrade_to(game) == "");
    Bytes saved;
    save(*saga.world, saved);
    World replayed = load(saga.world->registry(), saga.world->shared_map(), saved).or_throw();
    step(replayed, {});
    saga.play(1);
    CHECK(hash_of(replayed) == hash_of(*saga.world));
}

TEST_CASE("an upgrade that cannot be made says why") {
    Saga saga(second_version(), R"(prefab.wyrm.extends = "dragon")");
    CHECK(saga.upgrade_to(first_version()) ==
          R"(it has version 2 of the rules of "quest", and this build has the older version 1)");
    CHECK(saga.upgrade_to(Game("quest", 3)).starts_with("its own scenario does not suit this build, so give a new"));
    Game refusing = second_version(3);
    refusing.on_upgrade([](game::World&, uint32_t) -> Status { return Error{"too soon"}; });
    CHECK(saga.upgrade_to(refusing) == "on_upgrade failed: too soon");
}

TEST_CASE("a list is never cut to fit a new version") {
    const auto with_room_for = [](uint32_t version, uint32_t rows) {
        Game game("quest", version);
        game.table<Shield>(rows);
        game.on_set_up(
            [version](game::World& world) { return world.put_rows(std::vector<Shield>(version == 1 ? 3 : 0)); });
        return game;
    };
    Saga saga(with_room_for(1, 4), "");
    CHECK(saga.upgrade_to(with_room_for(2, 2)) == R"("shield" has 3 rows, and this build allows 0 to 2)");
    REQUIRE(saga.upgrade_to(with_room_for(2, 3)) == "");
    CHECK(saga.world->table<Shield>().size() == 3);
}

TEST_CASE("a damaged checkpoint is upgraded to a world that runs, or refused") {
    const Saga saga(first_version(), guarded);
    const Registry next = game::Access::definition(second_version()).registry();
    Bytes whole;
    save(*saga.world, whole);
    uint32_t refused = 0;
    constexpr uint32_t trials = 300;
    for (uint32_t seed = 0; seed < trials; ++seed) {
        Random random(seed, 0, {}, "test.damage");
        Bytes state = whole;
        for (int i = 0; i < 4; ++i) state[random.below(state.size())] = static_cast<uint8_t>(random.next());
        const StoredWorld stored{saga.world->registry().rules(), {}, saga.setup, saga.world->shared_map(), state};
        Result<UpgradedWorld> upgraded = upgrade(next, stored, nullptr);
        if (upgraded) step(upgraded->world, {});
        refused += upgraded ? 0 : 1;
    }
    CHECK(refused > 0);
    CHECK(refused < trials);
}

TEST_CASE("a world at tick 0 is set up afresh, as its recording will be verified") {
    Saga saga(first_version(), "");
    saga.world->table<Clock>()[&Clock::tick][0] = 0;
    REQUIRE(saga.upgrade_to(second_version(), R"(entity = [{ prefab = "dragon" }])") == "");
    World verified(saga.world->registry(), saga.world->shared_map());
    REQUIRE(set_up(verified, saga.setup).empty());
    CHECK(hash_of(verified) == hash_of(*saga.world));
}

}  // namespace upgrade_test
