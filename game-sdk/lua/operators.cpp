// What the rewriter's additions call.

#include "game-sdk/lua/libraries.hpp"
#include "game-sdk/lua/values.hpp"

namespace borough::lua {
namespace {

[[noreturn]] void refuse_change(const std::string& what) {
    throw BadInput(what + " cannot change after loading: keep the value in a component or game.single()");
}

int count_steps(Call& call) {
    call.machine.charge(lua_tointeger(call.state, 1) + call.count());
    lua_Debug frame;
    if (lua_getstack(call.state, max_call_depth + 2, &frame) != 0) throw BadInput("calls are nested over 100 deep");
    return 0;
}

int guard_write(Call& call) {
    lua_settop(call.state, 1);
    if (lua_istable(call.state, 1)) {
        check_writable(call, 1);
    } else if (call.machine.object_at(1, ObjectKind::row) == nullptr) {
        throw BadInput("a field cannot be set in " + described(call.machine, 1) +
                       (call[1] ? "" : ", which is what world:get() gives if the entity lacks the component"));
    }
    return 1;
}

int guard_global(Call& call) {
    if (!call.machine.is_loading()) refuse_change("the global " + in_quotes(call[1].text()));
    return 0;
}

int guard_upvalue(Call& call) {
    const bool is_from_loading = lua_toboolean(call.state, 1) != 0;
    if (is_from_loading && !call.machine.is_loading()) refuse_change("the variable " + in_quotes(call[2].text()));
    return 0;
}

int take_length(Call& call) {
    if (call[1].type() == LUA_TSTRING) return call.give(lua_rawlen(call.state, 1));
    if (call[1].type() != LUA_TTABLE) throw BadInput("# needs a table or text, not " + described(call.machine, 1));
    return call.give(length_of(call.machine, 1));
}

int raise_to_power(Call& call) {
    if (call[1].type() != LUA_TNUMBER || call[2].type() != LUA_TNUMBER) throw BadInput("^ needs two numbers");
    return call.give(power(lua_tonumber(call.state, 1), lua_tonumber(call.state, 2)));
}

int join_texts(Call& call) {
    std::string joined;
    for (int i = 1; i < call.count(); ++i) {
        const int type = call[i].type();
        if (type != LUA_TSTRING && type != LUA_TNUMBER)
            throw BadInput(".. needs text or numbers, not " + described(call.machine, i) + ": use tostring()");
        joined += shown(call.machine, i);
        if (joined.size() > max_text_bytes) break;
    }
    return call.give(joined);
}

}  // namespace

void check_writable(Call& call, int table) {
    if (call.machine.is_frozen(table)) refuse_change("a table that was made while loading");
}

Natives operators() {
    static constexpr std::array<Native, operator_names.size()> all{{
        {"step", 0, count_steps},
        {"=", 2, guard_write},
        {"=", 2, guard_global},
        {"loading", 2, [](Call& call) { return call.give(call.machine.is_loading()); }},
        {"=", 2, guard_upvalue},
        {"#", 2, take_length},
        {"^", 40, raise_to_power},
        {"..", 16, join_texts},
    }};
    return all;
}

}  // namespace borough::lua
