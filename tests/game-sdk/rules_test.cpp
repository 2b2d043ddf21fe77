// The public API, through its own headers alone.

#include <doctest/doctest.h>

#include "borough/sandbox.hpp"

namespace rules_test {

using namespace borough::game;

struct Purse {
    int32_t coins = 0;
    Metres reach = 1_m;

    static constexpr std::string_view label = "purse";
    static constexpr auto fields() {
        return field_list(field("coins", &Purse::coins).range(0, 100), field("reach", &Purse::reach));
    }
};

struct Entry {
    Name text;

    static constexpr std::string_view label = "entry";
    static constexpr auto fields() { return field_list(field("text", &Entry::text)); }
};

struct Pay {
    EntityId entity;
    int32_t coins = 1;

    static constexpr std::string_view label = "pay";
    static constexpr auto fields() {
        return field_list(field("entity", &Pay::entity).required(), field("coins", &Pay::coins));
    }
};

struct Dog {
    static constexpr std::string_view label = "dog";
    static constexpr auto fields() { return field_list(); }
};

Game purse_game() {
    Game game("purses", 1);
    game.component<Purse>();
    game.table<Entry>(8);
    game.act<Pay>();
    return game;
}

void note(World& world, const std::string& text) {
    std::vector<Entry> entries = world.rows<Entry>();
    entries.push_back({Name::of(text)});
    world.put_rows(entries).or_throw();
}

std::string notes(const World& world) {
    std::string all;
    for (const Entry& entry : world.rows<Entry>()) all += std::string(entry.text.view()) + ";";
    return all;
}

std::string mistake_in(const Game& game, const std::string& scenario = "map = 'open'") {
    try {
        Sandbox(game, scenario).step();
    } catch (const std::exception& error) {
        return error.what();
    }
    return "none";
}

const std::string duel = R"(map = "open"
    entity = [{ prefab = "player", name = "a", at = [0, 0], purse = {} }, { prefab = "player", name = "b", at = [4, 0], purse.coins = 7 }]
    )";

TEST_CASE("systems run where they are placed, and one may take a built-in one's place") {
    Game game = purse_game();
    const auto noting = [](const char* text) { return [text](World& world) { note(world, text); }; };
    game.system(Stage::upkeep, "last", noting("last"));
    game.system(Stage::sense, "first", noting("first"));
    game.replace_system("line_patrol", noting("instead"));
    game.system_after("line_patrol", "after", noting("after"));
    game.system_before("after", "between", noting("between"));
    Sandbox sandbox(game, "map = 'open'\nentity = [{ prefab = 'sentry', name = 's', at = [0, 0] }]");
    sandbox.step();
    CHECK(notes(sandbox.world()) == "first;instead;between;after;last;");
    CHECK(sandbox.world().pose(sandbox.world().find("s")).velocity == Velocity{});
    CHECK_FALSE(sandbox.world().put_rows(std::vector<Entry>(9)));
}

TEST_CASE("every built-in system that games may name is there") {
    Game game = purse_game();
    for (const char* name :
         {"players",     "tasks",    "fear",          "perception",  "keep_distance", "chase",   "route_patrol",
          "line_patrol", "roam",     "enemy_attacks", "pedestrians", "dogs",          "drivers", "navigation",
          "bodies",      "vehicles", "attacks",       "recovery",    "crowd",         "fleet"})
        game.replace_system(name, [](World&) {});
    CHECK(mistake_in(game) == "none");
}

