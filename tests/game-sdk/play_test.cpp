// Inputs, cars, weapons, abilities, triggers and queries, through the public headers alone.

#include <doctest/doctest.h>

#include "borough/sandbox.hpp"

namespace play_test {

using namespace borough::game;

const std::string street = R"(map = "open"
    street = [{ points = [[-120, 0], [120, 0]] }]
    building = [{ points = [[20, 10], [40, 10], [40, 30], [20, 30]] }]
    )";

Player join_at(Sandbox& sandbox, const std::string& name, Point at) {
    Player player = sandbox.join(name).or_throw();
    sandbox.world().run("place", {{"entity", player.entity}, {"at", at}}).or_throw();
    return player;
}

size_t count_of(const std::vector<Act>& acts, std::string_view name) {
    return static_cast<size_t>(std::ranges::count_if(acts, [&](const Act& act) { return act.name() == name; }));
}

TEST_CASE("a test walks to a car, gets in and drives, and the rules read what it holds") {
    const Game game("drive", 1);
    Sandbox sandbox(game, street + "entity = [{ prefab = 'car', name = 'c', at = [0, -40], without = 'driver' }]");
    World& world = sandbox.world();
    const EntityId car = world.find("c");
    const Player ann = join_at(sandbox, "Ann", {0_m, -50_m});
    sandbox.hold(ann, {.direction = 90_deg, .pace = 2_x, .weapon = "dart"});
    sandbox.step(120);
    CHECK(within(world.pose(ann.entity).at, world.pose(car).at, 2_m));
    CHECK((world.input(ann).pace == 2_x && world.input(ann).weapon == "dart"));
    sandbox.press(ann, "enter");
    CHECK(world.riders(car) == std::vector{ann.entity});
    CHECK(world.driver(car) == ann.entity);
    sandbox.hold(ann, {.throttle = 1_x});
    sandbox.step(90);
    CHECK(world.pose(car).at.x > 8_m);
    CHECK(world.controls(car).throttle == 1_x);
    sandbox.hold(ann, {.buttons = {"handbrake"}});
    sandbox.step();
    CHECK((world.input(ann).holds("handbrake") && world.controls(car).handbrake));
    CHECK_THROWS_WITH(sandbox.hold(ann, {.buttons = {"hand_brake"}}), doctest::Contains("handbrake"));
}

TEST_CASE("rules drive a car into another, and hear of the crash") {
    Game game("ram", 1);
    game.on_act("crash", [](World& world, const Act& crash) { world.drive(crash.by(), {.brake = 1_x}).or_throw(); });
    Sandbox sandbox(game, street + "entity = [{ prefab = 'car', name = 'a', at = [0, -40], without = 'driver' }," +
                              "{ prefab = 'car', name = 'b', at = [30, -40], without = 'driver' }]");
    World& world = sandbox.world();
    REQUIRE(world.drive(world.find("a"), {.throttle = 9_x}));
    CHECK(count_of(sandbox.step(300), "crash") == 1);
    CHECK(world.pose(world.find("a")).velocity == Velocity{});
    CHECK(world.read<Ratio>(world.find("b"), "vehicle.damage") > 0_x);
    CHECK(!world.drive(join_at(sandbox, "Ann", {}).entity, {}));
}

