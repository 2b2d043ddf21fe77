// Machine: from files to frozen functions.

#include "game-sdk/lua/libraries.hpp"
#include "game-sdk/lua/values.hpp"

namespace borough::lua {
namespace {

constexpr size_t max_callbacks = 4096;

// Lua would name the chunk, where a person wants the file.
[[noreturn]] void refuse_syntax(lua_State* state, const std::string& name) {
    const std::string message = lua_tostring(state, -1);
    throw BadInput(name + (message.starts_with('#') ? message.substr(message.find(':')) : ":1: " + message));
}

}  // namespace

Mentions Machine::push_chunk(std::string_view text, const std::string& name, size_t number) {
    const std::string chunk = "=#" + std::to_string(number);
    const auto compile = [&](std::string_view source) {
        if (luaL_loadbufferx(state(), source.data(), source.size(), chunk.c_str(), "t") != LUA_OK)
            refuse_syntax(state(), name);
    };
    compile(text);
    lua_pop(state(), 1);
    Rewritten rewritten = rewrite(text);
    if (const std::optional<Mention>& refusal = rewritten.refusal)
        throw BadInput(name + ":" + std::to_string(refusal->line) + ": " + refusal->name);
    compile(rewritten.source);
    luaL_checkstack(state(), LUA_MINSTACK, nullptr);
    for (const Native& native : operators()) push(native);
    lua_call(state(), static_cast<int>(operators().size()), 1);
    return std::move(rewritten.mentions);
}

void Machine::push_library(std::string_view source) { push_chunk(source, "library", 0); }

void Machine::push_module(const std::string& name, bool is_entry) {
    if (const auto loaded = modules_.find(name); loaded != modules_.end()) {
        if (loaded->second == LUA_NOREF) throw BadInput(in_quotes(name) + " is required before it has loaded");
        lua_rawgeti(state(), LUA_REGISTRYINDEX, loaded->second);
        return;
    }
    if (!is_loading_) throw BadInput("require " + in_quotes(name) + " at the top of a file, while scripts load");
    const Result<std::string> text = read_(name);
    if (!text) {
        unreadable_ = "the script " + in_quotes(name) + " cannot be read: " + text.error().message;
        if (!is_entry) unreadable_.insert(0, place() + ": ");
        throw BadInput(unreadable_);
    }
    modules_[name] = LUA_NOREF;
    files_.push_back({name, *text, is_entry});
    const size_t number = files_.size();
    mentions_.resize(number);
    try {
        mentions_[number - 1] = push_chunk(*text, name, number);
    } catch (const BadInput& error) {
        unreadable_ = error.what();
        throw;
    }
    lua_call(state(), 0, 1);
    lua_pushvalue(state(), -1);
    modules_[name] = luaL_ref(state(), LUA_REGISTRYINDEX);
}

Status Machine::load(const std::vector<std::string>& entries, ReadScript read) {
    read_ = read;
    steps_left_ = most_steps_per_call;
    const Status status = protect([&] {
        for (const std::string& entry : entries) {
            push_module(entry, true);
            lua_pop(state(), 1);
        }
        freeze();
    });
    read_ = {};
    is_loading_ = false;
    return unreadable_.empty() ? status : Error{unreadable_};
}

Callback Machine::keep_function(int index) {
    if (callbacks_.size() == max_callbacks) throw BadInput("scripts may hand the game 4096 functions at most");
    lua_pushvalue(state(), index);
    callbacks_.push_back(luaL_ref(state(), LUA_REGISTRYINDEX));
    return {callbacks_.back(), place()};
}

// Whatever lasts can be reached from Lua's registry. It lasts for good, so its address stays its own.
void Machine::freeze() {
    lua_State* const lua = state();
    lua_newtable(lua);
    const int waiting = lua_gettop(lua);
    lua_Integer count = 0;
    const auto reach_top = [&] {
        const bool holds_others = lua_istable(lua, -1) || lua_isfunction(lua, -1);
        if (holds_others && frozen_.insert(lua_topointer(lua, -1)).second) return lua_rawseti(lua, waiting, ++count);
        lua_pop(lua, 1);
    };
    lua_pushvalue(lua, LUA_REGISTRYINDEX);
    reach_top();
    lua_pushliteral(lua, "");
    lua_getmetatable(lua, -1);
    reach_top();
    while (count > 0) {
        lua_settop(lua, waiting);
        lua_rawgeti(lua, waiting, count--);
        for (int i = 1; lua_isfunction(lua, -1) && lua_getupvalue(lua, -1, i) != nullptr; ++i) reach_top();
        if (!lua_istable(lua, -1)) continue;
        if (lua_getmetatable(lua, -1) != 0) reach_top();
        for (lua_pushnil(lua); lua_next(lua, -2) != 0;) {
            reach_top();
            lua_pushvalue(lua, -1);
            reach_top();
        }
    }
}

}  // namespace borough::lua
