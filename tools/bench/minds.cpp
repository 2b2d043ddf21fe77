#include "tools/bench/minds.hpp"

#include "game-sdk/lua/loader.hpp"
#include "sim/world/scripts.hpp"
#include "sim/world/step.hpp"
#include "tools/bench/subject.hpp"

namespace borough::bench {
namespace {

constexpr int thinkers = 5000;

struct Homing {
    Point home;
    Ratio boredom;

    static constexpr std::string_view label = "homing";
    static constexpr auto fields() {
        return field_list(field("home", &Homing::home), field("boredom", &Homing::boredom));
    }
};

void think_in_cpp(game::World& world, EntityId entity, Homing& homing) {
    const Offset way = homing.home - world.pose(entity).at;
    homing.boredom += 0.1_x;
    if (length(way) > 2_m) {
        world.walk(entity, direction_of(way) * 1.4_mps);
    } else {
        world.stand(entity);
    }
}

constexpr const char* think_in_lua = R"lua(
game.component("homing", { home = "point", boredom = "ratio" })
game.mind("homing", "homing", function(world, entity, homing)
  local way = homing.home - world:pose(entity).at
  homing.boredom = homing.boredom + 0.1
  if way:length() > 2 then
    world:walk(entity, way:direction() * 1.4)
  else
    world:stand(entity)
  end
end))lua";

World world_of_thinkers(const Registry& program, Setup setup) {
    for (int i = 0; i < thinkers; ++i) {
        const Point at{2_m * (i % 70 - 35), 2_m * (i / 70 - 35)};
        setup.commands.push_back(
            {"spawn", {{"prefab", "player"}, {"at", at}, {"homing.home", at + Offset{900_m, 0_m}}}});
    }
    const scenario::Loaded ground = scenario::load_level({.path = "open.toml", .text = "map = 'open'"});
    World world(*registry_for(program, setup).or_throw(), ground.map);
    for (const SetupProblem& found : set_up(world, setup)) throw BadInput(found.problem.message);
    return world;
}

// Of the mind's system alone, in whole ticks.
double nanoseconds_per_thought(World& world) {
    constexpr int ticks = 90;
    const TickInputs none;
    double total = 0;
    for (int tick = 0; tick < ticks; ++tick) {
        world.begin_tick(none);
        for (const SystemInfo& system : world.registry().systems()) {
            const double took = wall_time_each(1, [&] { system.run(world); });
            if (system.name == Homing::label) total += took;
        }
    }
    return total / (thinkers * 10.0 * ticks / world.tick_rate());
}

}  // namespace

void lua_beside_cpp() {
    game::Game game("homing", 1);
    game.component<Homing>();
    game.mind<Homing>("homing", think_in_cpp);
    const Registry compiled = game::Access::definition(game).registry();
    const Registry stock = lua::stock_registry([](bool, const std::string& line) { throw std::logic_error(line); });
    World in_cpp = world_of_thinkers(compiled, {});
    World in_lua = world_of_thinkers(stock, {.commands = {script_command({"homing.lua", think_in_lua, true})}});
    Series cpp_times;
    Series lua_times;
    Series ratios;
    for (int round = 0; round < rounds; ++round) {
        const double by_cpp = cpp_times.add(nanoseconds_per_thought(in_cpp));
        ratios.add(lua_times.add(nanoseconds_per_thought(in_lua)) / by_cpp);
    }
    cpp_times.print("A thought in C++", "ns");
    lua_times.print("A thought in Lua", "ns");
    ratios.print("  as slow", "times");
}

}  // namespace borough::bench