TEST_CASE("each feature runs without the others") {
    const std::string street = "map = 'open'\nstreet.points = [[-90, 0], [90, 0]]\n";
    for (const auto& [feature, prefab] : {std::pair{"pedestrians", "pedestrian"},
                                          {"dogs", "dog"},
                                          {"traffic", "car"},
                                          {"line_patrol", "sentry"},
                                          {"enemies", "mage"}}) {
        CAPTURE(feature);
        const std::string scenario = street + "entity = [{ name = 'it', prefab = '" + prefab + "' }]";
        const Game game("one", 1, {feature});
        Sandbox sandbox(game, scenario);
        World& world = sandbox.world();
        const Point start = world.pose(world.find("it")).at;
        REQUIRE(sandbox.join("Ann"));
        REQUIRE(world.run("gunshot", {{"at", start}}));
        bool has_moved = false;
        for (int second = 0; second < 10; ++second) {
            sandbox.step(30);
            has_moved = has_moved || !within(world.pose(world.find("it")).at, start, 0.5_m);
        }
        CHECK(has_moved);
        CHECK(mistake_in(Game("none", 1, {}), scenario).find("unknown prefab") != std::string::npos);
    }
    const Game lines("lines", 1, {"line_patrol"});
    CHECK(mistake_in(lines, street + "population.cars = 2").find(R"(needs the feature "traffic")") !=
          std::string::npos);
    CHECK(mistake_in(lines, street + "entity = [{ prefab = 'crate', dog = {} }]").find("unknown key") !=
          std::string::npos);
}

TEST_CASE("a game that refuses a scenario does not put the blame on its population") {
    Game game("arena", 1);
    game.on_set_up([](World&) -> Status { return Error{"there is no arena"}; });
    CHECK(mistake_in(game, "map = 'open'\n[population]\ncars = 0") == "scenario: there is no arena");
}

TEST_CASE("a mistake in a game's own code is named") {
    const auto with = [](auto add) {
        Game game = purse_game();
        add(game);
        return mistake_in(game);
    };
    const auto in_system = [&](const Game::System& run) {
        return with([&](Game& game) { game.system(Stage::react, "x", run); });
    };
    CHECK(with([](Game& game) { game.component<Dog>(); }) == R"(the component "dog" has a name that is taken)");
    CHECK(with([](Game& game) { game.system_after("dgos", "x", {}); }) ==
          R"(unknown system "dgos"; the nearest is "dogs")");
    CHECK(with([](Game& game) { game.system_after("contacts", "x", {}); }).starts_with("unknown system"));
    CHECK(with([](Game& game) { game.system(Stage::move, "borough_x", {}); }).ends_with("kept for Borough's own use"));
    CHECK(with([](Game& game) { game.action(16, "x", {}); }).ends_with("needs a button from 0 to 15"));
    CHECK(with([](Game& game) { game.on_act("deth", {}); }).starts_with("unknown act"));
    CHECK(with([](Game& game) { game.prefab("x", {{"purse.coin", 1}}); }).ends_with(R"(the nearest is "coins")"));
    CHECK(mistake_in(Game("x", 1, {"dog"})) == R"(unknown feature "dog"; the nearest is "dogs")");
    CHECK(in_system([](World& world) { world.all<Dog>(); }).ends_with("has not registered it as one"));
    CHECK(in_system([](World& world) { world.emit(Entry{}); }).ends_with("has not registered it as an act"));
    CHECK(in_system([](World& world) { world.read<Tick>({}, "dog.until"); }).starts_with("unknown dog field"));
}

TEST_CASE("state is reached by type or by name, and kept within its range") {
    Game game = purse_game();
    game.command<Pay>([](World& world, const Pay& pay) -> Status {
        if (!world.edit<Purse>(pay.entity, [&](Purse& purse) { purse.coins += pay.coins; })) return Error{"no purse"};
        return {};
    });
    Sandbox sandbox(game, duel + "event = [{ do = 'pay', entity = 'a', coins = 500 }]");
    World& world = sandbox.world();
    const EntityId a = world.find("a");
    sandbox.step();
    CHECK(world.read<uint8_t>(a, "purse.coins") == 100);
    CHECK(world.read<Metres>(a, "body.radius") == 0.25_m);
    CHECK(world.read<std::string>(a, "body.kind") == "dynamic");
    CHECK(world.read<EntityId>(a, "dog.owner") == std::nullopt);
    CHECK_THROWS(world.read<Speed>(a, "body.radius"));
    CHECK_FALSE(world.run("leave", {{"player", 1}}));

    // What a visit does through the world is not undone when its own changes are stored.
    world.each<Purse>([&](EntityId entity, Purse& purse) {
        purse.reach = 2_m;
        CHECK(world.run("pay", {{"entity", entity}, {"coins", -5}}));
        if (entity != a) world.remove<Purse>(entity);
    });
    CHECK(world.all<Purse>() == std::vector{a});
    CHECK(world.read<int>(a, "purse.coins") == 95);
    CHECK(world.read<Metres>(a, "purse.reach") == 2_m);
}

