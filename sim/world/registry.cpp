#include "sim/world/registry.hpp"

#include "sim/world/entity_commands.hpp"
#include "sim/world/prefabs.hpp"
#include "sim/world/step.hpp"

namespace borough {

Registry::Registry() {
    // World finds these two by position.
    single<Clock>();
    table<SlotState>(max_entities);
    table<Prefab>(max_prefabs);
    table<PrefabPart>(max_prefab_parts);
    component<Named>();
    act<Refused>();
    command("prefab", CommandUse::set_up, define_prefab);
    register_entity_commands(*this);
    system(Stage::sense, std::string(inputs_system), apply_commands);
}

void Registry::add_table(TableInfo table) {
    BOROUGH_ASSERT(find_table(table.schema->name) == nullptr);
    BOROUGH_ASSERT(table.schema->name.size() <= decltype(PrefabPart::component)::capacity);
    for (const FieldInfo& field : table.schema->fields) {
        BOROUGH_ASSERT(field.name.size() <= decltype(PrefabPart::field_name)::capacity);
    }
    for (const std::string_view needed : table.needs) BOROUGH_ASSERT(find_table(needed) != nullptr);
    tables_.push_back(std::move(table));
}

void Registry::command(std::string name, CommandUse use, std::function<void(CommandCall&)> run) {
    BOROUGH_ASSERT(find_command(name) == nullptr);
    commands_.push_back({std::move(name), use, std::move(run)});
}

void Registry::system(Stage stage, std::string name, std::function<void(World&)> run) {
    const auto later =
        std::find_if(systems_.begin(), systems_.end(), [stage](const SystemInfo& s) { return s.stage > stage; });
    insert_system(later - systems_.begin(), {stage, std::move(name), std::move(run)});
}

void Registry::system_before(std::string_view other, std::string name, std::function<void(World&)> run) {
    const size_t position = system_named(other);
    insert_system(position, {systems_[position].stage, std::move(name), std::move(run)});
}

void Registry::system_after(std::string_view other, std::string name, std::function<void(World&)> run) {
    const size_t position = system_named(other);
    insert_system(position + 1, {systems_[position].stage, std::move(name), std::move(run)});
}

void Registry::replace_system(std::string_view other, std::function<void(World&)> run) {
    systems_[system_named(other)].run = std::move(run);
}

size_t Registry::system_named(std::string_view name) const {
    std::vector<std::string_view> known;
    for (const SystemInfo& system : systems_) {
        if (same_keyword(system.name, name)) return known.size();
        known.emplace_back(system.name);
    }
    throw BadInput(unknown_name("system", name, known));
}

void Registry::insert_system(size_t position, SystemInfo system) {
    for (const SystemInfo& other : systems_) {
        if (same_keyword(other.name, system.name)) throw BadInput("two systems are named " + in_quotes(system.name));
    }
    systems_.insert(systems_.begin() + static_cast<ptrdiff_t>(position), std::move(system));
}

void Registry::leave_out(FunctionRef<void(Registry&)> register_feature) {
    Registry with_feature = *this;
    register_feature(with_feature);
    for (size_t i = tables_.size(); i < with_feature.tables_.size(); ++i) {
        tables_.emplace_back(with_feature.tables_[i]).dormant = true;
    }
}

void Registry::extend_system(size_t system, std::function<void(World&)> run) {
    BOROUGH_ASSERT(system < systems_.size());
    systems_[system].run = [first = std::move(systems_[system].run), then = std::move(run)](World& world) {
        first(world);
        then(world);
    };
}

void Registry::prefab(std::string_view name, std::vector<Argument> arguments) {
    arguments.push_back({"name", name});
    set_up_command({"prefab", std::move(arguments)});
}

const TableInfo* Registry::find_table(std::string_view name) const {
    for (const TableInfo& table : tables_) {
        if (same_keyword(table.schema->name, name)) return &table;
    }
    return nullptr;
}

const TableInfo* Registry::find_component(std::string_view name) const {
    const TableInfo* table = find_table(name);
    return table != nullptr && table->storage != Storage::rows && !table->dormant ? table : nullptr;
}

const CommandInfo* Registry::find_command(std::string_view name) const {
    for (const CommandInfo& command : commands_) {
        if (same_keyword(command.name, name)) return &command;
    }
    return nullptr;
}

void Registry::on_set_up(std::function<Status(World&)> run, std::string key) {
    on_set_up([run = std::move(run), key = std::move(key)](World& world) -> Result<void, Problem> {
        if (const Status done = run(world); !done) return Problem{key, done.error().message, done.error().cause};
        return {};
    });
}

}  // namespace borough
