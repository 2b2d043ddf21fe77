#include "game-sdk/lua/game_binding.hpp"

#include "game-sdk/lua/libraries.hpp"
#include "sim/mechanics/audiences.hpp"

namespace borough::lua {
namespace {

using game::Access;
using GameWorld = game::World;

constexpr size_t max_declarations = 4096;
constexpr size_t max_acts = 256;
constexpr int64_t max_table_rows = 100'000;
constexpr size_t longest_kept_name = 27;
constexpr int64_t steps_per_declaration = 2000;

// Calls the function with the world and the values on top of the stack. False refuses, as does nil with a reason.
Status invoke(Machine& machine, const Callback& callback, int values) {
    lua_State* const state = machine.state();
    lua_rawgeti(state, LUA_REGISTRYINDEX, callback.reference);
    push_world(machine);
    lua_rotate(state, -2 - values, 2);
    lua_call(state, 1 + values, 2);
    const bool gives_nothing = lua_isnil(state, -2) && lua_isnil(state, -1);
    if (gives_nothing || lua_toboolean(state, -2) != 0) return {};
    return Error{lua_isnil(state, -1) ? "the game refuses" : shown(machine, -1)};
}

// A callback, as C++ calls it.
struct Handler {
    // If it fails, the verdict is `after_error`.
    Status call(GameWorld& world, FunctionRef<int()> push_values, const Status& after_error = {}) const {
        Status verdict;
        const Status ran = machine->run(callback, world, [&] { verdict = invoke(*machine, callback, push_values()); });
        return ran ? verdict : after_error;
    }
    template <class... Values>
    Status operator()(GameWorld& world, const Values&... values) const {
        return call(world, [&] {
            (push(*machine, values), ...);
            return static_cast<int>(sizeof...(values));
        });
    }
    // Its error goes to a person, and not into the world.
    Status call_before_play(GameWorld& world, std::optional<uint32_t> value) const {
        Status verdict;
        const auto work = [&] {
            push(*machine, value);
            verdict = invoke(*machine, callback, 1);
        };
        if (Status ran = machine->run(callback, world, work, true); !ran) return ran;
        return verdict ? verdict : Error{callback.place + ": " + verdict.error().message};
    }
    // For one that changes the table which it is given.
    Status edit(GameWorld& world, FunctionRef<void()> push_table, FunctionRef<void(const Argument&)> read_back,
                const Status& after_error = {}) const {
        Status verdict;
        const Status ran = machine->run(callback, world, [&] {
            push_table();
            const Argument table(*machine, lua_gettop(machine->state()), "the hook", 2);
            lua_pushvalue(machine->state(), -1);
            verdict = invoke(*machine, callback, 1);
            read_back(table);
        });
        return ran ? verdict : after_error;
    }

