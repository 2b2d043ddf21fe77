#include "tools/bisect/differences.hpp"

#include "protocol/io/json.hpp"
#include "sim/state/diff.hpp"
#include "sim/state/digest.hpp"
#include "sim/state/table.hpp"
#include "sim/state/value_text.hpp"

namespace borough {
namespace {

constexpr size_t listed_per_table = 25;

// Null if the table, the column or the row is not there.
const uint8_t* cell_in(const StoredTable* table, std::string_view column, uint32_t row) {
    const StoredColumn* found = table != nullptr && row < table->rows ? table->find(column) : nullptr;
    return found != nullptr ? found->cell(row) : nullptr;
}

std::optional<uint32_t> number_in(const StoredTable* table, std::string_view column, uint32_t row) {
    const uint8_t* cell = cell_in(table, column, row);
    if (cell == nullptr) return std::nullopt;
    return static_cast<uint32_t>(read_scalar(table->find(column)->info.scalar, cell));
}

std::optional<std::string> name_in(const StoredTable* table, uint32_t row) {
    const uint8_t* cell = cell_in(table, "name", row);
    if (cell == nullptr) return std::nullopt;
    return std::string(cell, std::find(cell, cell + table->find("name")->info.size(), 0));
}

// False if the slot is free in this state.
bool identify(const Archive& state, Slot slot, FieldDifference& difference) {
    const StoredTable* slots = state.find(SlotState::label);
    const StoredTable* named = state.find(Named::label);
    difference.entity = entity_text({slot, number_in(slots, "generation", slot).value_or(0)});
    difference.name = named != nullptr ? name_in(named, stored_row_of(*named, slot)) : std::nullopt;
    difference.prefab = name_in(state.find(Prefab::label), number_in(slots, "prefab", slot).value_or(no_row));
    return number_in(slots, "alive", slot).value_or(0) != 0;
}

Json value_json(const Value& value) {
    if (value.kind == Value::Kind::table) return JsonObject{};
    if (value.kind == Value::Kind::flag) return value.numbers[0] != 0;
    std::vector<Json> items(value.texts.begin(), value.texts.end());
    for (const int64_t number : value.numbers) {
        std::string text;
        append_decimal(text, number, 6);
        items.push_back(Json::raw(text));
    }
    return value.kind == Value::Kind::number || value.kind == Value::Kind::text ? items[0] : Json(items);
}

std::string command_json(const std::vector<Command>& commands, size_t index) {
    if (index >= commands.size()) return "null";
    JsonObject object;
    object.set("do", commands[index].name);
    for (const Argument& argument : commands[index].arguments) object.set(argument.key, value_json(argument.value));
    return object.text();
}

std::string player_input_json(const std::vector<PlayerInput>& inputs, size_t index) {
    if (index >= inputs.size()) return "null";
    JsonObject object;
    for (const FieldInfo& field : schema_of<PlayerInput>().fields) {
        object.set(field.name, Json::of_field(field, reinterpret_cast<const uint8_t*>(&inputs[index]) + field.offset));
    }
    return object.text();
}

void add_difference(FieldDifferences& found, std::string field, std::string a, std::string b) {
    if (++found.total <= listed_per_table) found.listed.push_back({std::move(field), std::move(a), std::move(b)});
}

template <class T, class F>
void compare_lists(FieldDifferences& found, const std::string& field, const std::vector<T>& a, const std::vector<T>& b,
                   F item_json) {
    for (size_t i = 0; i < std::max(a.size(), b.size()); ++i) {
        if (i < a.size() && i < b.size() && a[i] == b[i]) continue;
        add_difference(found, field + "[" + std::to_string(i) + "]", item_json(a, i), item_json(b, i));
    }
}

}  // namespace

FieldDifferences state_differences(ByteView a, ByteView b) {
    const Archive first = Archive::parse(a).or_throw();
    const Archive second = Archive::parse(b).or_throw();
    Differences raw = diff(first, second, listed_per_table);
    FieldDifferences found{.total = raw.total};
    for (Difference& each : raw.listed) {
        FieldDifference made{each.table + "." + each.field, std::move(each.a), std::move(each.b), each.unit};
        if (!each.of_entity && each.table != SlotState::label) {
            made.row = each.key;
        } else if (!identify(first, each.key, made)) {
            identify(second, each.key, made);
        }
        found.listed.push_back(std::move(made));
    }
    return found;
}

FieldDifferences header_differences(const RecordingHeader& a, const RecordingHeader& b) {
    FieldDifferences found;
    const auto compare = [&found](std::string field, const Json& in_a, const Json& in_b) {
        if (in_a.text() != in_b.text()) add_difference(found, std::move(field), in_a.text(), in_b.text());
    };
    compare("setup.seed", a.setup.seed, b.setup.seed);
    compare("setup.tick_rate", a.setup.tick_rate, b.setup.tick_rate);
    compare("setup.map", hash_text(a.map->hash()), hash_text(b.map->hash()));
    compare_lists(found, "setup.commands", a.setup.commands, b.setup.commands, command_json);
    return found;
}

FieldDifferences input_differences(const TickInputs& a, const TickInputs& b) {
    FieldDifferences found;
    compare_lists(found, "inputs.commands", a.commands, b.commands, command_json);
    compare_lists(found, "inputs.players", a.players, b.players, player_input_json);
    return found;
}

}  // namespace borough