TEST_CASE("a parallel visit sees the world as it was before it") {
    const Game game = purse_game();
    Sandbox sandbox(game, duel);
    sandbox.world().each_in_parallel<Purse>([](const World& world, EntityId self, Purse& purse) {
        purse.coins = world.get<Purse>(world.near(world.pose(self), 5_m).at(1)).value().coins + 1;
    });
    CHECK(sandbox.world().read<int>(sandbox.world().find("a"), "purse.coins") == 8);
    CHECK(sandbox.world().read<int>(sandbox.world().find("b"), "purse.coins") == 1);
}

TEST_CASE("a command that looks around finds the same in a world that was just loaded") {
    Game game = purse_game();
    game.command<Pay>([](World& world, const Pay& pay) {
        note(world, std::to_string(world.near(world.pose(pay.entity), 9_m).size()));
        return Status{};
    });
    const std::string scenario = duel + "event = [{ tick = 3, do = 'pay', entity = 'a' }]";
    Sandbox running(game, scenario);
    Sandbox loaded(game, scenario);
    running.step(3);
    loaded.step(2);
    loaded.step(1);
    CHECK(notes(loaded.world()) == "2;");
    CHECK(running.hash() == loaded.hash());
}

TEST_CASE("rays and paths meet walls and bodies") {
    const Game game = purse_game();
    Sandbox sandbox(game, duel + "wall = { from = [-9, 5], to = [9, 5] }");
    World& world = sandbox.world();
    CHECK(world.ray({}, {9_m, 0_m}, world.find("a")).body == world.find("b"));
    CHECK(within(world.ray({}, {0_m, 9_m}, world.find("a")).at, {0_m, 5_m}, 0.01_m));
    CHECK_FALSE(world.can_see({}, {0_m, 9_m}));
    const std::vector<Place> corners = world.path({}, {{0_m, 9_m}}).value();
    CHECK(abs(corners.front().at.x) > 9_m);
    CHECK(corners.back().at == Point{0_m, 9_m});
    const EntityId bar = world.spawn("obstacle", {{"at", Point{0_m, 25_m}}, {"body.half_length", 4}}).or_throw();
    CHECK(abs(world.path({{0_m, 20_m}}, {{0_m, 30_m}}).value().front().at.x) > 4_m);
    world.despawn(bar).or_throw();
    CHECK(world.path({{0_m, 20_m}}, {{0_m, 30_m}}).value().size() == 1);
    CHECK(world.surface({}) == "ground");
    CHECK(world.near({{30000_m, -30000_m}}, 30000_m).empty());
}

TEST_CASE("places, rays and paths have elevations on a map with height") {
    const Game game = purse_game();
    Sandbox sandbox(game, R"(map = 'open'
        building = { points = [[0, 0], [12, 0], [12, 12], [0, 12]], floors = 2, height = 8 }
        entity = [{ prefab = 'player', name = 'up', at = [3, 8], elevation = 4 }, { prefab = 'player', name = 'down', at = [3, 8] }])");
    World& world = sandbox.world();
    const EntityId up = world.find("up");
    const EntityId down = world.find("down");
    CHECK(world.pose(up).elevation == 4_m);
    CHECK(world.near(world.pose(up), 3_m) == std::vector{up});
    CHECK(world.near(world.pose(up), 5_m) == std::vector{up, down});
    CHECK_FALSE(world.sees(up, down));
    const RayEnd ceiling = world.cast(world.eye(down), world.eye(up), down);
    CHECK((ceiling.stopped && !ceiling.body && abs(ceiling.elevation - 3.8_m) < 0.01_m));

    const Place upstairs{.at = {6_m, 8_m}, .elevation = 5_m};
    CHECK(world.ground(upstairs).value().elevation == 4_m);
    CHECK(world.ray(upstairs, {1_m, 8_m}).body == up);
    CHECK(world.can_see(upstairs, {1_m, 8_m}));
    const std::vector<Place> corners = world.path(world.pose(down), upstairs).value();
    CHECK(corners.back().elevation == 4_m);
    CHECK(std::ranges::any_of(corners,
                              [](const Place& corner) { return corner.elevation > 1_m && corner.elevation < 3_m; }));
}

