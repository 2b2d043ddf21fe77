// Lua's basic functions, in versions that see no address and change nothing that lasts.

#include "game-sdk/lua/libraries.hpp"

#include "game-sdk/lua/values.hpp"
#include "library_source.hpp"

namespace borough::lua {
namespace {

// The rest would show the collector, or get round the rewriter.
constexpr auto allowed_metamethods = names("__index", "__newindex", "__call", "__tostring", "__eq", "__lt", "__le",
                                           "__add", "__sub", "__mul", "__div", "__idiv", "__mod", "__unm");

// It takes a copy, so that none of the rest can be added later.
int set_metatable(Call& call) {
    if (call[1].type() != LUA_TTABLE) call[1].refuse("a table");
    check_writable(call, 1);
    lua_settop(call.state, 2);
    if (call[2] && call[2].type() != LUA_TTABLE) call[2].refuse("a table or nil");
    if (!call[2]) {
        lua_pushnil(call.state);
    } else {
        Record copy(call.machine);
        for (const Key& key : keys_of(call.machine, 2)) {
            if (!key.text.starts_with("__")) continue;
            if (std::ranges::count(allowed_metamethods, key.text) == 0)
                throw BadInput("scripts cannot have the metamethod " + in_quotes(key.text));
            const Argument method = call[2][key.text];
            if (method.type() != LUA_TFUNCTION && (key.text != "__index" || method.type() != LUA_TTABLE))
                method.refuse("a function");
            copy.set_to_top(key.text);
        }
        lua_pushvalue(call.state, 2);
        copy.set_to_top("__metatable");
    }
    lua_setmetatable(call.state, 1);
    lua_settop(call.state, 1);
    return 1;
}

int get_metatable(Call& call) {
    const bool has_one = call[1].type() == LUA_TTABLE && luaL_getmetafield(call.state, 1, "__metatable") != LUA_TNIL;
    return has_one ? 1 : call.give(std::nullopt);
}

int to_text(Call& call) {
    if (call[1].type() != LUA_TTABLE || luaL_callmeta(call.state, 1, "__tostring") == 0)
        return call.give(shown(call.machine, 1));
    if (lua_type(call.state, -1) != LUA_TSTRING) throw BadInput("__tostring must give text");
    return 1;
}

int call_protected(Call& call) {
    if (call.count() == 0) call[1].refuse("a function");
    const int outcome = lua_pcall(call.state, call.count() - 1, LUA_MULTRET, 0);
    call.machine.check_outcome(outcome);
    const bool succeeded = outcome == LUA_OK;
    luaL_checkstack(call.state, 2, nullptr);
    // A spent budget ends the whole call.
    call.machine.charge(succeeded ? 0 : 2000);
    // Lua's own wording differs between its versions.
    if (!succeeded && !call.machine.take_own_error()) {
        lua_settop(call.state, 0);
        lua_pushliteral(call.state, "the script made a mistake");
    }
    push(call.machine, succeeded);
    lua_insert(call.state, 1);
    return lua_gettop(call.state);
}

int next_key(Call& call) {
    if (call[1].type() != LUA_TTABLE) call[1].refuse("a table");
    const std::vector<Key> keys = keys_of(call.machine, 1);
    const auto next = call[2] ? std::upper_bound(keys.begin(), keys.end(), key_at(call.machine, 2)) : keys.begin();
    if (next == keys.end()) return call.give(std::nullopt);
    call.give(*next, *next);
    lua_rawget(call.state, 1);
    return 2;
}

int require_module(Call& call) {
    std::string name(call[1].text());
    constexpr std::string_view allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_- ";
    std::ranges::replace(name, '.', '/');
    const auto is_allowed = [&](char c) { return c == '/' || (c & 0x80) != 0 || allowed.find(c) != allowed.npos; };
    if (name.empty() || name[0] == '/' || name.find("//") != name.npos || !std::ranges::all_of(name, is_allowed))
        call[1].refuse(R"(a module in the scenario's folder, as in "police" or "lib.shop")");
    call.machine.push_module(name + ".lua", false);
    return 1;
}

int unpack_list(Call& call) {
    const lua_Integer first = call[2] ? call[2].integer(-INT32_MAX, INT32_MAX) : 1;
    const lua_Integer last = call[3] ? call[3].integer(-INT32_MAX, INT32_MAX) : call[1].length();
    if (call[1].type() != LUA_TTABLE) call[1].refuse("a list");
    if (last - first >= max_values) throw BadInput("table.unpack can give 250 values at most");
    for (lua_Integer i = first; i <= last; ++i) call[1].item(i);
    const auto count = static_cast<int>(std::max<lua_Integer>(last - first + 1, 0));
    call.machine.charge(count);
    return count;
}

constexpr std::array basic_functions{
    Native{"setmetatable", 20, set_metatable},
    Native{"getmetatable", 4, get_metatable},
    Native{"tostring", 16, to_text},
    Native{"pcall", 20, call_protected},
    Native{"next", 10, next_key},
    Native{"require", 20, require_module},
    Native{"error", 0, [](Call& call) { return lua_settop(call.state, 1), call.machine.raise(); }},
    Native{"print", 2000,
           [](Call& call) {
               std::string line;
               for (int i = 1; i <= call.count(); ++i) line += (i == 1 ? "" : " ") + shown(call.machine, i);
               charge_for_text(call.machine, line.size());
               call.machine.print(line);
               return 0;
           }},
};

// For library.lua alone.
constexpr std::array private_functions{
    Native{"unpack", 4, unpack_list},
    Native{"pairs", 10,
           [](Call& call) {
               if (call.machine.object_at(1, ObjectKind::row) != nullptr) throw BadInput("a row cannot be iterated");
               if (call[1].type() != LUA_TTABLE) call[1].refuse("a table");
               return call.give(keys_of(call.machine, 1));
           }},
};

// From one of Lua's own libraries to the table on top of the stack.
void copy_functions(lua_State* state, int library, std::initializer_list<const char*> wanted) {
    for (const char* name : wanted) {
        lua_getfield(state, library, name);
        lua_setfield(state, -2, name);
    }
}

int open_standard(lua_State* state, lua_CFunction open) {
    lua_pushcfunction(state, open);
    lua_call(state, 0, 1);
    return lua_gettop(state);
}

// Each is given Lua's function of its name, as its third upvalue.
void add_wrappers(Machine& machine, int library, Natives wrappers) {
    for (const Native& wrapper : wrappers) {
        const std::string name(wrapper.name);
        lua_getfield(machine.state(), library, name.c_str());
        machine.push(wrapper, ObjectKind::none, 1);
        lua_setfield(machine.state(), -2, name.c_str());
    }
}

void set_metatable_of_type(lua_State* state, const char* metamethod) {
    lua_newtable(state);
    lua_rotate(state, -2, 1);
    lua_setfield(state, -2, metamethod);
    lua_setmetatable(state, -2);
    lua_pop(state, 1);
}

}  // namespace

void open_libraries(Machine& machine) {
    static constexpr Native entity_field{
        "entity", 0, [](Call&) -> int {
            throw BadInput(
                "an entity is only an id: ask the world, as in world:pose(entity) or world:get(entity, name)");
        }};
    lua_State* const state = machine.state();
    const int basics = open_standard(state, luaopen_base);
    const int strings = open_standard(state, luaopen_string);
    const int maths = open_standard(state, luaopen_math);
    const int unicode = open_standard(state, luaopen_utf8);

    lua_newtable(state);
    lua_pushvalue(state, -1);
    lua_rawseti(state, LUA_REGISTRYINDEX, LUA_RIDX_GLOBALS);
    copy_functions(state, basics, {"type", "select", "ipairs", "rawequal", "rawget"});
    add_wrappers(machine, basics, number_reader());
    machine.add(basic_functions);

    lua_newtable(state);
    add_wrappers(machine, strings, text_functions());
    lua_pushliteral(state, "");
    lua_pushvalue(state, -2);
    set_metatable_of_type(state, "__index");
    lua_setglobal(state, "string");

    lua_newtable(state);
    add_wrappers(machine, unicode, unicode_functions());
    lua_setglobal(state, "utf8");

    lua_newtable(state);
    copy_functions(state, maths,
                   {"abs", "ceil", "floor", "fmod", "modf", "max", "min", "sqrt", "deg", "rad", "tointeger", "type",
                    "ult", "pi", "huge", "maxinteger", "mininteger"});
    machine.add(maths_functions());
    lua_setglobal(state, "math");

    lua_pushlightuserdata(state, nullptr);
    machine.push(entity_field);
    set_metatable_of_type(state, "__index");
    open_vectors(machine);
    open_world(machine);

    machine.push_library(library_source);
    lua_newtable(state);
    machine.add(private_functions);
    lua_call(state, 1, 0);
}

}  // namespace borough::lua
