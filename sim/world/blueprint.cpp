#include "sim/world/blueprint.hpp"

namespace borough {
namespace {

std::vector<std::string_view> with_component_names(const Registry& registry, std::vector<std::string_view> known) {
    for (const TableInfo& table : registry.tables()) {
        if (table.storage == Storage::rows || table.dormant) continue;
        if (table.schema->name != Named::label) known.push_back(table.schema->name);
    }
    return known;
}

std::string_view expanded(const Registry& registry, const Argument& argument) {
    const std::string_view key = argument.key;
    // No shorthand takes a table, so none hides a game's component of the same name.
    if (argument.value.kind == Value::Kind::table && registry.find_component(key) != nullptr) return key;
    for (const Shorthand& shorthand : registry.shorthands()) {
        if (same_keyword(shorthand.key, key)) return shorthand.field;
    }
    return key;
}

}  // namespace

Result<FieldPath> find_editable(const Registry& registry, std::string_view path,
                                std::vector<std::string_view> other_keys) {
    const size_t dot = path.find('.');
    const TableInfo* component = registry.find_component(path.substr(0, dot));
    if (component == nullptr) {
        const std::string_view what = other_keys.empty() ? "component" : "key";
        return unknown_name_error(what, path.substr(0, dot), with_component_names(registry, std::move(other_keys)));
    }
    if (dot == std::string_view::npos) return FieldPath{component};
    const FieldInfo* field = component->schema->find(path.substr(dot + 1));
    if (field == nullptr) {
        const std::string what = std::string(component->schema->name) + " key";
        return unknown_name_error(what, path.substr(dot + 1), editable_fields(*component->schema));
    }
    if (field->working) return Error{in_quotes(path) + " is working state, which cannot be set"};
    return FieldPath{component, field};
}

Result<FieldPath> find_public(const Registry& registry, std::string_view path) {
    const size_t dot = std::min(path.find('.'), path.size());
    const Result<FieldPath> whole = find_editable(registry, path.substr(0, dot));
    if (!whole) return whole.error();
    const Schema& schema = *whole->component->schema;
    const std::string_view name = path.substr(std::min(dot + 1, path.size()));
    if (const FieldInfo* field = schema.find(name); field != nullptr && field->is_public())
        return FieldPath{whole->component, field};
    std::vector<std::string_view> known;
    for (const FieldInfo& field : schema.fields) {
        if (field.is_public()) known.push_back(field.name);
    }
    return unknown_name_error(std::string(schema.name) + " field", name, known);
}

Blueprint::Blueprint(const World& world, Index<Prefab> prefab) : Blueprint(world.registry()) {
    if (prefab.value >= world.table<Prefab>().size()) return;
    prefab_ = prefab;
    const Columns<const PrefabPart> all_parts = world.table<PrefabPart>();
    const Slice<PrefabPart> parts = world.table<Prefab>()[&Prefab::parts][prefab.value];
    for (uint32_t row = parts.first; row < std::min(parts.first + parts.count, all_parts.size()); ++row) {
        // Parts that this build does not know are dropped, as they are from entities.
        const PrefabPart part = all_parts.get(row);
        const TableInfo* component = registry_->find_component(part.component.view());
        if (component == nullptr || component->stored_name != part.component.view()) continue;
        uint8_t* object = add(*component);
        for (const std::string_view needed : component->needs) add(*registry_->find_labelled(needed));
        for (const FieldInfo& field : component->schema->fields) {
            const std::string_view name = part.field_name.view();
            const bool named = name == field.name || (!name.empty() && name == field.former_name);
            if (!named || part.element >= field.count || field.working || !field.target.empty()) continue;
            write_scalar(field.scalar, object + field.offset, part.element,
                         std::clamp(part.value, field.lowest, field.highest));
        }
    }
}

uint8_t* Blueprint::add(const TableInfo& component) {
    Bytes& held = components_[registry_->index_of(component)];
    if (held.empty()) held = component.schema->defaults;
    return held.data();
}

void Blueprint::remove(CommandCall& call, const Argument& without) {
    if (without.value.kind == Value::Kind::flag || without.value.kind == Value::Kind::table ||
        !without.value.numbers.empty()) {
        call.report(without.key, bad_value("\"without\" must be a list of components"));
    }
    for (const std::string& name : without.value.texts) {
        if (const TableInfo* component = registry_->find_component(name)) {
            components_[registry_->index_of(*component)].clear();
        } else {
            call.report(without.key, unknown_name_error("component", name, with_component_names(*registry_, {})));
        }
    }
}

void Blueprint::alter(CommandCall& call, const std::vector<Argument>& arguments,
                      std::span<const std::string_view> other_keys) {
    std::vector<std::string_view> offered(other_keys.begin(), other_keys.end());
    offered.emplace_back("without");
    for (const Shorthand& shorthand : registry_->shorthands()) offered.emplace_back(shorthand.key);

    for (const Argument& argument : arguments) {
        if (same_keyword(argument.key, "without")) continue;
        const Result<FieldPath> path = find_editable(*registry_, expanded(*registry_, argument), offered);
        if (!path) {
            call.report(argument.key, path.error());
            continue;
        }
        uint8_t* object = add(*path->component);
        if (path->field != nullptr) {
            call.assign_argument(argument, *path->field, object + path->field->offset);
        } else if (argument.value.kind != Value::Kind::table) {
            call.report(argument.key,
                        bad_value(in_quotes(argument.key) + " is a component, so it must be a table such as {}"));
        }
    }
    for (const Argument& argument : arguments) {
        if (same_keyword(argument.key, "without")) remove(call, argument);
    }
    // Backward, as a component needs only earlier ones.
    for (size_t i = components_.size(); i-- > 0;) {
        const TableInfo* table = &registry_->tables()[i];
        if (components_[i].empty()) continue;
        for (const std::string_view name : table->needs) {
            const TableInfo& needed = *registry_->find_labelled(name);
            // One with nothing to set is plumbing, which nobody should have to list.
            if (editable_fields(*needed.schema).empty()) add(needed);
            if (!components_[registry_->index_of(needed)].empty()) continue;
            call.report(std::string(table->schema->name),
                        in_quotes(table->schema->name) + " needs the component " + in_quotes(needed.schema->name));
        }
    }
}

std::vector<PrefabPart> Blueprint::parts() const {
    std::vector<PrefabPart> found;
    for (const TableInfo& table : registry_->tables()) {
        const Bytes& held = components_[registry_->index_of(table)];
        if (held.empty()) continue;
        const auto component = Text<32>::of(table.stored_name);
        found.push_back({component});
        for (const FieldInfo& field : table.schema->fields) {
            for (uint16_t i = 0; i < field.count; ++i) {
                const int64_t value = read_scalar(field.scalar, held.data() + field.offset, i);
                if (value == read_scalar(field.scalar, table.schema->defaults.data() + field.offset, i)) continue;
                found.push_back({component, Text<32>::of(field.name), i, value});
            }
        }
    }
    return found;
}

Result<EntityId> Blueprint::spawn(World& world, bool placed) const {
    const EntityId entity = world.create(prefab_);
    if (!entity)
        return Error{"the world already has " + std::to_string(max_entities) + " entities, which is its limit"};
    for (size_t i = 0; i < components_.size(); ++i) {
        Table& table = world.tables()[i];
        if (!components_[i].empty()) table.write_row(table.attach(entity.slot), components_[i].data());
    }
    Spawning spawning{world, entity, placed};
    for (const SpawnHook& hook : registry_->spawn_hooks()) {
        if (labelled(hook.component).empty()) continue;
        if (const Status done = hook.run(spawning); !done) {
            world.undo_create(entity);
            return done.error();
        }
    }
    return entity;
}

}  // namespace borough
