#include "sim/world/tuning.hpp"

#include "sim/world/registry.hpp"
#include "sim/world/world.hpp"

namespace borough {
namespace {

constexpr std::string_view tuning_prefix = "tuning.";

struct TuneHeading {
    Text<80> key;

    static constexpr std::string_view label = "tune";
    static constexpr auto fields() { return field_list(field("key", &TuneHeading::key).required()); }
};

struct NewValue {
    uint8_t* cell;
    Bytes bytes;
};

// Once the world runs, other built-in tables have commands of their own, which check more than a range.
std::vector<std::string_view> tunable_tables(const CommandCall& call) {
    const bool is_set_up = call.world.tick() == 0 && !call.checking();
    std::vector<std::string_view> singles;
    for (const TableInfo& table : call.world.registry().tables()) {
        if (!table.is_single() || table.dormant || editable_fields(*table.schema).empty()) continue;
        if (is_set_up || !table.built_in || table.schema->name.starts_with(tuning_prefix))
            singles.push_back(table.schema->name);
    }
    return singles;
}

// A mistake is reported at `argument`, whose value it is to take.
void read_new_value(CommandCall& call, std::string_view path, const Argument& argument, const std::string& path_key,
                    std::vector<NewValue>& values) {
    const Registry& registry = call.world.registry();
    const std::vector<std::string_view> singles = tunable_tables(call);
    const bool is_table = argument.value.kind == Value::Kind::table;
    const size_t dot = is_table ? path.size() : std::min(path.rfind('.'), path.size());
    const TableInfo* table = registry.find_table(path.substr(0, dot));
    if (table == nullptr || std::ranges::count(singles, table->schema->name) == 0)
        return call.report(path_key, unknown_name_error("table", path.substr(0, dot), singles));
    if (is_table) return;
    const std::string_view name = path.substr(std::min(dot + 1, path.size()));
    const FieldInfo* field = table->schema->find(name);
    if (field == nullptr || field->working) {
        const std::string what = std::string(table->schema->name) + " key";
        return call.report(path_key, unknown_name_error(what, name, editable_fields(*table->schema)));
    }
    uint8_t* cell = call.world.tables()[registry.index_of(*table)].cell(*field, 0);
    NewValue& value = values.emplace_back(NewValue{cell, {cell, cell + field->size()}});
    call.assign_argument(argument, *field, value.bytes.data());
}

// "dog.lead" is short for "tuning.dog.lead", unless a game has a table of its own by that name.
std::string full_tuning_path(const Registry& registry, std::string_view key) {
    const TableInfo* table = registry.find_table(key.substr(0, key.rfind('.')));
    const bool is_whole = (table != nullptr && table->is_single()) || key.starts_with(tuning_prefix);
    return std::string(is_whole ? "" : tuning_prefix).append(key);
}

void read_key_and_value(CommandCall& call, std::vector<NewValue>& values) {
    TuneHeading heading;
    std::vector<Argument> others;
    if (!call.bind(schema_of<TuneHeading>(), &heading, &others)) return;
    if (call.command.find("value") == nullptr) call.report("", missing_key("tune", "value"));
    for (const Argument& other : others) {
        if (!same_keyword(other.key, "value")) {
            call.report(other.key, unknown_name_error("key", other.key, names("key", "value")));
        } else {
            read_new_value(call, full_tuning_path(call.world.registry(), heading.key.view()), other, "key", values);
        }
    }
}

}  // namespace

void tune_singles(CommandCall& call) {
    std::vector<NewValue> values;
    const std::vector<Argument>& arguments = call.command.arguments;
    const auto is_path = [](const Argument& argument) {
        return argument.key.find('.') != std::string::npos || argument.value.kind == Value::Kind::table;
    };
    if (call.command.find("key") == nullptr && (std::ranges::any_of(arguments, is_path))) {
        for (const Argument& argument : arguments) read_new_value(call, argument.key, argument, argument.key, values);
    } else {
        read_key_and_value(call, values);
    }
    if (!call.should_apply()) return;
    for (const NewValue& value : values) std::ranges::copy(value.bytes, value.cell);
}

}  // namespace borough
