#include "sim/world/command_call.hpp"

#include "sim/state/value_text.hpp"
#include "sim/world/world.hpp"

namespace borough {

bool CommandCall::bind(const Schema& schema, void* object, std::vector<Argument>* others) {
    if (bound == nullptr) bound = &schema;
    for (const Argument& argument : command.arguments) {
        if (const FieldInfo* field = schema.find(argument.key); field != nullptr && !field->working) {
            assign_argument(argument, *field, static_cast<uint8_t*>(object) + field->offset);
        } else if (others != nullptr) {
            others->push_back(argument);
        } else {
            report(argument.key, unknown_name_error("key", argument.key, editable_fields(schema)));
        }
    }
    for (const FieldInfo& field : schema.fields) {
        if (field.required && command.find(field.name) == nullptr) {
            report("", missing_key(schema.name, field.name));
        }
    }
    return problems.empty();
}

void CommandCall::assign_argument(const Argument& argument, const FieldInfo& field, uint8_t* cell) {
    const auto find_entity = [this](std::string_view name) -> Result<EntityId> {
        Result<EntityId> found = world.find(name);
        if (found || !checking()) return found;
        return parse_entity(name) || expected_names->contains(name) ? EntityId{} : found;
    };
    if (const Status assigned = assign(field, argument.value, cell, find_entity); !assigned) {
        report(argument.key, Error{in_quotes(argument.key) + " " + assigned.error().message, assigned.error().cause});
    }
}

void CommandCall::report(const Status& status, std::string key) {
    if (!status) report(std::move(key), status.error());
}

std::vector<std::string_view> editable_fields(const Schema& schema) {
    std::vector<std::string_view> offered;
    for (const FieldInfo& field : schema.fields) {
        if (!field.working) offered.push_back(field.name);
    }
    return offered;
}

}  // namespace borough
