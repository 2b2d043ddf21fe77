#include "content/export/reference.hpp"

#include "sim/mechanics/audiences.hpp"
#include "sim/state/value_text.hpp"

namespace borough {
namespace {

constexpr std::string_view reference_preamble = R"(# Components, commands and acts

`borough reference` prints this page from the program's registry. A game's program lists its own as well.
Lengths are in metres, times in seconds and angles in degrees. Rules read a component's fields with `World::read()`.
Scenarios and `set` can change those that are not read only. [games.md](games.md) says how to use them.

Some arguments have no fixed type, and are not in the tables: the `value` of `set`, the `at` of `route_add`, and the
[keys of an entity](scenarios.md#prefabs-and-entities) that `spawn` and `prefab` take. Where a default is outside its
range, it stands for a value that the command works out.
)";

std::string in_code(std::string_view text) { return '`' + std::string(text) + '`'; }

std::string type_text(const FieldInfo& field) {
    constexpr auto units = names("whole number", "true or false", "", "text", "entity", "name", "list", "angle",
                                 "number", "length", "time", "rate", "speed", "acceleration");
    if (field.unit == Unit::choice) {
        std::string words;
        for (const std::string_view word : field.choices) words += (words.empty() ? "" : ", ") + in_code(word);
        return words;
    }
    const std::string unit(units[static_cast<size_t>(field.unit)]);
    if (field.unit == Unit::text) return unit + " of up to " + std::to_string(field.count) + " bytes";
    const bool is_pair = field.unit == Unit::entity || field.unit == Unit::slice;
    const uint32_t count = field.count / (is_pair ? 2U : 1U);
    return count == 1 ? unit : unit + " × " + std::to_string(count);
}

std::string range_text(const FieldInfo& field) {
    if (field.working || (field.unit != Unit::count && field.unit < Unit::ratio) || field.scalar >= Scalar::u64)
        return {};
    std::string text;
    append_number(text, field.unit, field.lowest, 3);
    text += " to ";
    append_number(text, field.unit, field.highest, 3);
    return field.infinity.empty() ? text : text + ", or " + in_code(field.infinity);
}

std::string default_text(const Schema& schema, const FieldInfo& field) {
    if (field.required) return "required";
    if (field.working) return "read only";
    std::string text;
    append_json(text, field, schema.defaults.data() + field.offset, 3);
    return text == "null" || text == "\"\"" ? "" : text;
}

enum class Listed : uint8_t { component, settings, act };

void append_fields(std::string& out, const Schema& schema, Listed listed) {
    std::string rows;
    for (const FieldInfo& field : schema.fields) {
        if (listed == Listed::component ? !field.is_public() : field.working) continue;
        rows += "| " + in_code(field.name) + " | " + type_text(field) + " |";
        if (listed != Listed::act) rows += ' ' + range_text(field) + " | " + default_text(schema, field) + " |";
        if (listed != Listed::settings)
            rows += ' ' + std::string(field.audience == Audience::server ? "" : name_of(field.audience)) + " |";
        rows += '\n';
    }
    constexpr auto headings =
        names("| Field | Type | Range | Default | Sent to |\n|---|---|---|---|---|\n",
              "| Key | Type | Range | Default |\n|---|---|---|---|\n", "| Field | Type | Sent to |\n|---|---|---|\n");
    if (!rows.empty()) out.append("\n").append(headings[static_cast<size_t>(listed)]).append(rows);
}

// Each under its name, in order of name.
void append_section(std::string& out, std::string_view title, const std::map<std::string_view, std::string>& entries) {
    out.append("\n## ").append(title).append("\n");
    for (const auto& [name, text] : entries) out += "\n### " + in_code(name) + '\n' + text;
}

std::string component_text(const Registry& registry, const TableInfo& table) {
    std::string needs;
    for (const std::string_view label : table.needs)
        needs += (needs.empty() ? "" : ", ") + in_code(registry.find_labelled(label)->schema->name);
    std::string text = needs.empty() ? "" : "\nNeeds " + needs + ".\n";
    std::string fields;
    append_fields(fields, *table.schema, Listed::component);
    return text + (fields.empty() ? "\nIt has no field that a game can use.\n" : fields);
}

// A command's arguments are what it reads when it is checked with none.
std::string command_text(World& world, const CommandInfo& info) {
    const Command empty{info.name};
    const ExpectedNames none;
    CommandCall call{world, empty, &none};
    info.run(call);
    std::string text =
        info.use == CommandUse::set_up ? "\nOnly in the set-up, where a scenario's own tables give it.\n" : "";
    if (call.bound != nullptr) append_fields(text, *call.bound, Listed::settings);
    return text;
}

}  // namespace

std::string reference_of(const Registry& registry) {
    World world(registry, Map::decode(Map::encode({})).or_throw());
    std::map<std::string_view, std::string> components;
    std::map<std::string_view, std::string> settings;
    for (const TableInfo& table : registry.tables()) {
        if (table.dormant) continue;
        if (table.storage != Storage::rows) components[table.schema->name] = component_text(registry, table);
        if (table.is_single() && !editable_fields(*table.schema).empty())
            append_fields(settings[table.schema->name], *table.schema, Listed::settings);
    }
    std::map<std::string_view, std::string> commands;
    for (const CommandInfo& command : registry.commands()) {
        if (command.use != CommandUse::host) commands[command.name] = command_text(world, command);
    }
    std::map<std::string_view, std::string> acts;
    for (const Schema* act : registry.acts()) append_fields(acts[act->name], *act, Listed::act);

    std::string out(reference_preamble);
    append_section(out, "Components", components);
    append_section(out, "Tuning", settings);
    append_section(out, "Commands", commands);
    append_section(out, "Acts", acts);
    return out;
}

}  // namespace borough
