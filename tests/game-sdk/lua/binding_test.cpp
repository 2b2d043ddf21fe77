// The game's API as scripts have it.

#include <fstream>
#include <regex>

#include "borough/sandbox.hpp"
#include "game-sdk/lua/game_binding.hpp"
#include "sim/mechanics/players.hpp"
#include "sim/world/checkpoint.hpp"
#include "sim/world/upgrade.hpp"
#include "tests/game-sdk/lua/scripted.hpp"

namespace borough::test {
namespace {

const std::string hunger = R"(game.component("hunger", { level = { type = "ratio", max = 1 }, meals = "integer" }) )";

struct Score {
    int32_t points = 3;

    static constexpr std::string_view label = "score";
    static constexpr auto fields() { return field_list(field("points", &Score::points)); }
};

Result<UpgradedWorld> reloaded(Scripted& old, const Scripted& next) {
    Bytes state;
    save(old.world(), state);
    const Bytes defaults = defaults_of(old.world().registry());
    return upgrade(next.program, {old.program.rules(), defaults, old.loaded.setup, old.loaded.map, state},
                   &next.loaded.setup);
}

}  // namespace

TEST_CASE("`check` gives a script's mistakes their file, line and nearest name") {
    for (const auto& [source, cause] : std::initializer_list<std::pair<std::string, std::string>>{
             {"\nif then", "unexpected symbol"},
             {"\ngame.sytem('upkeep', 'a', print)", R"(the nearest is "system")"},
             {"\ngame.system('upkep', 'a', print)", R"(the nearest is "upkeep")"},
             {"\ngame.system_after('dgs', 'a', print)", R"(the nearest is "dogs")"},
             {"\ngame.on_act('brak', print)", R"(the nearest is "bark")"},
             {"\ngame.component('a', { b = { type = 'ration' } })", R"(the nearest is "ratio")"},
             {"\ngame.component('a', { b = { type = 'ratio', defualt = 1 } })", R"(the nearest is "default")"},
             {"\ngame.component('a', { b = { type = 'ratio', max = 1, default = 2 } })", "must be from"},
             {"\ngame.component('dog', {})", "a name that is taken"},
             {"\ngame.prefab('a', { extends = 'dgo' })", R"(the nearest is "dog")"},
             {"\ngame.prefab('a', { body = { radus = 1 } })", "radius"},
             {"\nrequire('missing')", R"("missing.lua" cannot be read)"},
             {"\nrequire('rules')", "before it has loaded"},
             {"\ngame.on_set_up(function() return false, 'no room' end)", "no room"},
             {"\ngame.on_set_up(function() error('broken') end)", "broken"},
             {in_system("tostrng(1)"), R"(the nearest is "tostring")"},
             {in_system("math.flor(1)"), R"(the nearest is "floor")"},
             {in_system("world:spwan('dog')"), R"(the nearest is "spawn")"},
             {in_system("world:spawn('dgo')"), R"(the nearest is "dog")"},
             {in_system("world:run('gunshto')"), R"(the nearest is "gunshot")"},
             {in_system("world:run('blast', { radus = 1 })"), R"(the nearest is "radius")"},
             {in_system("world:read(nil, 'health.pints')"), "points"},
             {in_system("for _ in world:each('hungr') do end", hunger), R"(the nearest is "hunger")"},
             {in_system("for _, h in world:each('hunger') do h.levl = 1 end", hunger), R"(the nearest is "level")"},
             {in_system("world:put(nil, 'hunger', { meal = 1 })", hunger), R"(the nearest is "meals")"},
         }) {
        const std::string mistakes = Scripted(source).mistakes;
        CHECK_MESSAGE(mistakes.starts_with("rules.lua:2:1: "), source, " gives ", mistakes);
        CHECK_MESSAGE(says(mistakes, cause), mistakes);
    }
    CHECK(Scripted("require('m')", "", {{"m.lua", "\n\nx = = 1"}}).mistakes.starts_with("m.lua:3:1: "));
    CHECK(Scripted("\xef\xbb\xbf-- Töölö\r\nlocal a = 1\r\nb()").mistakes.starts_with("rules.lua:3:1: "));
}

TEST_CASE("fields keep their types and ranges, and rows are live") {
    const std::string things = R"(
        game.component("thing", { whole = "integer", share = { type = "ratio", min = 0, max = 1 }, on = "flag",
            name = { type = "text", size = 8 }, mood = { type = "choice", choices = { "calm", "cross" } },
            friend = "entity", at = "point", facing = "angle" })
        game.table("scores", { points = "integer" }, 2))";
    CHECK(error_of(R"(
        local a, b = world:spawn("crate"), world:spawn("crate", { thing = { mood = "cross" } })
        local thing = world:put(a, "thing", { whole = 1e12, share = 7, on = true, name = "Töölö", friend = b })
        thing.at, thing.facing = vec(1.5, -2), -90
        local again = world:get(a, "thing")
        assert(again.whole == 1e12 and again.share == 1 and again.on and again.name == "Töölö" and again.friend == b)
        assert(again.at == vec(1.5, -2) and again.facing == 270 and world:read(b, "thing.mood") == "cross")
        local seen = 0
        for entity in world:each("thing") do seen = seen + 1; world:remove(entity == a and b or a, "thing") end
        assert(seen == 1 and #world:all("thing") == 1 and world:get(b, "body").radius > 0)
        world:put_rows("scores", { { points = 4 }, {} })
        assert(world:rows("scores")[1].points == 4 and world:single("tuning.dog").lead == 2.5)
        assert(world:despawn(a) and not world:despawn(a) and not world:exists(a) and world:get(a, "thing") == nil))",
                   things) == "");
    for (const auto& [body, cause] : std::initializer_list<std::pair<std::string, std::string>>{
             {"thing.whole = 1.5", "must be a whole number"},
             {"thing.share = 0/0", "must be a number"},
             {"thing.name = 'far too long'", "8 bytes at most"},
             {"thing.mood = 'cros'", R"(the nearest is "cross")"},
             {"thing.friend = 7", "must be an entity"},
             {"world:despawn(it); thing.on = true", "the entity has gone"},
             {"world:get(it, 'body').radius = 1", "is built in"},
             {"world:emit('bark')", "not the game's own"},
             {"world:put_rows('scores', { {}, {}, {} })", "cannot have 3 rows"},
             {"world:run('tell', { entity = world:find('nobody'), text = 'a' })", "give either"},
             {"world:run('tell', { entity = it, text = ('a'):rep(200) })", "128 bytes at most"},
             {"world:despawn(it); world:near(it, 5)", "an entity that has a body"},
             {"world.tick()", "with a colon"},
             {"return it.x", "an entity is only an id"},
             {"world:run('blast', { at = { 0, 0 }, radius = 1e6 })", "must be from"},
         }) {
        const std::string error =
            error_of("local it = world:spawn('crate'); local thing = world:put(it, 'thing') " + body, things);
        CHECK_MESSAGE(says(error, cause), body, ": ", error);
    }
}

