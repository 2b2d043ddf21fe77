// Scripts as text, and the binding under calls with any arguments.

#include "sim/world/scripts.hpp"
#include "game-sdk/lua/loader.hpp"
#include "sim/world/checkpoint.hpp"
#include "sim/world/step.hpp"
#include "tests/fuzz/readers/readers.hpp"

namespace borough::test {
namespace {

constexpr std::string_view sound_script = R"lua(
local names <const> = { "a", [2] = 'b\n', x = [[c]] } -- a comment
game.component("heat", { level = { type = "ratio", max = 9, seen_by = "owner" }, mood = { type = "choice", choices = { "a" } } })
game.act("cheer", { volume = "integer" })
game.prefab("hot", { extends = "dog", heat = { level = 0.5 } })
game.on_set_up(function(world) world:spawn("hot", { at = { 1, 2 } }) end)
game.mind("think", "heat", function(world, entity, heat) world:walk(entity, vec(heat.level ^ 2, #names)) end)
game.system("upkeep", "cool", function(world, ...)
  for entity, heat in world:each("heat") do
    repeat heat.level = heat.level - 0x1p-4 until true
    if heat.level > 1 then goto done elseif not entity then break end
    world:emit("cheer", { volume = #(names.x .. ("%d"):format(3)) }, entity)
    ::done::
  end
end))lua";

// Each four bytes choose a method and three arguments.
constexpr std::string_view calling_script = R"lua(
game.component("own", { n = "integer", at = "point", who = "entity", text = "text" })
game.single("one", { n = "ratio" })
game.table("list", { n = "integer" }, 3)
game.act("did", { n = "integer" })
game.command("again", {}, function(world) world:run("again") end)
local methods = {}
for name in ([[after random random_place has get put remove edit all each single put_single rows put_rows read run spawn
  despawn set hurt drive emit acts exists find prefab kind pose condition players player_of holds input controls driver
  riders rounds cooldown time_left inside near ray cast can_see sees notices eye ground surface props path nearest_lane
  nearest_kerb nearest_door road_distance travel walk stand face claim]]):gmatch("%S+") do
  methods[#methods + 1] = name
end
game.system("upkeep", "calls", function(world)
  local dog, car, man = world:spawn("dog", { at = { 1, 1 } }), world:spawn("car", { at = { 9, 1 } }), world:spawn("player")
  local values = { false, 0, -1, 0.5, 1e300, -1 / 0, 0 / 0, math.mininteger, "", "own", "one", "list", "did", "again", "body",
    "dog", "pistol", "fire", "place", "enter", "health.points", "body.position", "\255", dog, car, man, world, print,
    vec(3, 4), vec(1e300, -1e300), { 1, 2 }, {}, { {} }, { n = 1 }, { id = 1 }, { to = vec(5, 5), speed = 1e9 },
    { at = vec(0, 0), level = -128, elevation = 1e9 }, { at = vec(2, 2), level = 127 }, { throttle = 1e9 },
    { entity = man, target = car }, { entity = dog, at = vec(15999, -15999) }, world:put(dog, "own"), world:random(nil, "") }
  local function value(i) return values[BYTES:byte(i) % (#values + 1)] end
  for i = 1, #BYTES - 3, 4 do
    pcall(world[methods[BYTES:byte(i) % #methods + 1]], world, value(i + 1), value(i + 2), value(i + 3))
  end
end))lua";

// False if it does not load, or fails as it runs.
bool runs(const std::string& source) {
    static const std::shared_ptr<const Map> map = Map::decode(Map::encode({})).or_throw();
    bool has_failed = false;
    const Registry program = lua::stock_registry([&](bool is_error, const std::string&) { has_failed |= is_error; });
    const Setup setup{.commands = {script_command({"a.lua", source, true})}};
    const auto registry = registry_for(program, setup);
    if (!registry) return false;
    World world(**registry, map);
    if (!set_up(world, setup).empty()) return false;
    const TickInputs none;
    for (int tick = 0; tick < 3; ++tick) step(world, none);
    // Whatever a script has done, the world must load again.
    Bytes saved;
    save(world, saved);
    BOROUGH_ASSERT(hash_of(*load(**registry, map, saved)) == hash_of(world));
    return !has_failed;
}

bool read_script(ByteView input) { return runs({input.begin(), input.end()}); }

bool read_calls(ByteView input) {
    if (input.size() % 4 != 0 || input.size() > 1024) return false;
    std::string source = "local BYTES = '";
    for (const uint8_t byte : input) source += "\\" + std::to_string(byte);
    return runs(source.append("'").append(calling_script));
}

std::vector<Bytes> script_seeds() { return {Bytes(sound_script.begin(), sound_script.end())}; }

std::vector<Bytes> call_seeds() {
    Random random(1, 0, {}, "test.calls");
    std::vector<Bytes> seeds(32, Bytes(512));
    for (Bytes& seed : seeds) std::ranges::generate(seed, [&] { return static_cast<uint8_t>(random.next()); });
    return seeds;
}

}  // namespace

std::vector<FuzzTarget> script_targets() {
    return {{"script", read_script, script_seeds}, {"binding", read_calls, call_seeds, 4}};
}

}  // namespace borough::test