TEST_CASE("a hook refuses an attack or an ability, which then costs nothing") {
    Game game("truce", 1);
    game.prefab("player", {{"arsenal", {}}, {"stamina.recovery", 0}});
    game.weapon("pistol", {{"issue", 6}});
    game.ability("dash", {{"button", 0}, {"speed", 9}, {"cost", 10}, {"cooldown", 0}});
    const auto is_in_town = [](const World& world, EntityId entity) { return world.pose(entity).at.x > 50_m; };
    game.on_attack([&](World& world, const Game::Attack& attack) -> Status {
        if (attack.weapon == "pistol" && is_in_town(world, attack.by)) return Error{"no guns in town"};
        return {};
    });
    game.on_ability([&](World& world, EntityId entity, std::string_view name) -> Status {
        if (name == "dash" && is_in_town(world, entity)) return Error{"no running"};
        return {};
    });
    Sandbox sandbox(game, "map = 'open'");
    World& world = sandbox.world();
    for (const bool in_town : {false, true}) {
        const Player player = join_at(sandbox, in_town ? "Ann" : "Bo", {in_town ? 60_m : 0_m, 0_m});
        CHECK(count_of(sandbox.press(player, "fire"), in_town ? "refused" : "shot") == 1);
        CHECK(count_of(sandbox.press(player, "dash"), in_town ? "refused" : "ability") == 1);
        CHECK(world.rounds(player.entity, "pistol") == (in_town ? 6U : 5U));
        CHECK(world.read<Ratio>(player.entity, "stamina.points") == (in_town ? 100_x : 90_x));
        CHECK(!world.rounds(player.entity, "grenade"));
        CHECK(world.cooldown(player.entity, "dash") == 0_s);
        world.run("revoke", {{"entity", player.entity}, {"ability", "dash"}}).or_throw();
        CHECK(!world.cooldown(player.entity, "dash"));
    }
}

TEST_CASE("an attack that is ordered at the end of a tick survives a checkpoint") {
    Game game("ambush", 1);
    game.on_act("timer", [](World& world, const Act& act) {
        world.run("fire", {{"entity", act.by()}, {"weapon", "pistol"}, {"target", "b"}}).or_throw();
    });
    Sandbox sandbox(game, R"(map = "open"
        entity = [{ prefab = "player", name = "a", at = [0, 0] }, { prefab = "player", name = "b", at = [4, 0] }]
        event = [{ do = "timer", name = "now", entity = "a", after = 0.1 }])");
    for (int tick = 0; tick < 9; ++tick) sandbox.step();
    CHECK(sandbox.world().read<Ratio>(sandbox.world().find("b"), "health.points") == 66_x);
}

TEST_CASE("rules can drive a car in a world with no traffic") {
    Game game("karts", 1, {});
    game.prefab("kart", {{"body.kind", "driven"}, {"body.shape", "box"}, {"vehicle", {}}});
    game.expose("vehicle.throttle", Audience::everyone);
    Sandbox sandbox(game, "map = 'open'\nentity = [{ prefab = 'kart', name = 'k', at = [0, 0], facing = 0 }]");
    const EntityId kart = sandbox.world().find("k");
    REQUIRE(sandbox.world().drive(kart, {.throttle = 1_x}));
    sandbox.step(90);
    CHECK(sandbox.world().pose(kart).at.x > 17_m);
    sandbox.world().run("resume", {{"entity", kart}}).or_throw();
    sandbox.step(30);
    CHECK(sandbox.world().read<Ratio>(kart, "vehicle.throttle") == 0_x);
}

TEST_CASE("an ability cannot have an action's button, or a built-in button's name") {
    Game game("clash", 1);
    game.action(2, "wave", [](World&, const Press&) { return Status{}; });
    CHECK_THROWS_WITH(Sandbox(game, "map = 'open'\nability.dash.button = 2"), doctest::Contains("\"wave\" has that"));
    CHECK_THROWS_WITH(Sandbox(game, "map = 'open'\nability.jump.button = 3"), doctest::Contains("built-in button"));
}

TEST_CASE("a region starts a timer, which goes off unless the player leaves") {
    Game game("bank", 1);
    game.on_act("enter_region", [](World& world, const Act& act) {
        world.run("timer", {{"name", "alarm"}, {"entity", act.by()}, {"after", 2}}).or_throw();
    });
    game.on_act("leave_region", [](World& world, const Act& act) {
        world.run("cancel_timer", {{"name", "alarm"}, {"entity", act.by()}}).or_throw();
    });
    Sandbox sandbox(game, "map = 'open'\nentity = [{ prefab = 'region', name = 'bank', at = [90, 90] }]");
    World& world = sandbox.world();
    const Player stays = join_at(sandbox, "Ann", {90_m, 90_m});
    const Player leaves = join_at(sandbox, "Bo", {93_m, 90_m});
    sandbox.hold(leaves, {.pace = 3_x});
    sandbox.step(30);
    CHECK(world.inside(world.find("bank")) == std::vector{stays.entity});
    CHECK(world.time_left("alarm", stays.entity).value() < 1.1_s);
    CHECK(!world.time_left("alarm", leaves.entity));
    CHECK(count_of(sandbox.step(60), "timer") == 1);
}

