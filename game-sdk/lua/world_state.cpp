// The world's methods for time, state, commands and acts.

#include "game-sdk/lua/libraries.hpp"
#include "game-sdk/lua/values.hpp"
#include "sim/world/suggestions.hpp"

namespace borough::lua {
namespace {

using game::Access;

constexpr int64_t steps_per_command = 2000;

// It stands for the cells themselves, so there is no copy to grow stale.
struct Row {
    ObjectKind kind = ObjectKind::row;
    uint32_t table;
    EntityId entity;  // nobody for a single table
};

// Followed by the entities.
struct Sweep {
    ObjectKind kind = ObjectKind::sweep;
    uint32_t table;
    uint32_t count;
    uint32_t next = 0;
};

struct Dice {
    ObjectKind kind = ObjectKind::random;
    Random random;
};

struct FoundTable {
    uint32_t index;
    const TableInfo& info;
    Table& table;
};

game::SimWorld& inner_world(const Machine& machine) { return Access::inner(machine.world()); }

FoundTable table_at(const Machine& machine, uint32_t index) {
    game::SimWorld& world = inner_world(machine);
    return {index, world.registry().tables()[index], world.tables()[index]};
}

FoundTable table_named(Machine& machine, std::string_view name, bool is_component) {
    const Registry& registry = inner_world(machine).registry();
    const auto known = machine.table_rows().find(name);
    if (known != machine.table_rows().end() &&
        (registry.tables()[known->second].storage != Storage::rows) == is_component)
        return table_at(machine, static_cast<uint32_t>(known->second));
    const size_t index = registry.index_of(find_table(registry, name, is_component));
    machine.table_rows().emplace(name, index);
    return table_at(machine, static_cast<uint32_t>(index));
}

FoundTable component_at(Call& call, int position) { return table_named(call.machine, call[position].text(), true); }

FoundTable own(const FoundTable& found) {
    if (!found.info.built_in) return found;
    throw BadInput(in_quotes(found.info.schema->name) +
                   " is built in, so change it with world:set() or another command");
}

uint32_t row_of(const Machine& machine, const FoundTable& found, EntityId entity) {
    if (found.info.is_single()) return 0;
    return inner_world(machine).alive(entity) ? found.table.row_of(entity.slot) : no_row;
}

int give_row(Machine& machine, const FoundTable& found, EntityId entity) {
    machine.charge(8);
    if (row_of(machine, found, entity) == no_row) {
        push(machine, std::nullopt);
    } else {
        push_object(machine, Row{.table = found.index, .entity = entity});
    }
    return 1;
}

std::pair<const FieldInfo&, uint8_t*> cell_of_row(Call& call, const FoundTable& found) {
    const FieldInfo& field = public_field(*found.info.schema, call[2].text());
    const uint32_t row = row_of(call.machine, found, call.self<Row>().entity);
    if (row == no_row) throw BadInput("the entity has gone, or has lost its " + in_quotes(found.info.schema->name));
    return {field, found.table.cell(field, row)};
}

int read_row_field(Call& call) {
    const auto [field, cell] = cell_of_row(call, table_at(call.machine, call.self<Row>().table));
    push_cell(call.machine, field, cell);
    return 1;
}

int write_row_field(Call& call) {
    const FoundTable found = own(table_at(call.machine, call.self<Row>().table));
    const auto [field, cell] = cell_of_row(call, found);
    read_cell(Argument(call.machine, 3, found.info.schema->name, 0, field.name), field, cell);
    return 0;
}

// From a table or a row. The fields that a table lacks have their defaults.
Bytes struct_from(Call& call, const Argument& given, const Schema& schema) {
    call.machine.charge(std::ssize(schema.defaults) / bytes_per_step);
    Bytes object = schema.defaults;
    const auto* row = static_cast<const Row*>(call.machine.object_at(given.index(), ObjectKind::row));
    if (row == nullptr) {
        if (given) read_fields(given, schema, object.data());
        return object;
    }
    const FoundTable found = table_at(call.machine, row->table);
    const uint32_t index = row_of(call.machine, found, row->entity);
    if (found.info.schema != &schema || index == no_row) given.refuse("a table, or a row of " + in_quotes(schema.name));
    found.table.read_row(index, object.data());
    return object;
}

int put_component(Call& call) {
    const EntityId entity = call[1].entity();
    const FoundTable found = own(component_at(call, 2));
    const Bytes object = struct_from(call, call[3], *found.info.schema);
    if (call.world().exists(entity)) found.table.write_row(found.table.attach(entity.slot), object.data());
    return give_row(call.machine, found, entity);
}

int remove_component(Call& call) {
    const EntityId entity = call[1].entity();
    const FoundTable found = own(component_at(call, 2));
    if (call.world().exists(entity)) found.table.detach(entity.slot);
    return 0;
}

int get_component(Call& call) {
    const EntityId entity = call[1].entity();
    return give_row(call.machine, component_at(call, 2), entity);
}

int has_component(Call& call) {
    const EntityId entity = call[1].entity();
    return call.give(row_of(call.machine, component_at(call, 2), entity) != no_row);
}

int edit_component(Call& call) {
    if (call[3].type() != LUA_TFUNCTION) call[3].refuse("a function");
    lua_pushvalue(call.state, call[3].index());
    get_component(call);
    if (lua_isnil(call.state, -1)) return call.give(false);
    lua_call(call.state, 1, 0);
    return call.give(true);
}

std::vector<EntityId> owners_of(Machine& machine, const FoundTable& found) {
    const Table& table = found.table;
    machine.charge(table.size());
    std::vector<EntityId> entities;
    entities.reserve(table.size());
    for (uint32_t row = 0; row < table.size(); ++row) {
        if (table.row_of(table.slot_of(row)) == row) entities.push_back(inner_world(machine).id_of(table.slot_of(row)));
    }
    return entities;
}

int next_of_sweep(Call& call) {
    auto& sweep = *static_cast<Sweep*>(lua_touserdata(call.state, lua_upvalueindex(3)));
    const FoundTable found = table_at(call.machine, sweep.table);
    while (sweep.next < sweep.count) {
        const auto* bytes = reinterpret_cast<const uint8_t*>(&sweep + 1) + sizeof(EntityId) * sweep.next++;
        const auto entity = game::hidden::struct_at<EntityId>(bytes);
        if (row_of(call.machine, found, entity) != no_row)
            return call.give(entity) + give_row(call.machine, found, entity);
    }
    return 0;
}

int begin_sweep(Call& call) {
    static constexpr Native next{"each", 4, next_of_sweep};
    const FoundTable found = component_at(call, 1);
    if (call[2]) call[2].refuse("left out: write a for loop over world:each()");
    const std::vector<EntityId> entities = owners_of(call.machine, found);
    const size_t bytes = entities.size() * sizeof(EntityId);
    void* object = call.machine.push_object(ObjectKind::sweep, sizeof(Sweep) + bytes);
    auto* sweep = new (object) Sweep{.table = found.index, .count = static_cast<uint32_t>(entities.size())};
    if (bytes > 0) std::memcpy(static_cast<void*>(sweep + 1), entities.data(), bytes);
    call.machine.push(next, ObjectKind::none, 1);
    return 1;
}

FoundTable single_at(Call& call) {
    const FoundTable found = table_named(call.machine, call[1].text(), false);
    if (!found.info.is_single()) throw BadInput(in_quotes(found.info.schema->name) + " is a list: use world:rows()");
    return found;
}

int put_single(Call& call) {
    const FoundTable found = own(single_at(call));
    found.table.write_row(0, struct_from(call, call[2], *found.info.schema).data());
    return 0;
}

int get_rows(Call& call) {
    const FoundTable found = table_named(call.machine, call[1].text(), false);
    Bytes object = found.info.schema->defaults;
    lua_newtable(call.state);
    for (uint32_t row = 0; row < found.table.size(); ++row) {
        found.table.read_row(row, object.data());
        push_fields(call.machine, *found.info.schema, object.data());
        lua_rawseti(call.state, -2, lua_Integer{row} + 1);
    }
    return 1;
}

int put_rows(Call& call) {
    const FoundTable found = own(table_named(call.machine, call[1].text(), false));
    const lua_Integer count = call[2].length();
    if (count < found.info.min_rows || count > found.info.max_rows)
        throw BadInput(in_quotes(found.info.schema->name) + " cannot have " + std::to_string(count) +
                       " rows, as its limit is " + std::to_string(found.info.max_rows));
    std::vector<Bytes> rows;
    for (lua_Integer i = 1; i <= count; ++i) {
        rows.push_back(struct_from(call, call[2].item(i), *found.info.schema));
        lua_settop(call.state, 3);
    }
    found.table.resize(static_cast<uint32_t>(count));
    for (uint32_t row = 0; row < count; ++row) found.table.write_row(row, rows[row].data());
    return 0;
}

int read_field(Call& call) {
    const EntityId entity = call[1].entity();
    const game::hidden::Cell cell = Access::cell(call.world(), entity, call[2].text());
    if (cell.bytes == nullptr) return call.give(std::nullopt);
    push_cell(call.machine, *cell.field, cell.bytes);
    return 1;
}

int emit_act(Call& call) {
    const Schema& schema = *inner_world(call.machine).registry().find_act(call[1].text()).or_throw();
    if (inner_world(call.machine).registry().is_built_in(schema))
        throw BadInput(in_quotes(schema.name) + " is not the game's own act");
    const Bytes details = struct_from(call, call[2], schema);
    const EntityId by = call[3].entity();
    Access::emit(call.world(), schema, details.data(), by, call[4] ? std::optional(call[4].vector()) : std::nullopt);
    return 0;
}

// A mistake in what was written is an error. What depends on the state of the world is a refusal.
int give_refusal(Call& call, const Error& error) {
    const bool is_mistake = error.cause && error.cause->what != "entity";
    if (is_mistake || Access::is_settled(call.world())) {
        call.machine.charge(20'000);
        throw BadInput(with_suggestion(inner_world(call.machine), error).message);
    }
    return call.give(false, error.message);
}

int give_status(Call& call, const Status& status) {
    return status ? call.give(true) : give_refusal(call, status.error());
}

int run_command(Call& call) {
    const std::string_view command = call[1].text();
    return give_status(call, call.world().run(command, call[2].arguments()));
}

int spawn_entity(Call& call) {
    const std::string_view prefab = call[1].text();
    const Result<EntityId> made = call.world().spawn(prefab, call[2].arguments());
    if (made) return call.give(*made);
    give_refusal(call, made.error());
    return call.give(std::nullopt, made.error().message);
}

int set_field(Call& call) {
    const EntityId entity = call[1].entity();
    const std::string_view field = call[2].text();
    return give_status(call, call.world().set(entity, field, call[3].value()));
}

int hurt_entity(Call& call) {
    const EntityId target = call[1].entity();
    const auto damage = call[2].quantity<Ratio>();
    const EntityId by = call[3].entity();
    return call.give(call.world().hurt(target, damage, by, call[4] ? call[4].text() : ""));
}

int drive_car(Call& call) {
    const EntityId car = call[1].entity();
    call[2].allow_only(names("throttle", "brake", "steering", "handbrake"));
    const auto share = [&](std::string_view key) { return call[2][key] ? call[2][key].quantity<Ratio>() : 0_x; };
    const game::World::Controls controls{share("throttle"), share("brake"), share("steering"),
                                         call[2]["handbrake"] && call[2]["handbrake"].flag()};
    return give_status(call, call.world().drive(car, controls));
}

int make_dice(Call& call) {
    const EntityId entity = call[1].entity();
    Purpose purpose("");
    purpose.key = name_key(call[2].text());
    push_object(call.machine, Dice{.random = call.world().random(entity, purpose)});
    return 1;
}

int draw_between(Call& call) {
    const auto first = call[1].quantity<Ratio>();
    return call.give(call.self<Dice>().random.between(first, call[2].quantity<Ratio>()));
}

int draw_place(Call& call) {
    const game::Place from = call[1].place();
    const auto nearest = call[2].quantity<Metres>();
    const auto furthest = call[3].quantity<Metres>();
    auto* dice = static_cast<Dice*>(call.machine.object_at(call[4].index(), ObjectKind::random));
    if (dice == nullptr && call[4]) call[4].refuse("what world:random() gives");
    Random own_random = call.machine.next_random();
    return call.give(call.world().random_place(from, nearest, furthest, dice != nullptr ? dice->random : own_random));
}

constexpr std::array state_methods{
    Native{"tick", 4, [](Call& c) { return c.give(c.world().tick()); }},
    Native{"tick_rate", 4, [](Call& c) { return c.give(c.world().tick_rate()); }},
    Native{"dt", 4, [](Call& c) { return c.give(1.0 / c.world().tick_rate()); }},
    Native{"after", 4, [](Call& c) { return c.give(c.world().after(c[1].quantity<Seconds>())); }},
    Native{"random", 10, make_dice},
    Native{"random_place", 20'000, draw_place},
    Native{"has", 8, has_component},
    Native{"get", 8, get_component},
    Native{"put", 30, put_component},
    Native{"remove", 20, remove_component},
    Native{"edit", 20, edit_component},
    Native{"all", 10, [](Call& c) { return c.give(owners_of(c.machine, component_at(c, 1))); }},
    Native{"each", 20, begin_sweep},
    Native{"single", 8, [](Call& c) { return give_row(c.machine, single_at(c), {}); }},
    Native{"put_single", 30, put_single},
    Native{"rows", 20, get_rows},
    Native{"put_rows", 30, put_rows},
    Native{"read", 200, read_field},
    Native{"run", steps_per_command, run_command},
    Native{"spawn", steps_per_command, spawn_entity},
    Native{"despawn", steps_per_command, [](Call& c) { return give_status(c, c.world().despawn(c[1].entity())); }},
    Native{"set", steps_per_command, set_field},
    Native{"hurt", steps_per_command, hurt_entity},
    Native{"drive", steps_per_command, drive_car},
    Native{"emit", 400, emit_act},
    Native{"acts", 20, [](Call& c) { return c.give(c.world().acts()); }},
};

constexpr std::array dice_methods{
    Native{
        "below", 4,
        [](Call& c) { return c.give(c.self<Dice>().random.below(static_cast<size_t>(c[1].integer(0, INT32_MAX)))); }},
    Native{"chance", 4, [](Call& c) { return c.give(c.self<Dice>().random.chance(c[1].quantity<Ratio>())); }},
    Native{"between", 4, draw_between},
    Native{"angle", 4, [](Call& c) { return c.give(c.self<Dice>().random.angle()); }},
};

constexpr std::array row_methods{Native{"__index", 4, read_row_field}, Native{"__newindex", 4, write_row_field}};

constexpr const char* world_key = "world";

}  // namespace

// The city's own lists are its private state, and only its tuning can be read.
const TableInfo& find_table(const Registry& registry, std::string_view name, bool is_component) {
    const auto is_offered = [&](const TableInfo& table) {
        if (table.dormant || (table.storage != Storage::rows) != is_component) return false;
        const bool is_tuning = table.schema->name.starts_with("tuning.") || table.schema->name == "population";
        return is_component || !table.built_in || is_tuning;
    };
    if (const TableInfo* found = registry.find_table(name); found != nullptr && is_offered(*found)) return *found;
    if (const TableInfo* other = registry.find_table(name); other != nullptr && !other->built_in) {
        throw BadInput(in_quotes(name) + (is_component ? " is no component: use world:single() or world:rows()"
                                                       : " is a component: use world:get() or world:each()"));
    }
    std::vector<std::string_view> known;
    for (const TableInfo& table : registry.tables()) {
        if (is_offered(table)) known.push_back(table.schema->name);
    }
    throw BadInput(unknown_name(is_component ? "component" : "table", name, known));
}

void push_world(Machine& machine) { lua_getfield(machine.state(), LUA_REGISTRYINDEX, world_key); }

void push_row(Machine& machine, std::string_view component, EntityId entity) {
    give_row(machine, table_named(machine, component, true), entity);
}

void open_world(Machine& machine) {
    static const std::vector<Native> methods = [] {
        std::vector<Native> all(state_methods.begin(), state_methods.end());
        std::ranges::copy(world_queries(), std::back_inserter(all));
        return all;
    }();
    machine.define(ObjectKind::world, methods);
    machine.define(ObjectKind::row, row_methods);
    machine.define(ObjectKind::random, dice_methods);
    machine.define(ObjectKind::sweep, {});
    machine.push_object(ObjectKind::world, sizeof(ObjectKind));
    lua_setfield(machine.state(), LUA_REGISTRYINDEX, world_key);
}

}  // namespace borough::lua
