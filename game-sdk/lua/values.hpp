#pragma once

// Between Lua's values and Borough's. Nothing here runs a metamethod, and a mistake throws BadInput.

#include "game-sdk/lua/machine.hpp"

namespace borough::lua {

struct Vec {
    ObjectKind kind = ObjectKind::vec;
    double x = 0;
    double y = 0;
};

template <class T>
T& push_object(Machine& machine, const T& object) {
    static_assert(std::is_trivially_destructible_v<T>);
    return *new (machine.push_object(object.kind, sizeof(T))) T(object);
}

struct Key {
    int type;
    long double number = 0;  // exact for any integer; also a flag, or an entity's id
    std::string_view text;
    bool is_integer = false;

    friend bool operator<(const Key& a, const Key& b) {
        return std::tie(a.type, a.number, a.text) < std::tie(b.type, b.number, b.text);
    }
};

Key key_at(const Machine& machine, int index);
// In order: flags, entities, numbers and then texts. Other keys have no order, so they are a mistake.
std::vector<Key> keys_of(Machine& machine, int table);
// A border that depends on what the table holds, where Lua's own depends on how it grew.
lua_Integer length_of(Machine& machine, int table);
// As tostring() gives it, with no address.
std::string shown(const Machine& machine, int index);
// For a mistake.
std::string described(const Machine& machine, int index);
void charge_for_text(Machine& machine, size_t bytes);

// A value on the stack, and how to name it in a mistake.
class Argument {
public:
    Argument(Machine& machine, int index, std::string_view owner, int position, std::string_view key = {})
        : machine_(machine), index_(index), owner_(owner), position_(position), key_(key) {}

    int index() const { return index_; }
    int type() const { return lua_type(machine_.state(), index_); }
    explicit operator bool() const { return type() > LUA_TNIL; }
    [[noreturn]] void refuse(std::string_view wanted) const;

    bool flag() const;
    double number() const;  // never NaN
    int64_t integer(int64_t lowest = INT64_MIN, int64_t highest = INT64_MAX) const;
    std::string_view text() const;
    size_t choice(std::span<const std::string_view> words) const;
    EntityId entity() const;  // nil is nobody
    int32_t fixed() const;
    template <class Q>
    Q quantity() const {
        return {fixed()};
    }
    Angle angle() const;
    Vec vec() const;  // or a list of two numbers
    template <class Q = Metres>
    Vector<Q> vector() const {
        const Vec given = vec();
        return {{to_fixed(given.x)}, {to_fixed(given.y)}};
    }
    // A vec, an entity, or a table with `at`, `level` and `elevation`.
    game::Place place() const;
    game::Position3 position() const;
    game::Player player() const;
    Value value() const;
    // The keys of a command or a prefab. Nil has none.
    game::Arguments arguments() const;
    Callback callback() const;

    // These are for a table. The first two push what they give.
    Argument operator[](std::string_view key) const;
    Argument item(lua_Integer position) const;
    lua_Integer length() const;
    std::vector<std::string_view> names() const;
    void allow_only(std::span<const std::string_view> keys) const;

private:
    static int32_t to_fixed(double number);
    void expect(int lua_type, std::string_view wanted) const;
    void flatten(const std::string& prefix, int depth, game::Arguments& out) const;
    int64_t in_millionths(double number) const;

    Machine& machine_;
    int index_;
    std::string_view owner_;
    int position_;
    std::string_view key_;
};

const FieldInfo& public_field(const Schema& schema, std::string_view name);
void read_cell(const Argument& from, const FieldInfo& field, uint8_t* cell);
// Into a struct of that schema. The fields that it lacks stay as they are.
void read_fields(const Argument& table, const Schema& schema, uint8_t* object);

// Each of these pushes one value.
void push(Machine& machine, std::nullopt_t);
void push(Machine& machine, bool flag);
void push(Machine& machine, double number);
void push(Machine& machine, std::string_view text);
void push(Machine& machine, EntityId entity);  // nobody is nil
void push(Machine& machine, Angle angle);
void push(Machine& machine, const Vec& vec);
void push(Machine& machine, const Key& key);
void push(Machine& machine, const game::Player& player);
void push(Machine& machine, const game::Place& place);
void push(Machine& machine, const game::Act& act);
void push(Machine& machine, const game::World::Spot& spot);
void push_value(Machine& machine, const Value& value);
void push_cell(Machine& machine, const FieldInfo& field, const uint8_t* cell);
void push_fields(Machine& machine, const Schema& schema, const uint8_t* object);

inline void push(Machine& machine, const char* text) { push(machine, std::string_view(text)); }
template <std::integral Whole>
void push(Machine& machine, Whole whole) {
    lua_pushinteger(machine.state(), static_cast<lua_Integer>(whole));
}
template <int L, int T>
void push(Machine& machine, Quantity<L, T> quantity) {
    push(machine, static_cast<double>(quantity.raw) / fixed_one);
}
template <class Q>
void push(Machine& machine, Vector<Q> v) {
    push(machine, Vec{.x = static_cast<double>(v.x.raw) / fixed_one, .y = static_cast<double>(v.y.raw) / fixed_one});
}
template <class T>
void push(Machine& machine, const std::vector<T>& items) {
    machine.charge(8 + 2 * std::ssize(items));
    luaL_checkstack(machine.state(), LUA_MINSTACK, nullptr);
    lua_createtable(machine.state(), static_cast<int>(items.size()), 0);
    lua_Integer position = 0;
    for (const T& item : items) {
        push(machine, item);
        lua_rawseti(machine.state(), -2, ++position);
    }
}
template <class T>
void push(Machine& machine, const std::optional<T>& maybe) {
    if (maybe) return push(machine, *maybe);
    push(machine, std::nullopt);
}

// Pushes a table, and fills it.
class Record {
public:
    explicit Record(Machine& machine);

    template <class T>
    Record& set(std::string_view key, const T& value) {
        push(machine_, value);
        return set_to_top(key);
    }
    Record& set_to_top(std::string_view key);

private:
    Machine& machine_;
};

// What a native is given.
class Call {
public:
    Call(Machine& of, std::string_view name, ObjectKind receiver);

    // From 1, and not counting the object of a method.
    Argument operator[](int position) const {
        return {machine, skipped_ + position <= count_ ? skipped_ + position : absent_index(), name_, position};
    }
    int count() const { return count_ - skipped_; }
    template <class T>
    T& self() const {
        return *static_cast<T*>(lua_touserdata(state, 1));
    }
    game::World& world() const { return machine.world(); }

    template <class... Values>
    int give(const Values&... values) const {
        (push(machine, values), ...);
        return sizeof...(values);
    }

    Machine& machine;
    lua_State* const state;

private:
    // An upvalue that no native has, which stays absent whatever is pushed.
    static int absent_index() { return lua_upvalueindex(16); }

    std::string_view name_;
    int count_;
    int skipped_;
};

}  // namespace borough::lua