    Machine* machine;
    Callback callback;
};

// Refusals can be read by rules, so this has none of the error's own words.
Status script_failed() { return Error{"the game's script failed"}; }

Handler handler_at(Call& call, int position) { return {&call.machine, call[position].callback()}; }
std::string text_at(Call& call, int position) { return std::string(call[position].text()); }

game::Game::System system_at(Call& call, int position) {
    return [run = handler_at(call, position)](GameWorld& world) { static_cast<void>(run(world)); };
}

auto player_hook_at(Call& call) {
    return [run = handler_at(call, 1)](GameWorld& world, const game::Player& player) {
        static_cast<void>(run(world, player));
    };
}

void add_table(ScriptedGame& scripts, const TableInfo& table) {
    Access::GameDefinition& definition = Access::definition(scripts.game);
    std::vector<TableInfo> tables = definition.tables;
    tables.push_back(table);
    game::check_state(tables, definition.acts);
    definition.tables = std::move(tables);
}

void declare_component(Call& call, ScriptedGame& scripts) {
    const Schema& schema = scripts.schemas.declare(call[1].text(), call[2]);
    add_table(scripts, {&schema, Storage::packed, 0, max_entities});
    if (!call[3]) return;
    call[3].allow_only(names("kept"));
    if (!call[3]["kept"] || !call[3]["kept"].flag()) return;
    if (schema.name.size() > longest_kept_name || schema.find(account_field) != nullptr)
        throw BadInput("a kept component needs a name of 27 bytes at most, and no field called \"account\"");
    const Schema& store = scripts.schemas.with_key(std::string(kept_prefix).append(schema.name), account_field, schema);
    add_table(scripts, {&store, Storage::rows, 0, max_kept_accounts, {}, false, {account_field}});
    scripts.kept.push_back({&schema, &store});
}

void forget_kept(Call& call, ScriptedGame& scripts) {
    Access::definition(scripts.game).steps.emplace_back([name = text_at(call, 1)](Registry& registry) {
        registry.forget_kept(name);
    });
}

void declare_single(Call& call, ScriptedGame& scripts) {
    add_table(scripts, {&scripts.schemas.declare(call[1].text(), call[2]), Storage::rows, 1, 1});
}

void declare_table(Call& call, ScriptedGame& scripts) {
    const auto most = static_cast<uint32_t>(call[3].integer(1, max_table_rows));
    add_table(scripts, {&scripts.schemas.declare(call[1].text(), call[2]), Storage::rows, 0, most});
}

void declare_act(Call& call, ScriptedGame& scripts) {
    const Schema& schema = scripts.schemas.declare(call[1].text(), call[2]);
    if (schema.defaults.size() > game::Act::max_bytes) throw BadInput("an act has 128 bytes at most");
    for (const std::string_view taken : names("act", "by", "at", "tick")) {
        if (schema.find(taken) != nullptr) throw BadInput("every act has " + in_quotes(taken) + " already");
    }
    Access::GameDefinition& definition = Access::definition(scripts.game);
    if (definition.acts.size() >= max_acts) throw BadInput("a game may have 256 acts at most");
    std::vector<const Schema*> acts = definition.acts;
    acts.push_back(&schema);
    game::check_state(definition.tables, acts);
    definition.acts = std::move(acts);
}

void declare_command(Call& call, ScriptedGame& scripts) {
    const Schema& schema = scripts.schemas.declare(call[1].text(), call[2]);
    Access::add_command(scripts.game, schema,
                        [&schema, apply = handler_at(call, 3)](GameWorld& world, const void* given) {
                            const auto push_arguments = [&] {
                                push_fields(*apply.machine, schema, static_cast<const uint8_t*>(given));
                                return 1;
                            };
                            return apply.call(world, push_arguments, script_failed());
                        });
}

void declare_system(Call& call, ScriptedGame& scripts) {
    const auto stage = static_cast<game::Stage>(call[1].choice(names("sense", "decide", "move", "react", "upkeep")));
    const std::string name = text_at(call, 2);
    scripts.game.system(stage, name, system_at(call, 3));
}

template <void (game::Game::*Add)(std::string, std::string, game::Game::System)>
void declare_system_beside(Call& call, ScriptedGame& scripts) {
    const std::string other = text_at(call, 1);
    const std::string name = text_at(call, 2);
    (scripts.game.*Add)(other, name, system_at(call, 3));
}

void replace_system(Call& call, ScriptedGame& scripts) {
    const std::string other = text_at(call, 1);
    scripts.game.replace_system(other, system_at(call, 2));
}

void declare_mind(Call& call, ScriptedGame& scripts) {
    const std::string name = text_at(call, 1);
    std::vector<const Schema*> components;
    std::vector<std::string_view> known;
    for (const TableInfo& table : Access::definition(scripts.game).tables) {
        if (table.storage == Storage::rows) continue;
        components.push_back(table.schema);
        known.push_back(table.schema->name);
    }
    const auto found = std::ranges::find(known, call[2].text());
    if (found == known.end()) throw BadInput(unknown_name("component of the game's own", call[2].text(), known));
    const Schema& schema = *components[static_cast<size_t>(found - known.begin())];
    Access::add_mind(scripts.game, name, schema,
                     [&schema, think = handler_at(call, 3)](GameWorld& world, EntityId entity) {
                         if (!Access::load(world, schema, entity, nullptr)) return;
                         static_cast<void>(think.call(world, [&] {
                             push(*think.machine, entity);
                             push_row(*think.machine, schema.name, entity);
                             return 2;
                         }));
                     });
}

void declare_action(Call& call, ScriptedGame& scripts) {
    const auto button = static_cast<uint32_t>(call[1].integer(0, 15));
    const std::string name = text_at(call, 2);
    scripts.game.action(button, name, [perform = handler_at(call, 3)](GameWorld& world, const game::Press& press) {
        const auto push_press = [&] {
            Record(*perform.machine)
                .set("player", press.player)
                .set("aim", press.aim)
                .set("aim_distance", press.aim_distance);
            return 1;
        };
        return perform.call(world, push_press, script_failed());
    });
}

template <auto Add>
void declare_content(Call& call, ScriptedGame& scripts) {
    const std::string name = text_at(call, 1);
    (scripts.game.*Add)(name, call[2].arguments());
}

void expose_field(Call& call, ScriptedGame& scripts) {
    const std::string field = text_at(call, 1);
    scripts.game.expose(field, static_cast<Audience>(call[2].choice(choice_names<Audience>)));
}

void on_set_up(Call& call, ScriptedGame& scripts) {
    scripts.game.on_set_up([run = handler_at(call, 1)](GameWorld& world) { return run.call_before_play(world, {}); });
}

void on_upgrade(Call& call, ScriptedGame& scripts) {
    scripts.game.on_upgrade([run = handler_at(call, 1)](GameWorld& world, uint32_t) {
        const Columns<ScriptVersion> before = Access::inner(world).table<ScriptVersion>();
        return run.call_before_play(world, before.size() > 0 ? before.get(0).version : 0);
    });
}

template <class List>
void push_keys(Machine& machine, const List& arguments) {
    Record record(machine);
    for (const auto& [key, value] : arguments) {
        push_value(machine, value);
        record.set_to_top(key);
    }
}

void on_joining(Call& call, ScriptedGame& scripts) {
    scripts.game.on_joining([choose = handler_at(call, 1)](GameWorld& world, game::Joining& joining) {
        const auto push_joining = [&] {
            Record record(*choose.machine);
            record.set("player", joining.player).set("prefab", joining.prefab);
            push_keys(*choose.machine, joining.arguments);
            record.set_to_top("arguments");
            push_keys(*choose.machine, Access::data_of(joining));
            record.set_to_top("data");
        };
        const auto read_back = [&](const Argument& table) {
            table.allow_only(names("player", "prefab", "arguments", "data"));
            joining.prefab = table["prefab"].text();
            joining.arguments = table["arguments"].arguments();
        };
        return choose.edit(world, push_joining, read_back, script_failed());
    });
}

void on_damage(Call& call, ScriptedGame& scripts) {
    scripts.game.on_damage([judge = handler_at(call, 1)](GameWorld& world, game::Damage& damage) {
        const auto push_damage = [&] {
            Record record(*judge.machine);
            record.set("target", damage.target).set("by", damage.by).set("weapon", damage.weapon);
            record.set("amount", damage.amount).set("vetoed", damage.vetoed);
        };
        const auto read_back = [&](const Argument& table) {
            table.allow_only(names("target", "by", "weapon", "amount", "vetoed"));
            damage.amount = table["amount"].quantity<Ratio>();
            damage.vetoed = table["vetoed"].flag();
        };
        if (!judge.edit(world, push_damage, read_back)) damage.vetoed = true;
    });
}

void on_attack(Call& call, ScriptedGame& scripts) {
    scripts.game.on_attack([judge = handler_at(call, 1)](GameWorld& world, const game::Game::Attack& attack) {
        return judge.call(world, [&] {
            Record(*judge.machine).set("by", attack.by).set("weapon", attack.weapon).set("target", attack.target);
            return 1;
        });
    });
}

void on_act(Call& call, ScriptedGame& scripts) {
    const std::string name = text_at(call, 1);
    Access::definition(scripts.game).steps.emplace_back([name](Registry& registry) {
        registry.find_act(name).or_throw();
    });
    scripts.game.on_act(name, [react = handler_at(call, 2)](GameWorld& world, const game::Act& act) {
        static_cast<void>(react(world, act));
    });
}

void on_ability(Call& call, ScriptedGame& scripts) { scripts.game.on_ability(handler_at(call, 1)); }
void on_join(Call& call, ScriptedGame& scripts) { scripts.game.on_join(player_hook_at(call)); }
void on_leave(Call& call, ScriptedGame& scripts) { scripts.game.on_leave(player_hook_at(call)); }
void set_version(Call& call, ScriptedGame& scripts) {
    scripts.version = static_cast<uint32_t>(call[1].integer(1, INT32_MAX));
}

// A game's calls are carried out later, so each is given the line that its mistakes are to be reported at.
template <void (*Declare)(Call&, ScriptedGame&)>
int declaring(Call& call) {
    if (!call.machine.is_loading()) throw BadInput("the game can only be added to while scripts load");
    if (call[1].type() == LUA_TTABLE) throw BadInput("call the game's functions with a dot, as in game.system()");
    ScriptedGame& scripts = *static_cast<ScriptedGame*>(lua_touserdata(call.state, lua_upvalueindex(3)));
    auto& steps = Access::definition(scripts.game).steps;
    const size_t earlier = steps.size();
    if (earlier >= max_declarations) throw BadInput("a game may make 4096 declarations at most");
    Declare(call, scripts);
    for (size_t i = earlier; i < steps.size(); ++i) {
        steps[i] = [step = steps[i], place = call.machine.place()](Registry& registry) {
            registry.set_source(place);
            try {
                step(registry);
            } catch (const BadInput& error) {
                throw BadInput(place + ": " + error.what());
            }
        };
    }
    return 0;
}

template <void (*Declare)(Call&, ScriptedGame&)>
constexpr Native declaration(std::string_view name) {
    return {name, steps_per_declaration, declaring<Declare>};
}

constexpr std::array game_functions{declaration<set_version>("version"),
                                    declaration<declare_component>("component"),
                                    declaration<forget_kept>("forget"),
                                    declaration<declare_single>("single"),
                                    declaration<declare_table>("table"),
                                    declaration<declare_act>("act"),
                                    declaration<declare_command>("command"),
                                    declaration<declare_content<&game::Game::prefab>>("prefab"),
                                    declaration<declare_content<&game::Game::weapon>>("weapon"),
                                    declaration<declare_content<&game::Game::ability>>("ability"),
                                    declaration<expose_field>("expose"),
                                    declaration<declare_system>("system"),
                                    declaration<declare_system_beside<&game::Game::system_before>>("system_before"),
                                    declaration<declare_system_beside<&game::Game::system_after>>("system_after"),
                                    declaration<replace_system>("replace_system"),
                                    declaration<declare_mind>("mind"),
                                    declaration<declare_action>("action"),
                                    declaration<on_set_up>("on_set_up"),
                                    declaration<on_upgrade>("on_upgrade"),
                                    declaration<on_joining>("on_joining"),
                                    declaration<on_join>("on_join"),
                                    declaration<on_leave>("on_leave"),
                                    declaration<on_damage>("on_damage"),
                                    declaration<on_attack>("on_attack"),
                                    declaration<on_ability>("on_ability"),
                                    declaration<on_act>("on_act")};

}  // namespace

ScriptedGame::ScriptedGame(const Access::GameDefinition& program, const ScriptLog& log) : machine(log), game("", 0) {
    Access::definition(game) = program;
    const auto open = [this] {
        lua_newtable(machine.state());
        for (const Native& native : game_functions) {
            lua_pushlightuserdata(machine.state(), this);
            machine.push(native, ObjectKind::none, 1);
            lua_setfield(machine.state(), -2, std::string(native.name).c_str());
        }
        machine.refuse_unknown_names();
        lua_setglobal(machine.state(), "game");
    };
    machine.protect(open).or_throw();
}

}  // namespace borough::lua
