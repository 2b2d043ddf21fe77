#include "sim/world/entity_commands.hpp"

#include "sim/state/value_text.hpp"
#include "sim/world/blueprint.hpp"
#include "sim/world/prefabs.hpp"
#include "sim/world/spawn_order.hpp"
#include "sim/world/tuning.hpp"

namespace borough {
namespace {

struct SpawnHeading {
    Name prefab;
    Name name;

    static constexpr std::string_view label = "spawn";
    static constexpr auto fields() {
        return field_list(field("prefab", &SpawnHeading::prefab).required(), field("name", &SpawnHeading::name));
    }
};

struct Despawn {
    EntityId entity;

    static constexpr std::string_view label = "despawn";
    static constexpr auto fields() { return field_list(field("entity", &Despawn::entity).required()); }
};

struct SetHeading {
    EntityId entity;
    Text<80> path;

    static constexpr std::string_view label = "set";
    static constexpr auto fields() {
        return field_list(field("entity", &SetHeading::entity).required(),
                          field("field", &SetHeading::path).required());
    }
};

struct Detach {
    EntityId entity;
    Name component;

    static constexpr std::string_view label = "detach";
    static constexpr auto fields() {
        return field_list(field("entity", &Detach::entity).required(),
                          field("component", &Detach::component).required());
    }
};

Status despawn_entity(World& world, const Despawn& command) {
    world.destroy(command.entity);
    return {};
}

// The entity's table of that component, or null after reporting that it has none.
Table* table_with(CommandCall& call, EntityId entity, const TableInfo& component) {
    Table& table = call.world.tables()[call.world.registry().index_of(component)];
    if (table.row_of(entity.slot) != no_row) return &table;
    call.report("entity", "the entity has no " + in_quotes(component.schema->name));
    return nullptr;
}

void set_field(CommandCall& call) {
    SetHeading heading;
    std::vector<Argument> others;
    call.bind(schema_of<SetHeading>(), &heading, &others);
    for (const Argument& other : others) {
        if (!same_keyword(other.key, "value"))
            call.report(other.key, unknown_name_error("key", other.key, names("entity", "field", "value")));
    }
    const Value* value = call.command.find("value");
    if (value == nullptr) call.report("", missing_key("set", "value"));
    if (value == nullptr || call.command.find("field") == nullptr) return;

    const Result<FieldPath> path = find_editable(call.world.registry(), heading.path.view());
    if (!path) return call.report("field", path.error());
    if (path->field == nullptr) return call.report("field", bad_value("\"field\" must be like \"line_patrol.speed\""));
    Bytes cell(path->field->size());
    call.assign_argument({"value", *value}, *path->field, cell.data());
    if (Table* table = call.should_apply() ? table_with(call, heading.entity, *path->component) : nullptr) {
        std::copy(cell.begin(), cell.end(), table->cell(*path->field, table->row_of(heading.entity.slot)));
    }
}

void detach_component(CommandCall& call) {
    Detach command;
    if (!call.bind(schema_of<Detach>(), &command)) return;
    const Registry& registry = call.world.registry();
    const Result<FieldPath> path = find_editable(registry, command.component.view());
    if (!path) return call.report("component", path.error());
    if (path->field != nullptr)
        return call.report("component", in_quotes(command.component.view()) + " is a field, not a component");
    Table* table = call.should_apply() ? table_with(call, command.entity, *path->component) : nullptr;
    if (table == nullptr) return;
    for (const TableInfo& other : registry.tables()) {
        const bool needs_it = std::ranges::any_of(
            other.needs, [&](auto label) { return registry.find_labelled(label) == path->component; });
        if (needs_it && call.world.tables()[registry.index_of(other)].row_of(command.entity.slot) != no_row) {
            return call.report("component",
                               in_quotes(other.schema->name) + " needs " + in_quotes(table->schema().name));
        }
    }
    table->detach(command.entity.slot);
}

// A game's own component or shorthand of that name keeps its meaning.
std::optional<Argument> take_elevation(const Registry& registry, std::vector<Argument>& arguments) {
    const auto is_named_so = [](const auto& item) { return same_keyword(item.key, "elevation"); };
    const auto found = std::ranges::find_if(arguments, is_named_so);
    if (found == arguments.end() || std::ranges::any_of(registry.shorthands(), is_named_so)) return std::nullopt;
    if (found->value.kind == Value::Kind::table && registry.find_component(found->key) != nullptr) return std::nullopt;
    const Argument elevation = *found;
    arguments.erase(found);
    return elevation;
}

}  // namespace

EntityId spawn_entity(CommandCall& call) {
    SpawnHeading heading;
    std::vector<Argument> components;
    call.bind(schema_of<SpawnHeading>(), &heading, &components);
    const Result<Index<Prefab>> prefab = find_prefab(call.world, heading.prefab.view());
    const bool reported = heading.prefab.empty() && !call.problems.empty();
    if (!prefab && !reported) call.report("prefab", prefab.error());

    Blueprint blueprint(call.world, prefab ? *prefab : Index<Prefab>{});
    const auto earlier = static_cast<ptrdiff_t>(call.problems.size());
    const std::optional<Argument> elevation = take_elevation(call.world.registry(), components);
    blueprint.alter(call, components, names("prefab", "name", "elevation"));
    if (!prefab) {
        // The other keys are still worth checking, but not which components are lacking.
        const auto is_of_whole = [](const Problem& problem) { return problem.key.empty(); };
        call.problems.erase(std::remove_if(call.problems.begin() + earlier, call.problems.end(), is_of_whole),
                            call.problems.end());
    }
    if (const std::string_view name = heading.name.view(); !name.empty()) {
        if (parse_entity(name)) call.report("name", "the name " + in_quotes(name) + " would be read as an id");
        if (!call.checking() && call.world.table<Named>().find_row(name) != no_row) {
            call.report("name", "another entity is named " + in_quotes(name));
        }
        blueprint.put(Named{heading.name});
    }
    const bool placed = call.command.find("at") != nullptr || call.command.find("body.position") != nullptr;
    SpawnOrder order{call, blueprint, placed, elevation ? &*elevation : nullptr};
    call.world.registry().consult(call.world, order);
    if (!call.should_apply()) return {};
    const Result<EntityId> made = blueprint.spawn(call.world, placed);
    if (!made) call.report("", made.error());
    return made ? *made : EntityId{};
}

void register_entity_commands(Registry& registry) {
    registry.command("spawn", CommandUse::any, spawn_entity);
    registry.command<Despawn>(despawn_entity);
    registry.command("set", CommandUse::any, set_field);
    registry.command("detach", CommandUse::any, detach_component);
    registry.command("tune", CommandUse::any, tune_singles);
}

}  // namespace borough
