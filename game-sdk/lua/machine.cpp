// Machine: natives and calls.

#include <clocale>

#include "game-sdk/lua/libraries.hpp"
#include "game-sdk/lua/values.hpp"

namespace borough::lua {
namespace {

constexpr int64_t steps_per_error = 2000;
constexpr int64_t steps_per_test = 1'000'000'000;
constexpr size_t most_frames_told = 12;
constexpr uint32_t max_prints_per_tick = 20;
constexpr size_t max_places_logged = 1000;

// What a world's scripts have used of its tick.
struct TickAccount {
    std::optional<Tick> tick;
    int64_t steps_left = 0;
    uint32_t draws = 0;
    uint32_t prints = 0;
    std::set<int> failed;  // callbacks
    std::set<int> spent;
};

int64_t steps_per_call_in(const game::SimWorld& world) {
    return std::min(steps_per_call + more_steps_per_entity * world.slot_count(), most_steps_per_call);
}

TickAccount& account_of(const game::SimWorld& world) {
    TickAccount& account = world.cache<TickAccount>();
    if (account.tick != world.tick()) account = {world.tick(), full_calls_per_tick * steps_per_call_in(world)};
    return account;
}

// Lua compares, and reads numbers, by the thread's locale.
class PlainLocale {
public:
    PlainLocale() : before_(uselocale(plain())) {}
    ~PlainLocale() { uselocale(before_); }
    PlainLocale(const PlainLocale&) = delete;
    PlainLocale& operator=(const PlainLocale&) = delete;

private:
    static locale_t plain() {
        static const auto made = newlocale(LC_ALL_MASK, "C", nullptr);
        return made;
    }