TEST_CASE("commands, acts, minds and hooks reach a script") {
    Scripted scripted(R"(
        game.component("walker_to", { goal = "point" })
        game.act("cheer", { volume = "integer" })
        game.command("feed", { portions = { type = "integer", required = true } }, function(world, given)
            if given.portions > 3 then return false, "too many" end
            world:emit("cheer", { volume = given.portions })
            world:hurt(world:find("victim"), 10)
        end)
        game.on_act("cheer", function(_, act) print("cheer", act.volume) end)
        game.on_act("hit", function(_, act) print("hit", act.damage) end)
        game.on_act("refused", function(_, act) print(act.reason) end)
        game.on_damage(function(world, damage)
            damage.amount = damage.amount / 4
            assert(not pcall(world.despawn, world, damage.target))
        end)
        game.mind("stroll", "walker_to", function(world, entity, state)
            if world:travel(entity, { to = state.goal, speed = 4 }) == "arrived" then
                print("arrived")
                world:remove(entity, "walker_to")
            end
        end))",
                      "[[entity]]\nprefab = 'pedestrian'\nname = 'victim'\nat = [0, 0]\nwalker_to.goal = [5, 5]\n");
    CHECK(scripted.run(150, {{"feed", {{"portions", 2}}}, {"feed", {{"portions", 9}}}}) == "");
    REQUIRE(scripted.log.size() == 4);
    for (size_t i = 0; i < 4; ++i)
        CHECK(says(scripted.log[i], std::array{"cheer 2", "hit 2.5", "too many", "arrived"}[i]));
}

