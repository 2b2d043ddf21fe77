// World: time, state, commands and acts.

#include "game-sdk/src/access.hpp"
#include "sim/map/elevation.hpp"
#include "sim/mechanics/body.hpp"
#include "sim/mechanics/gates.hpp"
#include "sim/mechanics/health.hpp"
#include "sim/world/blueprint.hpp"
#include "sim/world/entity_commands.hpp"
#include "sim/world/prefabs.hpp"
#include "sim/world/step.hpp"

namespace borough::game {
namespace {

const Error unsettling{"a damage, attack or ability hook cannot give commands, spawn or hurt: do that in on_act()"};

Table& own_table(const World& world, const Schema& type, bool is_component) {
    Table* table = Access::inner(world).find_table(type);
    if (table != nullptr && (table->storage() != Storage::rows) == is_component) return *table;
    throw BadInput(in_quotes(type.name) + " is used as a " + (is_component ? "component" : "table") +
                   ", and the game has not registered it as one");
}

const Table& component_named(const SimWorld& world, std::string_view name) {
    const Registry& registry = world.registry();
    if (const TableInfo* found = registry.find_component(name)) return world.tables()[registry.index_of(*found)];
    std::vector<std::string_view> known;
    for (const TableInfo& table : registry.tables()) {
        if (table.storage != Storage::rows && !table.dormant) known.push_back(table.schema->name);
    }
    throw BadInput(unknown_name("component", name, known));
}

std::vector<EntityId> owners_of(const SimWorld& world, const Table& table) {
    std::vector<EntityId> entities;
    entities.reserve(table.size());
    for (uint32_t row = 0; row < table.size(); ++row) {
        if (table.row_of(table.slot_of(row)) == row) entities.push_back(world.id_of(table.slot_of(row)));
    }
    return entities;
}

class Observing {
public:
    Observing(Table& table, FunctionRef<void()> before_reshaping) : table_(table), observer_{before_reshaping} {
        table.add_observer(observer_);
    }
    ~Observing() { table_.remove_observer(); }
    Observing(const Observing&) = delete;
    Observing& operator=(const Observing&) = delete;

private:
    Table& table_;
    TableObserver observer_;
};

// A value out of range would make a checkpoint that cannot be loaded.
void copy_clamped(const FieldInfo& field, const uint8_t* from, uint8_t* to) {
    for (size_t i = 0; i < field.count; ++i)
        write_scalar(field.scalar, to, i, std::clamp(read_scalar(field.scalar, from, i), field.lowest, field.highest));
}

void write_clamped(Table& table, uint32_t row, const uint8_t* value, const uint8_t* before) {
    for (const FieldInfo& field : table.schema().fields) {
        if (before != nullptr && std::memcmp(value + field.offset, before + field.offset, field.size()) == 0) continue;
        copy_clamped(field, value + field.offset, table.cell(field, row));
    }
}

}  // namespace

Tick World::tick() const { return Access::inner(*this).tick(); }
uint32_t World::tick_rate() const { return Access::inner(*this).tick_rate(); }
Seconds World::dt() const { return Access::inner(*this).dt(); }
Tick World::after(Seconds duration) const { return Access::inner(*this).after(duration); }
Random World::random(EntityId entity, Purpose purpose) const { return Access::inner(*this).random(entity, purpose); }

bool World::load(const Schema& type, EntityId entity, void* out) const {
    const Table& table = own_table(*this, type, true);
    const uint32_t row = exists(entity) ? table.row_of(entity.slot) : no_row;
    if (row != no_row && out != nullptr) table.read_row(row, out);
    return row != no_row;
}

void World::store(const Schema& type, EntityId entity, const void* value, const void* before) {
    Table& table = own_table(*this, type, true);
    // An edit does not bring back what was removed in its course.
    if (!exists(entity) || (before != nullptr && table.row_of(entity.slot) == no_row)) return;
    write_clamped(table, table.attach(entity.slot), static_cast<const uint8_t*>(value),
                  static_cast<const uint8_t*>(before));
}

void World::detach(const Schema& type, EntityId entity) {
    Table& table = own_table(*this, type, true);
    if (exists(entity)) table.detach(entity.slot);
}

std::vector<EntityId> World::owners(const Schema& type) const {
    return owners_of(Access::inner(*this), own_table(*this, type, true));
}

void World::sweep(const Schema& type, FunctionRef<void(const hidden::SweptRows&)> visit_all) {
    SimWorld& world = Access::inner(*this);
    Table& table = own_table(*this, type, true);
    const Columns<SlotState> slots = world.table<SlotState>();
    const auto capacity = static_cast<size_t>(table.column(1) - table.column(0));
    hidden::SweptRows rows{table.column(0), capacity, table.owners().data(), slots[&SlotState::generation],
                           table.size()};
    const auto take_stock = [&] {
        if (std::exchange(rows.layout, hidden::Layout::reshaped) == hidden::Layout::intact)
            rows.entities = owners_of(world, table);
    };
    const Observing of_rows(table, take_stock);
    const Observing of_slots(slots.untyped(), take_stock);
    visit_all(rows);
}

void World::in_parallel(size_t count, FunctionRef<void(size_t)> job) const {
    constexpr uint32_t rows_per_job = 128;
    const SimWorld& world = Access::inner(*this);
    // The caches that a const World can reach are made here, as only serial code may make one.
    make_neighbours_if_stale(world);
    const Barriers made(world);
    const auto work = [&](Chunk chunk) {
        for (uint32_t i = chunk.begin; i < chunk.end; ++i) job(i);
    };
    for_chunks(world.executor(), static_cast<uint32_t>(count), work, rows_per_job);
}

size_t World::load_rows(const Schema& type, void* out) const {
    const Table& table = own_table(*this, type, false);
    for (uint32_t row = 0; out != nullptr && row < table.size(); ++row)
        table.read_row(row, static_cast<uint8_t*>(out) + row * type.defaults.size());
    return table.size();
}

Status World::store_rows(const Schema& type, const void* values, size_t count) {
    Table& table = own_table(*this, type, false);
    const TableInfo& info = *Access::inner(*this).registry().find_table(type.name);
    if (count < info.min_rows || count > info.max_rows)
        return Error{in_quotes(type.name) + " cannot have " + std::to_string(count) + " rows"};
    table.resize(static_cast<uint32_t>(count));
    for (uint32_t row = 0; row < count; ++row)
        write_clamped(table, row, static_cast<const uint8_t*>(values) + row * type.defaults.size(), nullptr);
    return {};
}

bool World::exists(EntityId entity) const { return Access::inner(*this).alive(entity); }

EntityId World::find(std::string_view name) const {
    const Result<EntityId> found = Access::inner(*this).find(name);
    return found ? *found : EntityId{};
}

std::string World::prefab(EntityId entity) const {
    return exists(entity) ? std::string(prefab_of(Access::inner(*this), entity.slot).name.view()) : "";
}

std::string World::kind(EntityId entity) const {
    return exists(entity) ? std::string(prefab_of(Access::inner(*this), entity.slot).kind.view()) : "";
}

bool World::has(EntityId entity, std::string_view component) const {
    return component_named(Access::inner(*this), component).row_of(entity.slot) != no_row && exists(entity);
}

std::vector<EntityId> World::all(std::string_view component) const {
    return owners_of(Access::inner(*this), component_named(Access::inner(*this), component));
}

hidden::Cell World::cell(EntityId entity, std::string_view field) const {
    const SimWorld& world = Access::inner(*this);
    const FieldPath path = find_public(world.registry(), field).or_throw();
    const Table& table = world.tables()[world.registry().index_of(*path.component)];
    const uint32_t row = exists(entity) ? table.row_of(entity.slot) : no_row;
    return {path.field, row != no_row ? table.cell(*path.field, row) : nullptr};
}

Pose World::pose(EntityId entity) const {
    const SimWorld& world = Access::inner(*this);
    if (!world.has<Body>(entity)) return {};
    const Body body = world.get<Body>(entity);
    return {body.position,
            body.level,
            body.facing,
            body.velocity,
            body.height,
            body.indoors,
            elevation_at(world.map(), body.position, body.level)};
}

Condition World::condition(EntityId entity) const {
    const SimWorld& world = Access::inner(*this);
    if (!is_living(world, entity)) return Condition::dead;
    return condition_of(world.table<Health>(), entity.slot) == borough::Condition::awake ? Condition::awake
                                                                                         : Condition::asleep;
}

Status World::run(std::string_view command, const Arguments& arguments) {
    if (is_settled_) return unsettling;
    SimWorld& world = Access::inner(*this);
    const Command given{std::string(command), sim_arguments(arguments)};
    const std::vector<Problem> problems = run_command_now(world, given);
    return problems.empty() ? Status{} : Error{problems.front().message, problems.front().cause};
}

Result<EntityId> World::spawn(std::string_view prefab, const Arguments& arguments) {
    if (is_settled_) return unsettling;
    Command given{"spawn", sim_arguments(arguments)};
    given.arguments.push_back({"prefab", prefab});
    CommandCall call{Access::inner(*this), given};
    const EntityId entity = spawn_entity(call);
    if (!entity) return Error{call.problems.front().message, call.problems.front().cause};
    return entity;
}

bool World::hurt(EntityId target, Ratio damage, EntityId by, std::string_view weapon) {
    if (is_settled_) throw BadInput(unsettling.message);
    SimWorld& world = Access::inner(*this);
    if (!world.has<Health>(target) || !is_living(world, target)) return false;
    const Point from = pose(exists(by) ? by : target).at;
    return borough::hurt(world, by, {target, WeaponName::of(weapon), std::clamp(damage, 0_x, 16000_x), from});
}

void World::emit_act(const Schema& type, const void* act, EntityId by, std::optional<Point> at) {
    SimWorld& world = Access::inner(*this);
    const std::vector<const Schema*>& known = world.registry().acts();
    if (std::find(known.begin(), known.end(), &type) == known.end())
        throw BadInput(in_quotes(type.name) + " is emitted, and the game has not registered it as an act");
    borough::Act made{&type, by, world_box.nearest(at.value_or(pose(by).at))};
    for (const FieldInfo& field : type.fields)
        copy_clamped(field, static_cast<const uint8_t*>(act) + field.offset, made.details.data() + field.offset);
    world.emit(made);
}

std::vector<Act> World::acts() const {
    std::vector<Act> acts;
    for (const borough::Act& act : Access::inner(*this).acts()) acts.push_back(Access::act(act));
    return acts;
}

}  // namespace borough::game