    locale_t before_;
};

int enter_native(lua_State* state) {
    Machine& machine = Machine::of(state);
    const Native& native = *static_cast<const Native*>(lua_touserdata(state, lua_upvalueindex(1)));
    const auto receiver = static_cast<ObjectKind>(lua_tointeger(state, lua_upvalueindex(2)));
    try {
        machine.charge(native.steps);
        Call call(machine, native.name, receiver);
        return native.run(call);
    } catch (const BadInput& error) {
        lua_settop(state, 0);
        lua_pushstring(state, error.what());
    }
    return machine.raise();
}

int refuse_function(Call& call) {
    std::vector<std::string_view> known;
    for (const Key& key : keys_of(call.machine, 1)) known.push_back(key.text);
    throw BadInput(unknown_name("function", shown(call.machine, 2), known));
}

int do_work(lua_State* state) {
    const auto& work = *static_cast<const FunctionRef<void()>*>(lua_touserdata(state, 1));
    try {
        work();
        return 0;
    } catch (const BadInput& error) {
        lua_settop(state, 0);
        lua_pushstring(state, error.what());
    }
    return Machine::of(state).raise();
}

// Lua's own messages begin with a chunk's number and a line, as in "#2:14: ".
std::string_view without_chunk(std::string_view message) {
    const size_t end = message.find(": ");
    return message.starts_with('#') && end != std::string_view::npos ? message.substr(end + 2) : message;
}

}  // namespace

Machine::Machine(ScriptLog log) : state_(luaL_newstate(), lua_close), log_(std::move(log)) {
    if (!state_) throw std::bad_alloc();
    *static_cast<Machine**>(lua_getextraspace(state())) = this;
    protect([this] { open_libraries(*this); }).or_throw();
}

void Machine::push(const Native& native, ObjectKind receiver, int upvalues) {
    lua_pushlightuserdata(state(), const_cast<Native*>(&native));
    lua_pushinteger(state(), static_cast<lua_Integer>(receiver));
    lua_rotate(state(), -2 - upvalues, 2);
    lua_pushcclosure(state(), enter_native, 2 + upvalues);
}

void Machine::add(Natives natives) {
    for (const Native& native : natives) {
        push(native);
        lua_setfield(state(), -2, std::string(native.name).c_str());
    }
}

void Machine::refuse_unknown_names() {
    static constexpr Native unknown{"__index", 1, refuse_function};
    lua_newtable(state());
    add({&unknown, 1});
    lua_setmetatable(state(), -2);
}

void Machine::define(ObjectKind kind, Natives natives) {
    lua_newtable(state());
    lua_newtable(state());
    lua_pushvalue(state(), -1);
    lua_setfield(state(), -3, "__index");
    for (const Native& native : natives) {
        const bool is_metamethod = native.name.starts_with("__");
        push(native, is_metamethod ? ObjectKind::none : kind);
        lua_setfield(state(), is_metamethod ? -3 : -2, std::string(native.name).c_str());
    }
    refuse_unknown_names();
    lua_rawseti(state(), -2, 1);
    metatables_.at(static_cast<size_t>(kind)) = luaL_ref(state(), LUA_REGISTRYINDEX);
}

void Machine::push_methods(ObjectKind kind) {
    lua_rawgeti(state(), LUA_REGISTRYINDEX, metatables_.at(static_cast<size_t>(kind)));
    lua_rawgeti(state(), -1, 1);
    lua_remove(state(), -2);
}

void* Machine::push_object(ObjectKind kind, size_t size) {
    void* object = lua_newuserdatauv(state(), size, 0);
    *static_cast<ObjectKind*>(object) = kind;
    lua_rawgeti(state(), LUA_REGISTRYINDEX, metatables_.at(static_cast<size_t>(kind)));
    lua_setmetatable(state(), -2);
    return object;
}

void* Machine::object_at(int index, ObjectKind kind) const {
    if (lua_type(state(), index) != LUA_TUSERDATA) return nullptr;
    void* object = lua_touserdata(state(), index);
    return *static_cast<const ObjectKind*>(object) == kind ? object : nullptr;
}

Status Machine::protect(FunctionRef<void()> work) {
    const PlainLocale locale;
    const int top = lua_gettop(state());
    if (lua_checkstack(state(), LUA_MINSTACK) == 0) throw std::bad_alloc();
    lua_pushcfunction(state(), describe_error);
    lua_pushcfunction(state(), do_work);
    lua_pushlightuserdata(state(), &work);
    const int outcome = lua_pcall(state(), 1, 0, top + 1);
    check_outcome(outcome);
    Status status = outcome == LUA_OK ? Status{} : Error{lua_tostring(state(), -1)};
    lua_settop(state(), top);
    return status;
}

// To go on would be to make another world than a replica with more memory does.
void Machine::check_outcome(int outcome) {
    lacks_memory_ = lacks_memory_ || (outcome != LUA_OK && outcome != LUA_ERRRUN);
    if (lacks_memory_) throw std::bad_alloc();
}

int Machine::describe_error(lua_State* state) {
    Machine& machine = of(state);
    const std::string raw = shown(machine, 1);
    const std::string_view message = machine.take_own_error() ? raw : without_chunk(raw);
    machine.failed_place_ = machine.place();
    if (!machine.logged_places_.contains(machine.failed_place_)) machine.failed_trace_ = machine.traceback();
    const std::string placed = (machine.failed_place_.empty() ? "" : machine.failed_place_ + ": ").append(message);
    lua_pushlstring(state, placed.data(), placed.size());
    return 1;
}

Status Machine::run(const Callback& callback, game::World& world, FunctionRef<void()> work, bool quiet) {
    game::SimWorld& inner = game::Access::inner(world);
    TickAccount& account = account_of(inner);
    if (account.spent.contains(callback.reference)) return Error{"the script has taken too many steps in this tick"};
    // A call that another leads to spends that one's steps.
    game::World* const outer = std::exchange(world_, &world);
    const int64_t allowed = std::min(steps_per_call_in(inner), account.steps_left);
    if (outer == nullptr) steps_left_ = allowed;
    Status status = protect(work);
    world_ = outer;
    if (outer == nullptr) account.steps_left -= allowed - std::max<int64_t>(steps_left_, 0);
    if (status) return status;

    if (is_spent()) account.spent.insert(callback.reference);
    if (failed_place_.empty()) status = Error{callback.place + ": " + status.error().message};
    if (!quiet && account.failed.insert(callback.reference).second) report(callback, inner, status.error().message);
    return status;
}

Status Machine::run_test(game::World& world, FunctionRef<void()> work) {
    world_ = &world;
    steps_left_ = steps_per_test;
    Status status = protect(work);
    world_ = nullptr;
    return status;
}

void Machine::report(const Callback& callback, game::SimWorld& world, const std::string& message) {
    const std::string quoted = in_quotes(message);
    const std::string& printable = is_utf8(message) && message.find('\n') == std::string::npos ? message : quoted;
    world.emit(Act::of(ScriptError{Text<128>::of(printable)}, {}, {}));
    if (logged_places_.size() == max_places_logged) return;
    if (logged_places_.insert(failed_place_.empty() ? callback.place : failed_place_).second)
        log_(true,
             "script error at tick " + std::to_string(world.tick()) + ": " + quoted + "; traceback: " + failed_trace_);
}

game::World& Machine::world() const {
    if (world_ == nullptr) throw BadInput("there is no world yet while scripts load: do this in game.on_set_up()");
    return *world_;
}

Random Machine::next_random() const {
    const game::SimWorld& inner = game::Access::inner(world());
    return inner.random({account_of(inner).draws++, 0}, "script.random");
}

void Machine::print(const std::string& line) const {
    if (world_ != nullptr && ++account_of(game::Access::inner(*world_)).prints > max_prints_per_tick) return;
    log_(false, in_quotes(place() + ": " + line));
}

void Machine::refuse_more_steps() {
    throw BadInput("this call has taken more steps than its budget, as an endless loop would");
}

int Machine::raise() {
    steps_left_ -= steps_per_error;
    has_own_error_ = true;
    return lua_error(state());
}

std::string Machine::frame_place(const lua_Debug& frame) const {
    const std::string_view source(frame.source, frame.srclen);
    const size_t number = source.starts_with("=#") ? std::stoul(std::string(source.substr(2))) : 0;
    return number == 0 ? "" : files_.at(number - 1).name + ":" + std::to_string(frame.currentline);
}

std::string Machine::place() const {
    lua_Debug frame;
    for (int level = 0; lua_getstack(state(), level, &frame) != 0; ++level) {
        lua_getinfo(state(), "Sl", &frame);
        if (std::string found = frame_place(frame); !found.empty()) return found;
    }
    return {};
}

std::string Machine::traceback() const {
    std::string trace;
    size_t told = 0;
    lua_Debug frame;
    for (int level = 0; told < most_frames_told && lua_getstack(state(), level, &frame) != 0; ++level) {
        lua_getinfo(state(), "Sln", &frame);
        const std::string at = frame_place(frame);
        if (at.empty()) continue;
        trace += (told++ == 0 ? "" : ", from ") + in_quotes(at);
        if (frame.name != nullptr) trace += " in " + in_quotes(frame.name);
    }
    return trace;
}

}  // namespace borough::lua