TEST_CASE("a reload migrates by field name, keeps accounts' data, and tells on_upgrade the old version") {
    Scripted old(R"(game.component("wallet", { coins = "integer", junk = "flag" }, { kept = true })
        game.on_join(function(world, player) world:get(player.entity, "wallet").coins = 7 * player.id end))");
    CHECK(old.run(1, {join_command(1, "Ann"), join_command(2, "Bo")}) == "");
    CHECK(old.run(1, {leave_command(2)}) == "");
    Scripted next(R"(game.version(2)
        game.component("wallet", { money = { type = "integer", formerly = "coins" }, bank = { type = "integer", default = 5 } },
                       { kept = true })
        game.on_upgrade(function(world, version)
            for _, wallet in world:each("wallet") do print(version, wallet.money, wallet.bank) end
        end)
        game.on_join(function(world, player) print(player.name, world:get(player.entity, "wallet").money) end))");
    Result<UpgradedWorld> upgraded = reloaded(old, next);
    REQUIRE_MESSAGE(static_cast<bool>(upgraded), upgraded.error().message);
    CHECK(says(next.log.at(0), "1 7 5"));
    const TickInputs inputs{{join_command(3, "Bo")}};
    step(upgraded->world, inputs);
    CHECK(says(next.log.at(1), "Bo 14"));

    const Scripted broken("game.forget('wallet') game.on_upgrade(function() return nil, 'not yet' end)");
    CHECK(says(reloaded(old, broken).error().message, "rules.lua:1: not yet"));
    next.run();
    CHECK(says(reloaded(next, old).error().message, "cannot go back to 1"));
}

TEST_CASE("accounts' data outlives a player's entity, and is dropped only on request") {
    Scripted old(R"(game.component("wallet", { coins = "integer" }, { kept = true })
        game.on_join(function(world, player) print(world:get(player.entity, "wallet").coins) end)
        game.system("upkeep", "earn", function(world)
            for entity, wallet in world:each("wallet") do
                if wallet.coins == 3 then world:despawn(entity) else wallet.coins = wallet.coins + 1 end
            end
        end))");
    old.run(6, {join_command(1, "Ann")});
    old.run(1, {leave_command(1)});
    old.run(1, {join_command(2, "Ann"), join_command(3, "Bo")});
    CHECK(old.log.at(1).ends_with("3\""));

    CHECK(says(reloaded(old, Scripted("")).error().message, R"(add game.forget("wallet"))"));
    const Scripted next(R"(game.forget("wallet") game.component("skill", {}, { kept = true })
        game.on_upgrade(function(world) print("skilled", #world:all("skill")) end))");
    CHECK(static_cast<bool>(reloaded(old, next)));
    CHECK(says(next.log.at(0), "skilled 1"));
}

TEST_CASE("a game in C++ takes scripts, which share its components") {
    const ScratchDir folder;
    folder.write("a.lua", in_system("for _, score in world:each('score') do score.points = score.points * 2 end"));
    game::Game game("arcade", 1);
    game.component<Score>();
    game::Sandbox sandbox(game, "map = 'open'\nscripts = ['" + std::string(folder / "a.lua") +
                                    "']\n[[entity]]\nprefab = 'crate'\nname = 'it'\nscore = {}\n");
    sandbox.step(2);
    CHECK(sandbox.world().get<Score>(sandbox.world().find("it"))->points == 12);
}

TEST_CASE("the annotations list every function of the binding, and no other") {
    std::set<std::string> annotated;
    std::ifstream file(source_dir() / "game-sdk/lua/annotations/borough.lua");
    const std::regex function(R"(^function (game|World|Vec|Random)[.:](\w+)\()");
    std::smatch found;
    for (std::string line; std::getline(file, line);) {
        if (std::regex_search(line, found, function)) annotated.insert(found.str(1) + " " + found.str(2));
    }

    std::set<std::string> bound;
    lua::ScriptedGame scripts(game::Access::definition(game::Game("any", 1)), {});
    const auto note = [&](const std::string& owner) {
        for (const lua::Key& key : keys_of(scripts.machine, lua_gettop(scripts.machine.state())))
            bound.insert(owner + " " + std::string(key.text));
    };
    lua_getglobal(scripts.machine.state(), "game");
    note("game");
    using Kind = lua::ObjectKind;
    for (const auto& [owner, kind] : {std::pair("World", Kind::world), {"Vec", Kind::vec}, {"Random", Kind::random}}) {
        scripts.machine.push_methods(kind);
        note(owner);
    }
    for (const std::string& name : bound) CHECK_MESSAGE(annotated.erase(name) == 1, name);
    for (const std::string& name : annotated) FAIL_CHECK("not in the binding: ", name);
}

}  // namespace borough::test
