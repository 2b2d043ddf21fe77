// From Lua to Borough.

#include <cmath>

#include "game-sdk/lua/values.hpp"
#include "sim/mechanics/body.hpp"

namespace borough::lua {
namespace {

constexpr double largest_value = 1e12;
constexpr int deepest_keys = 8;

int64_t scalar_of(const Argument& from, const FieldInfo& field) {
    if (field.unit == Unit::flag) return from.flag() ? 1 : 0;
    if (field.unit == Unit::choice) return static_cast<int64_t>(from.choice(field.choices));
    if (field.unit == Unit::angle) return from.angle().raw;
    return std::clamp(field.unit >= Unit::ratio ? from.fixed() : from.integer(), field.lowest, field.highest);
}

}  // namespace

Call::Call(Machine& of, std::string_view name, ObjectKind receiver)
    : machine(of),
      state(of.state()),
      name_(name),
      count_(lua_gettop(state)),
      skipped_(receiver != ObjectKind::none ? 1 : 0) {
    // One more is for what the rewriter adds.
    if (count_ > max_values + 1) throw BadInput("a function may be given 250 values at most");
    if (skipped_ == 1 && machine.object_at(1, receiver) == nullptr)
        throw BadInput(in_quotes(name) + " is a method, so call it with a colon before its name");
}

void Argument::refuse(std::string_view wanted) const {
    const std::string subject = key_.empty() ? "argument " + std::to_string(position_) : in_quotes(key_);
    throw BadInput(subject + " of " + in_quotes(owner_) + " must be " + std::string(wanted) + ", not " +
                   described(machine_, index_));
}

void Argument::expect(int lua_type, std::string_view wanted) const {
    if (type() != lua_type) refuse(wanted);
}

bool Argument::flag() const {
    expect(LUA_TBOOLEAN, "true or false");
    return lua_toboolean(machine_.state(), index_) != 0;
}

double Argument::number() const {
    expect(LUA_TNUMBER, "a number");
    const double given = lua_tonumber(machine_.state(), index_);
    if (std::isnan(given)) refuse("a number");
    return given;
}

int64_t Argument::integer(int64_t lowest, int64_t highest) const {
    int is_whole = 0;
    const int64_t whole = type() == LUA_TNUMBER ? lua_tointegerx(machine_.state(), index_, &is_whole) : 0;
    if (is_whole == 0) refuse("a whole number");
    if (whole < lowest || whole > highest) refuse("from " + std::to_string(lowest) + " to " + std::to_string(highest));
    return whole;
}

std::string_view Argument::text() const {
    expect(LUA_TSTRING, "text");
    size_t size = 0;
    const char* start = lua_tolstring(machine_.state(), index_, &size);
    charge_for_text(machine_, size);
    return {start, size};
}

size_t Argument::choice(std::span<const std::string_view> words) const {
    const std::string_view word = text();
    machine_.charge(std::ssize(words));
    const auto found = std::ranges::find(words, word);
    if (found != words.end()) return static_cast<size_t>(found - words.begin());
    std::string all;
    for (const std::string_view known : words) all.append(all.empty() ? "" : ", ").append(known);
    throw BadInput(unknown_name("word", word, words) + " (of " + all + ")");
}

EntityId Argument::entity() const {
    if (!*this) return {};
    expect(LUA_TLIGHTUSERDATA, "an entity");
    return std::bit_cast<EntityId>(lua_touserdata(machine_.state(), index_));
}

int32_t Argument::to_fixed(double number) {
    return static_cast<int32_t>(std::round(std::clamp(number, -16000.0, 16000.0) * fixed_one));
}

int32_t Argument::fixed() const { return to_fixed(number()); }

Angle Argument::angle() const {
    if (std::isinf(number())) refuse("an angle in degrees");
    return Angle::from_steps(static_cast<int64_t>(std::round(std::fmod(number(), 360) / 360 * steps_per_turn)));
}

Vec Argument::vec() const {
    if (const auto* given = static_cast<const Vec*>(machine_.object_at(index_, ObjectKind::vec))) {
        if (std::isnan(given->x) || std::isnan(given->y)) refuse("a vec of two numbers");
        return *given;
    }
    if (type() != LUA_TTABLE || length() != 2) refuse("a vec");
    const Vec listed{.x = item(1).number(), .y = item(2).number()};
    lua_pop(machine_.state(), 2);
    return listed;
}

game::Place Argument::place() const {
    if (type() == LUA_TLIGHTUSERDATA) {
        if (!game::Access::inner(machine_.world()).has<Body>(entity())) refuse("an entity that has a body");
        return machine_.world().pose(entity());
    }
    const Argument& table = *this;
    if (type() != LUA_TTABLE || !table["at"]) return {vector()};
    game::Place place{table["at"].vector()};
    if (const Argument level = table["level"]) place.level = static_cast<Level>(level.integer(INT8_MIN, INT8_MAX));
    if (const Argument elevation = table["elevation"]) place.elevation = elevation.quantity<Metres>();
    return place;
}

game::Position3 Argument::position() const {
    const game::Place given = place();
    return {given.at, given.elevation.value_or(0_m)};
}

game::Player Argument::player() const {
    if (type() == LUA_TLIGHTUSERDATA) return machine_.world().player_of(entity()).value_or(game::Player{});
    expect(LUA_TTABLE, "a player");
    return {static_cast<uint32_t>((*this)["id"].integer(0, UINT32_MAX))};
}

int64_t Argument::in_millionths(double number) const {
    if (std::abs(number) > largest_value) refuse("a number of 1e12 at most");
    const double whole = std::trunc(number);
    return static_cast<int64_t>(whole) * millionths + static_cast<int64_t>(std::round((number - whole) * millionths));
}

Value Argument::value() const {
    using Kind = Value::Kind;
    if (type() == LUA_TBOOLEAN) return flag();
    if (type() == LUA_TSTRING) return text();
    if (type() == LUA_TLIGHTUSERDATA) return entity();
    if (type() == LUA_TNUMBER) return {Kind::number, {in_millionths(number())}};
    if (machine_.object_at(index_, ObjectKind::vec) != nullptr)
        return {Kind::numbers, {in_millionths(vec().x), in_millionths(vec().y)}};
    expect(LUA_TTABLE, "a flag, a number, text, an entity, a vec or a list");
    const lua_Integer count = length();
    if (std::ssize(keys_of(machine_, index_)) != count) refuse("a list with no gaps or names");
    Value list;
    for (lua_Integer i = 1; i <= count; ++i) {
        const Argument one = item(i);
        if (i == 1) list.kind = one.type() == LUA_TNUMBER ? Kind::numbers : Kind::texts;
        if (list.kind == Kind::numbers) list.numbers.push_back(in_millionths(one.number()));
        if (list.kind == Kind::texts) list.texts.emplace_back(one.text());
        lua_pop(machine_.state(), 1);
    }
    return list;
}

void Argument::flatten(const std::string& prefix, int depth, game::Arguments& out) const {
    if (depth > deepest_keys) refuse("tables that are nested 8 deep at most");
    for (const std::string_view name : names()) {
        const int top = lua_gettop(machine_.state());
        const Argument inner = (*this)[name];
        const std::string key = prefix + std::string(name);
        charge_for_text(machine_, key.size());
        const bool has_names = inner.type() == LUA_TTABLE && inner.length() == 0 && !inner.names().empty();
        if (has_names && inner["account"] && inner["entity"] && inner["id"])
            inner.refuse("an entity, such as player.entity");
        if (has_names && inner["at"] && inner["level"] && (name == "at" || name == "to"))
            inner.refuse("a vec, such as pose.at");
        if (has_names) inner.flatten(key + ".", depth + 1, out);
        if (!has_names) out.push_back({key, inner.value()});
        lua_settop(machine_.state(), top);
    }
}

game::Arguments Argument::arguments() const {
    game::Arguments flat;
    if (*this) flatten("", 1, flat);
    return flat;
}

Callback Argument::callback() const {
    expect(LUA_TFUNCTION, "a function");
    return machine_.keep_function(index_);
}

Argument Argument::operator[](std::string_view key) const {
    expect(LUA_TTABLE, "a table");
    luaL_checkstack(machine_.state(), LUA_MINSTACK, nullptr);
    lua_pushlstring(machine_.state(), key.data(), key.size());
    lua_rawget(machine_.state(), index_);
    return {machine_, lua_gettop(machine_.state()), owner_, position_, key};
}

Argument Argument::item(lua_Integer position) const {
    luaL_checkstack(machine_.state(), LUA_MINSTACK, nullptr);
    lua_rawgeti(machine_.state(), index_, position);
    return {machine_, lua_gettop(machine_.state()), owner_, position_, key_};
}

lua_Integer Argument::length() const {
    expect(LUA_TTABLE, "a list");
    return length_of(machine_, index_);
}

std::vector<std::string_view> Argument::names() const {
    expect(LUA_TTABLE, "a table");
    std::vector<std::string_view> found;
    for (const Key& key : keys_of(machine_, index_)) {
        if (key.type != LUA_TSTRING) refuse("a table with a name for each value");
        found.push_back(key.text);
    }
    return found;
}

void Argument::allow_only(std::span<const std::string_view> keys) const {
    for (const std::string_view name : names()) {
        if (std::ranges::count(keys, name) == 0) throw BadInput(unknown_name("key", name, keys));
    }
}

void read_cell(const Argument& from, const FieldInfo& field, uint8_t* cell) {
    if (field.unit == Unit::text) {
        const Status set = assign(field, from.text(), cell);
        if (!set) throw BadInput(in_quotes(field.name) + " " + set.error().message);
    } else if (field.count == 1) {
        write_scalar(field.scalar, cell, 0, scalar_of(from, field));
    } else if (field.count == 2 && field.unit == Unit::entity) {
        const EntityId entity = from.entity();
        std::memcpy(cell, &entity, sizeof entity);
    } else if (field.count == 2 && field.unit >= Unit::ratio) {
        const Point point = from.vector();
        write_scalar(field.scalar, cell, 0, std::clamp<int64_t>(point.x.raw, field.lowest, field.highest));
        write_scalar(field.scalar, cell, 1, std::clamp<int64_t>(point.y.raw, field.lowest, field.highest));
    } else {
        if (from.length() != field.count) from.refuse("a list of " + std::to_string(field.count));
        for (uint16_t i = 0; i < field.count; ++i)
            write_scalar(field.scalar, cell, i, scalar_of(from.item(i + 1), field));
    }
}

void read_fields(const Argument& table, const Schema& schema, uint8_t* object) {
    for (const std::string_view name : table.names()) {
        const FieldInfo& field = public_field(schema, name);
        read_cell(table[name], field, object + field.offset);
    }
}

const FieldInfo& public_field(const Schema& schema, std::string_view name) {
    for (const FieldInfo& field : schema.fields) {
        if (field.name == name && field.is_public()) return field;
    }
    std::vector<std::string_view> known;
    for (const FieldInfo& field : schema.fields) {
        if (field.is_public()) known.push_back(field.name);
    }
    throw BadInput(unknown_name(std::string(schema.name) + " field", name, known));
}

}  // namespace borough::lua
