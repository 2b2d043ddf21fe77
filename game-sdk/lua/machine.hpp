#pragma once

// One Lua state. It loads scripts, then freezes all that they made, and from then on runs their functions within a
// budget. Between calls it holds nothing that could change a result, so any number of worlds may take turns with it.

// Not lua.hpp, which asks for C's linkage. The C++ build of Lua has that on Debian 12, but not on 13.
#include <lauxlib.h>
#include <lua.h>
#include <lualib.h>

#include <map>
#include <set>
#include <unordered_set>

#include "game-sdk/lua/loader.hpp"
#include "game-sdk/lua/rewriter.hpp"
#include "sim/world/scripts.hpp"

namespace borough::lua {

inline constexpr int64_t steps_per_call = 10'000'000;
inline constexpr int64_t more_steps_per_entity = 200;
inline constexpr int64_t most_steps_per_call = 40'000'000;
inline constexpr int64_t full_calls_per_tick = 4;
inline constexpr int max_call_depth = 100;
inline constexpr int max_values = 250;  // in one list of arguments
inline constexpr int64_t bytes_per_step = 8;

class Call;

// A function that scripts can call. It reports a script's mistake by throwing BadInput.
struct Native {
    std::string_view name;
    int64_t steps;
    int (*run)(Call&);  // gives how many results it has pushed
};
using Natives = std::span<const Native>;

// The first member of every userdata.
enum class ObjectKind : uint8_t { vec, world, row, random, sweep, sandbox, none };

// A function of a script's that the game calls.
struct Callback {
    int reference;
    std::string place;  // where it was handed over
};

struct ScriptError {
    Text<128> message;

    static constexpr std::string_view label = "script_error";
    static constexpr auto fields() { return field_list(field("message", &ScriptError::message)); }
};

class Machine {
public:
    explicit Machine(ScriptLog log);
    Machine(const Machine&) = delete;
    Machine& operator=(const Machine&) = delete;

    static Machine& of(lua_State* state) { return **static_cast<Machine**>(lua_getextraspace(state)); }
    lua_State* state() const { return state_.get(); }

    // Natives.
    void push(const Native& native, ObjectKind receiver = ObjectKind::none, int upvalues = 0);
    // These two are for the table on top of the stack.
    void add(Natives natives);
    void refuse_unknown_names();
    // Those whose names begin with two underscores are metamethods.
    void define(ObjectKind kind, Natives natives);
    void push_methods(ObjectKind kind);
    void* push_object(ObjectKind kind, size_t size);
    // Null if it is something else.
    void* object_at(int index, ObjectKind kind) const;

    // Loading. An error is as "FILE:LINE: what is wrong", here and below.
    Status load(const std::vector<std::string>& entries, ReadScript read);
    // Pushes what the file returns, running it if it has not been run.
    void push_module(const std::string& name, bool is_entry);
    // Pushes Borough's own Lua code as a function.
    void push_library(std::string_view source);
    Callback keep_function(int index);
    bool is_loading() const { return is_loading_; }
    bool is_frozen(int index) const { return frozen_.contains(lua_topointer(state(), index)); }
    const std::vector<ScriptFile>& files() const { return files_; }
    const std::vector<Mentions>& mentions() const { return mentions_; }  // by file

    // Running. `work` may push, call and read.
    Status protect(FunctionRef<void()> work);
    // The same for a callback in a world. An error is also an act and a line in the log, unless it is `quiet`.
    Status run(const Callback& callback, game::World& world, FunctionRef<void()> work, bool quiet = false);
    // The same for a test, which lasts for many ticks.
    Status run_test(game::World& world, FunctionRef<void()> work);
    game::World& world() const;
    Random next_random() const;
    void print(const std::string& line) const;
    // The registry's row of a table. Only names that were found are kept.
    std::map<std::string, size_t, std::less<>>& table_rows() { return table_rows_; }

    void charge(int64_t steps) {
        steps_left_ -= steps;
        if (steps_left_ < 0) refuse_more_steps();
    }
    bool is_spent() const { return steps_left_ < 0; }
    // Raises the value on top of the stack, as an error that is the same on every machine.
    int raise();
    // Throws std::bad_alloc, now and from then on, unless that is how a call in Lua ends for a script's own reasons.
    void check_outcome(int outcome);
    bool take_own_error() { return std::exchange(has_own_error_, false); }
    // The innermost line of a script that is running, as "rules.lua:12". Empty if there is none.
    std::string place() const;

private:
    [[noreturn]] static void refuse_more_steps();
    static int describe_error(lua_State* state);
    std::string frame_place(const lua_Debug& frame) const;
    std::string traceback() const;
    Mentions push_chunk(std::string_view text, const std::string& name, size_t number);
    void freeze();
    void report(const Callback& callback, game::SimWorld& world, const std::string& message);

    std::unique_ptr<lua_State, void (*)(lua_State*)> state_;
    ScriptLog log_;
    std::array<int, static_cast<size_t>(ObjectKind::none)> metatables_{};
    std::vector<ScriptFile> files_;
    std::vector<Mentions> mentions_;
    std::map<std::string, int> modules_;  // a reference to what each returned
    std::vector<int> callbacks_;
    ReadScript read_;
    std::string unreadable_;  // a file that did not load, which pcall must not hide
    bool is_loading_ = true;
    std::unordered_set<const void*> frozen_;
    std::map<std::string, size_t, std::less<>> table_rows_;

    game::World* world_ = nullptr;
    int64_t steps_left_ = most_steps_per_call;
    bool has_own_error_ = false;
    bool lacks_memory_ = false;
    std::string failed_place_;
    std::string failed_trace_;
    std::set<std::string> logged_places_;
};

}  // namespace borough::lua
