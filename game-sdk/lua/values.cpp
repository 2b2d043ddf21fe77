// From Borough to Lua, and what tables hold.

#include "game-sdk/lua/values.hpp"

#include <charconv>
#include <cmath>

#include "sim/state/value_text.hpp"

namespace borough::lua {
namespace {

constexpr int64_t steps_per_key = 24;
constexpr int64_t steps_per_field = 6;

std::string shown_float(double number) {
    // Its sign differs between processors.
    if (std::isnan(number)) return "nan";
    std::array<char, 32> digits;
    const char* end = std::to_chars(digits.begin(), digits.end(), number, std::chars_format::general, 14).ptr;
    const std::string text(digits.cbegin(), end);
    return text.find_first_not_of("-0123456789") == std::string::npos ? text + ".0" : text;
}

void push_scalar(Machine& machine, const FieldInfo& field, int64_t raw) {
    if (field.unit == Unit::flag) return push(machine, raw != 0);
    if (field.unit == Unit::angle) return push(machine, Angle::from_steps(raw));
    if (field.unit >= Unit::ratio) return push(machine, Ratio{static_cast<int32_t>(raw)});
    const bool is_named = field.unit == Unit::choice && static_cast<size_t>(raw) < field.choices.size();
    if (is_named) return push(machine, field.choices[static_cast<size_t>(raw)]);
    push(machine, raw);
}

void add_fields(Record& record, Machine& machine, const Schema& schema, const uint8_t* object) {
    for (const FieldInfo& field : schema.fields) {
        if (!field.is_public()) continue;
        push_cell(machine, field, object + field.offset);
        record.set_to_top(field.name);
    }
}

}  // namespace

Key key_at(const Machine& machine, int index) {
    lua_State* const state = machine.state();
    Key key{lua_type(state, index)};
    key.is_integer = lua_isinteger(state, index) != 0;
    if (key.type == LUA_TBOOLEAN) key.number = lua_toboolean(state, index);
    if (key.type == LUA_TLIGHTUSERDATA) key.number = std::bit_cast<uint64_t>(lua_touserdata(state, index));
    if (key.type == LUA_TNUMBER) key.number = lua_tonumber(state, index);
    if (key.is_integer) key.number = static_cast<long double>(lua_tointeger(state, index));
    if (key.type == LUA_TSTRING) key.text = {lua_tostring(state, index), lua_rawlen(state, index)};
    return key;
}

std::vector<Key> keys_of(Machine& machine, int table) {
    lua_State* const state = machine.state();
    luaL_checkstack(state, 2, nullptr);
    std::vector<Key> keys;
    size_t bytes = 0;
    for (lua_pushnil(state); lua_next(state, table) != 0; lua_pop(state, 1))
        bytes += keys.emplace_back(key_at(machine, -2)).text.size();
    machine.charge(steps_per_key * std::ssize(keys) + static_cast<int64_t>(bytes) / bytes_per_step);
    if (std::ranges::any_of(keys, [](const Key& key) { return key.type > LUA_TSTRING; }))
        throw BadInput("keys that are tables, functions or vecs have no order: use numbers, texts or entities");
    std::sort(keys.begin(), keys.end());
    return keys;
}

lua_Integer length_of(Machine& machine, int table) {
    constexpr lua_Integer longest = lua_Integer{1} << 31;
    const auto holds = [&](lua_Integer position) {
        machine.charge(2);
        const bool is_there = lua_rawgeti(machine.state(), table, position) != LUA_TNIL;
        lua_pop(machine.state(), 1);
        return is_there;
    };
    lua_Integer held = 0;
    lua_Integer empty = 1;
    while (empty < longest && holds(empty)) held = std::exchange(empty, empty * 2);
    while (empty - held > 1) {
        const lua_Integer middle = (held + empty) / 2;
        (holds(middle) ? held : empty) = middle;
    }
    return held;
}

std::string shown(const Machine& machine, int index) {
    lua_State* const state = machine.state();
    if (const auto* vec = static_cast<const Vec*>(machine.object_at(index, ObjectKind::vec)))
        return "vec(" + shown_float(vec->x) + ", " + shown_float(vec->y) + ")";
    const Key key = key_at(machine, index);
    switch (key.type) {
        case LUA_TNONE: return "nil";
        case LUA_TSTRING: return std::string(key.text);
        case LUA_TBOOLEAN: return key.number != 0 ? "true" : "false";
        case LUA_TLIGHTUSERDATA: return entity_text(std::bit_cast<EntityId>(lua_touserdata(state, index)));
        case LUA_TNUMBER:
            return key.is_integer ? std::to_string(lua_tointeger(state, index))
                                  : shown_float(lua_tonumber(state, index));
        default: return lua_typename(state, key.type);
    }
}

std::string described(const Machine& machine, int index) {
    std::string text = shown(machine, index);
    switch (lua_type(machine.state(), index)) {
        case LUA_TSTRING: return in_quotes(Name::of(text).view());
        case LUA_TLIGHTUSERDATA: return "the entity " + text;
        case LUA_TTABLE:
        case LUA_TFUNCTION: return "a " + text;
        default: return text;
    }
}

void charge_for_text(Machine& machine, size_t bytes) {
    if (bytes > max_text_bytes) throw BadInput("a text may have " + std::to_string(max_text_bytes) + " bytes at most");
    machine.charge(4 + static_cast<int64_t>(bytes) / bytes_per_step);
}

void push(Machine& machine, std::nullopt_t) { lua_pushnil(machine.state()); }
void push(Machine& machine, bool flag) { lua_pushboolean(machine.state(), flag ? 1 : 0); }
void push(Machine& machine, double number) { lua_pushnumber(machine.state(), number); }
void push(Machine& machine, Angle angle) { push(machine, angle.raw * 360.0 / steps_per_turn); }

void push(Machine& machine, std::string_view text) {
    charge_for_text(machine, text.size());
    lua_pushlstring(machine.state(), text.data(), text.size());
}

// As a value that is no address, so entities are equal by their ids and can be keys.
void push(Machine& machine, EntityId entity) {
    if (!entity) return push(machine, std::nullopt);
    lua_pushlightuserdata(machine.state(), std::bit_cast<void*>(entity));
}

void push(Machine& machine, const Vec& vec) {
    machine.charge(steps_per_field);
    push_object(machine, vec);
}

void push(Machine& machine, const Key& key) {
    if (key.type == LUA_TSTRING) return push(machine, key.text);
    if (key.type == LUA_TBOOLEAN) return push(machine, key.number != 0);
    if (key.type == LUA_TLIGHTUSERDATA)
        return push(machine, std::bit_cast<EntityId>(static_cast<uint64_t>(key.number)));
    if (key.is_integer) return push(machine, static_cast<int64_t>(key.number));
    push(machine, static_cast<double>(key.number));
}

void push(Machine& machine, const game::Player& player) {
    Record(machine)
        .set("id", player.id)
        .set("entity", player.entity)
        .set("name", player.name)
        .set("account", player.account);
}

void push(Machine& machine, const game::Place& place) {
    Record(machine).set("at", place.at).set("level", place.level).set("elevation", place.elevation);
}

void push(Machine& machine, const game::World::Spot& spot) {
    Record record(machine);
    record.set("at", spot.place.at).set("level", spot.place.level).set("elevation", spot.place.elevation);
    record.set("facing", spot.facing);
}

void push(Machine& machine, const game::Act& act) {
    Record record(machine);
    // The wording of an error may differ between versions of Lua, so no rule may depend on it.
    const bool is_error = !act.name().starts_with(built_in_prefix) ? act.name() == ScriptError::label
                                                                   : without_prefix(act.name()) == ScriptError::label;
    if (!is_error) add_fields(record, machine, game::Access::type_of(act), game::Access::details_of(act));
    record.set("act", act.name()).set("by", act.by()).set("at", act.at());
}

void push_value(Machine& machine, const Value& value) {
    using Kind = Value::Kind;
    std::vector<double> numbers;
    numbers.reserve(value.numbers.size());
    for (const int64_t number : value.numbers) numbers.push_back(static_cast<double>(number) / millionths);
    if (value.kind == Kind::text && value.texts.size() == 1) return push(machine, value.texts[0]);
    if (value.kind == Kind::texts) return push(machine, value.texts);
    if (value.kind == Kind::numbers || numbers.size() != 1) return push(machine, numbers);
    if (value.kind == Kind::flag) return push(machine, value.numbers[0] != 0);
    if (value.numbers[0] % millionths == 0) return push(machine, value.numbers[0] / millionths);
    push(machine, numbers[0]);
}

void push_cell(Machine& machine, const FieldInfo& field, const uint8_t* cell) {
    if (field.unit == Unit::text) return push(machine, game::hidden::text_in({&field, cell}));
    if (field.count == 1) return push_scalar(machine, field, read_scalar(field.scalar, cell));
    if (field.count == 2 && field.unit == Unit::entity) return push(machine, game::hidden::struct_at<EntityId>(cell));
    if (field.count == 2 && field.unit >= Unit::ratio) return push(machine, game::hidden::struct_at<Point>(cell));
    machine.charge(2 * int64_t{field.count});
    lua_createtable(machine.state(), field.count, 0);
    for (uint16_t i = 0; i < field.count; ++i) {
        push_scalar(machine, field, read_scalar(field.scalar, cell, i));
        lua_rawseti(machine.state(), -2, i + 1);
    }
}

void push_fields(Machine& machine, const Schema& schema, const uint8_t* object) {
    Record record(machine);
    add_fields(record, machine, schema, object);
}

Record::Record(Machine& machine) : machine_(machine) {
    machine.charge(steps_per_field);
    luaL_checkstack(machine.state(), LUA_MINSTACK, nullptr);
    lua_createtable(machine.state(), 0, 4);
}

Record& Record::set_to_top(std::string_view key) {
    machine_.charge(steps_per_field);
    lua_pushlstring(machine_.state(), key.data(), key.size());
    lua_insert(machine_.state(), -2);
    lua_rawset(machine_.state(), -3);
    return *this;
}

}  // namespace borough::lua
