#include "game-sdk/host/script_tests.hpp"

#include "borough/sandbox.hpp"
#include "game-sdk/lua/libraries.hpp"
#include "game-sdk/lua/values.hpp"
#include "protocol/io/log.hpp"
#include "protocol/io/text.hpp"

namespace borough::lua {
namespace {

using DeclaredTests = std::vector<std::pair<std::string, Callback>>;

struct SandboxObject {
    ObjectKind kind = ObjectKind::sandbox;
    game::Sandbox* sandbox;
};

game::Sandbox& sandbox_of(Call& call) { return *call.self<SandboxObject>().sandbox; }

// A test must not pass over a rule that failed.
void check_rules_ran(const std::vector<game::Act>& acts) {
    for (const game::Act& act : acts) {
        if (act.name() == ScriptError::label) throw BadInput("a script failed: " + act.read<std::string>("message"));
    }
}

// The rules react to what a test has done between ticks, as they would at the end of a tick. Gives those acts.
std::vector<game::Act> react_to_test(game::World& world) {
    game::SimWorld& inner = game::Access::inner(world);
    const std::vector<SystemInfo>& systems = inner.registry().systems();
    const auto reactions = std::ranges::find(systems, "reactions", &SystemInfo::name);
    if (!inner.acts().empty() && reactions != systems.end()) reactions->run(inner);
    return world.acts();
}

// A world that is loaded afresh has no acts, so the next that it has are the test's.
std::vector<game::Act> make_ticks(Call& call, FunctionRef<std::vector<game::Act>()> make) {
    std::vector<game::Act> acts = react_to_test(call.world());
    std::ranges::copy(make(), std::back_inserter(acts));
    sandbox_of(call).step(0);
    check_rules_ran(acts);
    return acts;
}

int join_player(Call& call) {
    const std::string name(call[1].text());
    const std::string account(call[2] ? call[2].text() : "");
    const game::Arguments data = call[3].arguments();
    Result<game::Player> player = Error{};
    make_ticks(call, [&] {
        player = sandbox_of(call).join(name, account, data);
        return call.world().acts();
    });
    return player ? call.give(*player) : call.give(std::nullopt, player.error().message);
}

int leave_world(Call& call) {
    const game::Player player = call[1].player();
    return call.give(make_ticks(call, [&] { return sandbox_of(call).leave(player); }));
}

int hold_input(Call& call) {
    const Argument given = call[2];
    given.allow_only(
        names("direction", "pace", "aim", "aim_pitch", "aim_distance", "weapon", "throttle", "steering", "buttons"));
    const auto angle = [&](std::string_view key) { return given[key] ? given[key].angle() : Angle{}; };
    const auto number = [&](std::string_view key) { return given[key] ? given[key].fixed() : 0; };
    const game::World::Input input{angle("direction"),
                                   {number("pace")},
                                   angle("aim"),
                                   angle("aim_pitch"),
                                   {number("aim_distance")},
                                   std::string(given["weapon"] ? given["weapon"].text() : ""),
                                   {number("throttle")},
                                   {number("steering")},
                                   given["buttons"] ? given["buttons"].value().texts : std::vector<std::string>{}};
    sandbox_of(call).hold(call[1].player(), input);
    return 0;
}

int press_button(Call& call) {
    const game::Player player = call[1].player();
    const std::string_view action = call[2].text();
    const Angle aim = call[3] ? call[3].angle() : Angle{};
    return call.give(make_ticks(call, [&] { return sandbox_of(call).press(player, action, aim); }));
}

int step_ticks(Call& call) {
    const uint32_t ticks = call[1] ? static_cast<uint32_t>(call[1].integer(0, 1'000'000)) : 1;
    return call.give(make_ticks(call, [&] { return sandbox_of(call).step(ticks); }));
}

int give_world(Call& call) {
    push_world(call.machine);
    return 1;
}

constexpr std::array sandbox_methods{
    Native{"world", 4, give_world},     Native{"hash", 100, [](Call& c) { return c.give(sandbox_of(c).hash()); }},
    Native{"step", 1000, step_ticks},   Native{"join", 1000, join_player},
    Native{"leave", 1000, leave_world}, Native{"hold", 100, hold_input},
    Native{"press", 1000, press_button}};

int declare_test(Call& call) {
    if (!call.machine.is_loading()) throw BadInput("a test cannot be inside another");
    auto& tests = *static_cast<DeclaredTests*>(lua_touserdata(call.state, lua_upvalueindex(3)));
    tests.emplace_back(call[1].text(), call[2].callback());
    return 0;
}

void open_tests(Machine& machine, DeclaredTests& tests) {
    static constexpr Native declare{"test", 100, declare_test};
    machine.define(ObjectKind::sandbox, sandbox_methods);
    lua_pushlightuserdata(machine.state(), &tests);
    machine.push(declare, ObjectKind::none, 1);
    lua_setglobal(machine.state(), "test");
}

}  // namespace

void log_from_script(bool is_error, const std::string& line) {
    log_line(is_error ? LogLevel::error : LogLevel::info, line);
}

std::vector<TestResult> run_script_tests(const Registry& program, const scenario::LoadRequest& scenario,
                                         const std::string& path) {
    Machine machine(log_from_script);
    DeclaredTests tests;
    machine.protect([&] { open_tests(machine, tests); }).or_throw();
    const std::string folder = scenario.path.substr(0, scenario.path.rfind('/') + 1);
    const auto read = [&](const std::string& name) {
        return read_text(name == path ? path : folder + name, max_script_bytes, script_too_long);
    };
    machine.load({path}, read).or_throw();
    if (tests.empty())
        throw BadInput(in_quotes(path) + R"( has no tests: write test("name", function(sandbox) ... end))");

    std::vector<TestResult> results;
    for (const auto& test : tests) {
        const std::unique_ptr<game::Sandbox> sandbox = game::Access::sandbox(program, scenario);
        sandbox->step(0);
        const auto run = [&] {
            lua_rawgeti(machine.state(), LUA_REGISTRYINDEX, test.second.reference);
            push_object(machine, SandboxObject{.sandbox = sandbox.get()});
            lua_call(machine.state(), 1, 0);
            check_rules_ran(react_to_test(sandbox->world()));
        };
        results.push_back({test.first, machine.run_test(sandbox->world(), run)});
    }
    return results;
}

}  // namespace borough::lua