TEST_CASE("a game changes or vetoes damage, and reacts to what comes of it") {
    Game game = purse_game();
    game.weapon("club", {{"damage", 60}, {"sleep", 5}});
    game.on_damage([](World& world, Damage& damage) {
        CHECK_FALSE(world.despawn(damage.target));
        damage.amount = damage.amount * 2;
        world.edit<Purse>(damage.target, [&](Purse& purse) { damage.vetoed = std::exchange(purse.coins, 0) > 0; });
    });
    game.on_act("death", [](World& world, const Act& act) { world.emit(Pay{act.read<EntityId>("target")}, act.by()); });
    game.on_act("pay", [](World& world, const Act& act) { note(world, world.kind(act.as<Pay>().value().entity)); });
    Sandbox sandbox(game, duel + R"(event = [{ tick = 1, do = "fire", entity = "a", weapon = "club", target = "b" },
                                             { tick = 9, do = "fire", entity = "a", weapon = "club", target = "b" }])");
    const World& world = sandbox.world();
    sandbox.step(8);
    CHECK(world.condition(world.find("b")) == Condition::awake);
    CHECK(world.read<Ratio>(world.find("b"), "health.points") == 100_x);
    sandbox.step(1);
    CHECK(world.condition(world.find("b")) == Condition::dead);
    CHECK(notes(world) == "player;");
}

TEST_CASE("a game chooses what a player becomes, and hears of joins, presses and leaves") {
    Game game = purse_game();
    game.on_joining([](World& /*world*/, Joining& joining) -> Status {
        const Result<Purse> purse = joining.data<Purse>();
        if (!purse) return purse.error();
        joining.prefab = joining.player.name;
        joining.arguments = {{"at", Point{3_m, 4_m}}, {"purse.coins", purse->coins}};
        return {};
    });
    game.on_join(
        [](World& world, const Player& player) { note(world, player.account + " is " + world.prefab(player.entity)); });
    game.on_leave([](World& world, const Player& player) {
        note(world, std::to_string(world.get<Purse>(player.entity).value().coins));
    });
    game.action(15, "wave", [](World& world, const Press& press) {
        note(world, press.aim == 90_deg && world.holds(press.player, "wave") ? "wave" : "?");
        return Status{};
    });
    Sandbox sandbox(game, "map = 'open'");
    CHECK(sandbox.join("dog", "a", {{"coins", 101}})
              .error()
              .message.starts_with(R"(the player's "coins" must be from 0 to 100)"));
    CHECK(sandbox.join("dgo").error().message.starts_with("unknown prefab"));
    const Player player = sandbox.join("dog", "a", {{"coins", 12}, {"dropped", true}}).or_throw();
    sandbox.press(player, "wave", 90_deg);
    CHECK(within(sandbox.world().pose(player.entity).at, {3_m, 4_m}, 0.2_m));
    CHECK_FALSE(sandbox.world().holds(player, "wave"));
    sandbox.leave(player);
    CHECK(notes(sandbox.world()) == "a is dog;wave;12;");
    CHECK(sandbox.world().all<Purse>().empty());
}

TEST_CASE("in a sandbox a tick's events come before its join, as on a server") {
    Game game = purse_game();
    game.on_joining([](World& world, Joining& /*joining*/) -> Status {
        return Error{world.find("usher") ? "the usher says no" : "nobody is here"};
    });
    Sandbox sandbox(game, R"(map = "open"
        event = [{ tick = 1, do = "despawn", entity = "9.9" }, { tick = 1, do = "spawn", prefab = "dog", name = "usher" }])");
    CHECK(sandbox.join("ann").error().message == "the usher says no");
}

}  // namespace rules_test