TEST_CASE("queries find the lane, the kerb, the door, the way by road and a place to go") {
    const Game game("places", 1);
    Sandbox sandbox(game, street);
    World& world = sandbox.world();
    const Place asked{{30_m, 8_m}};
    const World::Spot lane = world.nearest_lane(asked).value();
    CHECK((within(lane.place.at, {30_m, 1.6_m}, 0.2_m) && lane.facing == 180_deg));
    CHECK(within(world.nearest_kerb(asked).value().place.at, {30_m, 3.25_m}, 0.6_m));
    CHECK(abs(world.nearest_door(asked).value().place.at.y - 10_m) < 1_m);
    CHECK(abs(world.road_distance({{-60_m, -3_m}}, {{40_m, -3_m}}).value() - 100_m) < 1_m);
    Random random = world.random({}, "test.places");
    for (int i = 0; i < 50; ++i) {
        const Place place = world.random_place(asked, 10_m, 40_m, random).value();
        CHECK((within(place.at, asked.at, 40_m) && !within(place.at, asked.at, 10_m) && abs(place.at.y) > 3.25_m));
        CHECK(world.path(asked, place));
    }
    Sandbox field(game, "map = 'open'");
    CHECK((!field.world().nearest_lane(asked) && !field.world().road_distance(asked, {})));
}

struct Tally {
    int32_t visits = 0;
    int32_t gifts = 0;

    static constexpr std::string_view label = "tally";
    static constexpr auto fields() {
        return field_list(field("visits", &Tally::visits).range(0, 3), field("gifts", &Tally::gifts));
    }
};

// The same changes, drawn from the seed, whichever way the entities are gone through.
uint64_t hash_after_meddling(uint64_t seed, bool in_place) {
    Game game("tallies", 1);
    game.component<Tally>();
    game.system(Stage::upkeep, "meddle", [in_place](World& world) {
        const std::vector<EntityId> everyone = world.all<Tally>();
        const auto visit = [&](EntityId entity, Tally& tally) {
            Random random = world.random(entity, "test.meddle");
            const EntityId other = everyone[random.below(static_cast<uint32_t>(everyone.size()))];
            const uint32_t deed = random.below(30);
            ++tally.visits;
            if (deed < 8) world.edit<Tally>(other, [](Tally& theirs) { ++theirs.gifts; });
            if (deed == 8) world.remove<Tally>(other);
            if (deed == 9) static_cast<void>(world.despawn(other));
            if (deed == 10 || deed == 11) world.put(world.spawn("crate").or_throw(), Tally{});
        };
        if (in_place) return world.each<Tally>(visit);
        for (const EntityId entity : everyone) world.edit<Tally>(entity, [&](Tally& tally) { visit(entity, tally); });
    });
    Sandbox sandbox(game, "map = 'open'\nseed = " + std::to_string(seed));
    for (int i = 0; i < 16; ++i) sandbox.world().put(sandbox.world().spawn("crate").or_throw(), Tally{});
    sandbox.step(12);
    return sandbox.hash();
}

TEST_CASE("each() gives what edit() on each of all() gives, whatever its visits add, remove or change") {
    for (uint64_t seed = 0; seed < 40; ++seed)
        CHECK(hash_after_meddling(seed, true) == hash_after_meddling(seed, false));
    CHECK(hash_after_meddling(1, true) != hash_after_meddling(2, true));
}

}  // namespace play_test
