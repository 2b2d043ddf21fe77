#include "sim/world/registry.hpp"

#include "sim/world/entity_commands.hpp"
#include "sim/world/prefabs.hpp"
#include "sim/world/step.hpp"

namespace borough {
namespace {

std::string_view registered_name(const TableInfo& table) { return table.schema->name; }
std::string_view registered_name(const Schema* act) { return act->name; }
std::string_view registered_name(const CommandInfo& command) { return command.name; }
std::string_view registered_name(const SystemInfo& system) { return system.name; }

// Null if there is none.
template <class Items>
auto* find_registered(Items& items, std::string_view name) {
    const auto found =
        std::ranges::find_if(items, [name](auto& item) { return same_keyword(registered_name(item), name); });
    return found != items.end() ? &*found : nullptr;
}

template <class Items>
Error unknown_among(const Items& items, std::string_view what, std::string_view name) {
    std::vector<std::string_view> known;
    known.reserve(items.size());
    for (const auto& item : items) known.push_back(registered_name(item));
    return unknown_name_error(what, name, known);
}

// "siren.volume" becomes "borough_siren.volume".
std::string full_path(std::string_view path) {
    const std::string_view component = path.substr(0, path.find('.'));
    return full_name(NameKind::table, component).append(path.substr(component.size()));
}

void register_essentials(Registry& registry) {
    // World finds these two by position.
    registry.single<Clock>();
    registry.table<SlotState>(max_entities);
    registry.table<Prefab>(max_prefabs);
    registry.table<PrefabPart>(max_prefab_parts);
    registry.component<Named>();
    registry.act<Refused>();
    registry.command("prefab", CommandUse::set_up, define_prefab);
    register_entity_commands(registry);
    registry.system(Stage::sense, std::string(inputs_system), apply_commands);
}

}  // namespace

Registry::Registry() {
    add_built_ins([](Registry& registry) { register_essentials(registry); });
}

void Registry::add_as(bool built_in, FunctionRef<void(Registry&)> register_them) {
    const bool before = std::exchange(adding_built_ins_, built_in);
    register_them(*this);
    adding_built_ins_ = before;
}

// Whichever of the two comes first, a game's own keeps the name and a later built-in is displaced. Any other clash is
// left for the caller to find.
template <class Item, class Displace>
void Registry::settle_name(NameKind kind, std::vector<Item>& earlier, Item& added, Displace displace) {
    const std::string name = as_keyword(registered_name(added));
    if (is_name_of_first_release(kind, name)) return;
    Item* holder = find_registered(earlier, name);
    const bool holder_is_built_in = has_later_built_in(kind, name);
    if (adding_built_ins_ && holder == nullptr) {
        later_names_.emplace(kind, name);
    } else if (adding_built_ins_ && !holder_is_built_in) {
        displace(added);
    } else if (!adding_built_ins_ && holder_is_built_in) {
        later_names_.erase({kind, name});
        displace(*holder);
    }
}

const Schema* Registry::rename(NameKind kind, const Schema* declared, RenamedSchemas& kept) {
    const auto renamed =
        std::make_shared<RenamedSchema>(RenamedSchema{declared, full_name(kind, declared->name), *declared});
    renamed->schema.name = renamed->name;
    kept.push_back(renamed);
    return &renamed->schema;
}

void Registry::add_table(TableInfo table) {
    table.declared = table.schema;
    table.built_in = adding_built_ins_;
    table.stored_name = table.built_in ? full_name(NameKind::table, table.schema->name) : table.schema->name;
    settle_name(NameKind::table, tables_, table, [this](TableInfo& built_in) {
        built_in.schema = rename(NameKind::table, built_in.declared, renamed_tables_);
    });
    BOROUGH_ASSERT(find_table(table.schema->name) == nullptr);
    BOROUGH_ASSERT(table.stored_name.size() <= decltype(PrefabPart::component)::capacity);
    for (const FieldInfo& field : table.schema->fields) {
        BOROUGH_ASSERT(field.name.size() <= decltype(PrefabPart::field_name)::capacity);
    }
    for (const std::string_view needed : table.needs) BOROUGH_ASSERT(find_labelled(needed) != nullptr);
    tables_.push_back(std::move(table));
}

void Registry::add_act(const Schema& act) {
    const Schema* added = &act;
    settle_name(NameKind::act, acts_, added,
                [this](const Schema*& built_in) { built_in = rename(NameKind::act, built_in, renamed_acts_); });
    acts_.push_back(added);
    if (!adding_built_ins_) own_acts_.push_back(added);
}

void Registry::command(std::string name, CommandUse use, std::function<void(CommandCall&)> run) {
    CommandInfo added{std::move(name), use, std::move(run)};
    settle_name(NameKind::command, commands_, added,
                [](CommandInfo& built_in) { built_in.name = full_name(NameKind::command, built_in.name); });
    BOROUGH_ASSERT(find_command(added.name) == nullptr);
    commands_.push_back(std::move(added));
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
    const std::string meant = adding_built_ins_ ? full_name(NameKind::system, name) : std::string(name);
    const SystemInfo* system = find_registered(systems_, shown_name(NameKind::system, meant));
    if (system == nullptr) throw BadInput(unknown_among(systems_, "system", name).message);
    return static_cast<size_t>(system - systems_.data());
}

void Registry::insert_system(size_t position, SystemInfo system) {
    settle_name(NameKind::system, systems_, system,
                [](SystemInfo& built_in) { built_in.name = full_name(NameKind::system, built_in.name); });
    if (find_registered(systems_, system.name) != nullptr)
        throw BadInput("two systems are named " + in_quotes(system.name));
    systems_.insert(systems_.begin() + static_cast<ptrdiff_t>(position), std::move(system));
}

void Registry::leave_out(FunctionRef<void(Registry&)> register_feature) {
    Registry with_feature = *this;
    register_feature(with_feature);
    for (size_t i = tables_.size(); i < with_feature.tables_.size(); ++i) {
        TableInfo table = with_feature.tables_[i];
        table.schema = table.declared;
        table.dormant = true;
        add_table(std::move(table));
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

void Registry::set_up_command(Command command) {
    if (adding_built_ins_) use_full_names(command);
    set_up_commands_.push_back(std::move(command));
    set_up_sources_.push_back(source_);
}

void Registry::amend(std::function<Status(Registry&)> change) {
    if (unamended_) unamended_ = change(*this);
    amendments_.push_back(std::move(change));
}

Status Registry::derive_from(const Registry& program) {
    unscripted_ = &program;
    for (const auto& change : program.amendments_) amend(change);
    return unamended_;
}

// So that a built-in prefab or weapon is made of built-ins in any world.
void Registry::use_full_names(Command& command) {
    const NameKind declared = command.name == "prefab" ? NameKind::prefab : NameKind::weapon;
    const bool declares = command.name == "prefab" || command.name == "weapon";
    command.name = full_name(NameKind::command, command.name);
    if (!declares) return;
    for (auto& [key, value] : command.arguments) {
        for (std::string& text : value.texts) {
            if (key == "name" && !is_name_of_first_release(declared, text)) later_names_.emplace(declared, text);
            if (key == "name" || key == "extends") text = full_name(declared, text);
            if (key == "without") text = full_name(NameKind::table, text);
            if (key.ends_with(".weapon")) text = full_name(NameKind::weapon, text);
        }
        const bool names_component = value.kind == Value::Kind::table || key.find('.') != std::string::npos;
        if (names_component) key = full_path(key);
    }
}

void Registry::shorthand(std::string key, const std::string& field) {
    shorthands_.push_back({std::move(key), adding_built_ins_ ? full_path(field) : field});
}

std::string_view Registry::shown_name(NameKind kind, std::string_view name) const {
    const std::string_view plain = without_prefix(name);
    return !plain.empty() && has_later_built_in(kind, plain) ? plain : name;
}

const TableInfo* Registry::find_table(std::string_view name) const {
    return find_registered(tables_, shown_name(NameKind::table, name));
}

const TableInfo* Registry::find_labelled(std::string_view label) const {
    for (const TableInfo& table : tables_) {
        if (table.built_in && table.declared->name == label) return &table;
    }
    return find_table(label);
}

const TableInfo* Registry::find_component(std::string_view name) const {
    const TableInfo* table = find_table(name);
    return table != nullptr && table->storage != Storage::rows && !table->dormant ? table : nullptr;
}

const CommandInfo* Registry::find_command(std::string_view name) const {
    return find_registered(commands_, shown_name(NameKind::command, name));
}

Result<const Schema*> Registry::find_act(std::string_view name) const {
    const Schema* const* act = find_registered(acts_, shown_name(NameKind::act, name));
    if (act == nullptr) return unknown_among(acts_, "act", name);
    return *act;
}

void Registry::on_set_up(std::function<Status(World&)> run, std::string key) {
    on_set_up([run = std::move(run), key = std::move(key)](World& world) -> Result<void, Problem> {
        if (const Status done = run(world); !done) return Problem{key, done.error().message, done.error().cause};
        return {};
    });
}

}  // namespace borough
