// Migration by field name. load() refuses a value that does not fit, as damage; here it is made to fit, and reported.

#include "sim/world/upgrade_steps.hpp"

namespace borough {
namespace {

using MigrationKind = UpgradeReport::Kind;

struct MigratedNames {
    std::vector<std::string> added_tables;
    std::vector<std::string> added_fields;
    std::vector<std::string> renamed_fields;
    std::vector<std::string> dropped_fields;
    std::vector<std::string> retyped_fields;
};

// Null if the registry has no place for its rows.
const TableInfo* table_for(const Registry& registry, const StoredTable& stored) {
    const auto found = std::ranges::find(registry.tables(), stored.name, &TableInfo::stored_name);
    if (found == registry.tables().end()) return nullptr;
    const bool is_of_its_kind = (found->storage == Storage::rows) == (stored.storage == Storage::rows);
    const bool is_left_out = found->dormant && stored.rows > found->min_rows;
    return is_of_its_kind && !is_left_out ? &*found : nullptr;
}

// Null if the column has been dropped.
const FieldInfo* field_for(const Schema& schema, const StoredTable& table, const StoredColumn& column) {
    const auto reads_it = [&](const FieldInfo& field) { return column_for(table, field) == &column; };
    const auto found = std::ranges::find_if(schema.fields, reads_it);
    return found != schema.fields.end() ? &*found : nullptr;
}

// The column that says which entities have a component. Null for the world's own tables.
const StoredColumn* membership_of(const StoredTable& table) {
    if (table.storage == Storage::rows) return nullptr;
    return table.find(table.storage == Storage::packed ? Table::owners_column : Table::present_column);
}

Status check_stored_table(const Archive& archive, const StoredTable& table, const TableInfo& info) {
    const bool lacks_members = table.storage != Storage::rows && membership_of(table) == nullptr;
    if (lacks_members || archive.find(table.name) != &table) return Error{in_quotes(table.name) + " is damaged"};
    if (table.rows >= info.min_rows && table.rows <= info.max_rows) return {};
    return Error{in_quotes(table.name) + " has " + std::to_string(table.rows) + " rows, and this build allows " +
                 std::to_string(info.min_rows) + " to " + std::to_string(info.max_rows)};
}

// The new number of each stored choice, or -1. One whose name has gone has been renamed if a new name has its number.
std::vector<int64_t> renumbered_choices(const StoredColumn& column, const FieldInfo& field) {
    std::vector<int64_t> numbers;
    for (size_t i = 0; i < column.choices.size(); ++i) {
        const auto same = std::ranges::find(field.choices, column.choices[i]);
        const bool is_renamed = i < field.choices.size() && std::ranges::count(column.choices, field.choices[i]) == 0;
        const int64_t otherwise = is_renamed ? static_cast<int64_t>(i) : -1;
        numbers.push_back(same != field.choices.end() ? same - field.choices.begin() : otherwise);
    }
    return numbers;
}

// These two give false if something was lost.
bool fit_text(const StoredColumn& column, uint32_t row, const FieldInfo& field, uint8_t* cell) {
    const uint8_t* text = column.cell(row);
    const auto length = static_cast<size_t>(std::find(text, text + column.info.count, 0) - text);
    size_t kept = std::min<size_t>(length, field.count);
    while (kept > 0 && kept < length && (text[kept] & 0xc0) == 0x80) --kept;
    std::fill(std::copy_n(text, kept, cell), cell + field.count, 0);
    return kept == length;
}

bool fit_numbers(const StoredColumn& column, uint32_t row, const FieldInfo& field, std::span<const int64_t> choices,
                 uint8_t* cell) {
    bool is_whole = true;
    for (size_t i = 0; i < column.info.count; ++i) {
        int64_t value = read_scalar(column.info.scalar, column.cell(row), i);
        if (field.unit == Unit::choice) value = static_cast<uint64_t>(value) < choices.size() ? choices[value] : -1;
        if (i >= field.count || (field.unit == Unit::choice && value < 0)) {
            is_whole = is_whole && value == 0;
            continue;
        }
        const int64_t fitted = std::clamp(value, field.lowest, field.highest);
        write_scalar(field.scalar, cell, i, fitted);
        is_whole = is_whole && fitted == value;
    }
    return is_whole;
}

class TableMigration {
public:
    TableMigration(const StoredTable& stored, const Schema& schema, MigratedNames& names, UpgradeReport& report)
        : stored_(stored), schema_(schema), names_(names), report_(report) {}

    void write(ArchiveWriter& writer) {
        const StoredColumn* membership = membership_of(stored_);
        for (const StoredColumn& column : stored_.columns) {
            if (&column != membership && field_for(schema_, stored_, column) == nullptr)
                names_.dropped_fields.push_back(path(column.info.name));
        }
        const size_t columns = schema_.fields.size() + (membership != nullptr ? 1 : 0);
        writer.begin_table(stored_.name, stored_.storage, stored_.rows, columns);
        if (membership != nullptr)
            writer.add_column(membership->info, membership->data.data(), membership->info.size());
        for (const FieldInfo& field : schema_.fields) write_field(writer, field);
    }

private:
    std::string path(std::string_view field) const { return std::string(schema_.name).append(".").append(field); }

    void write_field(ArchiveWriter& writer, const FieldInfo& field) {
        const uint8_t* initial = schema_.defaults.data() + field.offset;
        const StoredColumn* column = column_for(stored_, field);
        if (column == nullptr || column->info.unit != field.unit) {
            (column == nullptr ? names_.added_fields : names_.retyped_fields).push_back(path(field.name));
            return writer.add_column(field, initial, 0);
        }
        const bool is_reordered = !std::ranges::equal(column->choices, field.choices);
        const bool is_resized = column->info.scalar != field.scalar || column->info.count != field.count;
        if (column->info.name != field.name) names_.renamed_fields.push_back(path(field.name));
        if (is_reordered || is_resized)
            report_.add(MigrationKind::change, in_quotes(path(field.name)) + " has another size or other choices");
        if (!is_reordered && !is_resized && is_in_range(*column, field))
            return writer.add_column(field, column->data.data(), field.size());

        const std::vector<int64_t> choices = renumbered_choices(*column, field);
        Bytes cells(size_t{stored_.rows} * field.size());
        uint32_t misfits = 0;
        for (uint32_t row = 0; row < stored_.rows; ++row) {
            uint8_t* cell = cells.data() + size_t{row} * field.size();
            std::copy_n(initial, field.size(), cell);
            const bool fits = field.unit == Unit::text ? fit_text(*column, row, field, cell)
                                                       : fit_numbers(*column, row, field, choices, cell);
            misfits += fits ? 0 : 1;
        }
        writer.add_column(field, cells.data(), field.size());
        if (misfits == 0) return;
        report_.add(MigrationKind::loss, "values of " + in_quotes(path(field.name)) +
                                             " that no longer fit, and are made to: " + std::to_string(misfits));
    }

    bool is_in_range(const StoredColumn& column, const FieldInfo& field) const {
        if (field.unit == Unit::text) return true;
        for (size_t i = 0; i < size_t{stored_.rows} * field.count; ++i) {
            const int64_t value = read_scalar(field.scalar, column.data.data(), i);
            if (value < field.lowest || value > field.highest) return false;
        }
        return true;
    }

    const StoredTable& stored_;
    const Schema& schema_;
    MigratedNames& names_;
    UpgradeReport& report_;
};

const StoredTable* stored_table_named(const Archive& archive, std::string_view name) {
    const auto is_it = [name](const StoredTable& table) { return same_keyword(table.name, name); };
    const auto found = std::ranges::find_if(archive.tables, is_it);
    return found != archive.tables.end() ? &*found : nullptr;
}

// A key such as "hunger" or "hunger.level" as it is now written. Empty if what it set has gone.
std::string migrated_key(const Registry& registry, const Archive& archive, const Argument& argument) {
    const std::string_view key = argument.key;
    const size_t dot = argument.value.kind == Value::Kind::table ? key.size() : key.rfind('.');
    const StoredTable* stored = dot != std::string::npos ? stored_table_named(archive, key.substr(0, dot)) : nullptr;
    if (stored == nullptr) return argument.key;
    const TableInfo* table = table_for(registry, *stored);
    if (table == nullptr || table->dormant) return {};
    for (const StoredColumn& column : stored->columns) {
        if (dot == key.size() || !same_keyword(column.info.name, key.substr(dot + 1))) continue;
        const FieldInfo* field = field_for(*table->schema, *stored, column);
        if (field == nullptr || field->unit != column.info.unit) return {};
        if (field->name != column.info.name) return std::string(key.substr(0, dot + 1)).append(field->name);
    }
    return argument.key;
}

void migrate_command(const Registry& registry, const Archive& archive, Command& command) {
    const auto is_it = [&command](std::string_view name) { return same_keyword(command.name, name); };
    if (std::ranges::none_of(names("prefab", "spawn", "tune"), is_it)) return;
    const auto has_gone = [&](const std::string& name) { return migrated_key(registry, archive, {name, {}}).empty(); };
    for (Argument& argument : command.arguments) {
        if (same_keyword(argument.key, "without") && std::erase_if(argument.value.texts, has_gone) != 0)
            argument.value.kind = Value::Kind::texts;
        argument.key = migrated_key(registry, archive, argument);
    }
    std::erase_if(command.arguments, [](const Argument& argument) { return argument.key.empty(); });
}

}  // namespace

const StoredColumn* column_for(const StoredTable& table, const FieldInfo& field) {
    const StoredColumn* column = table.find(field.name);
    return column != nullptr || field.former_name.empty() ? column : table.find(field.former_name);
}

Result<Bytes> migrate_state(const Registry& registry, const Archive& stored, UpgradeReport& report) {
    std::vector<std::pair<const StoredTable*, const TableInfo*>> kept;
    for (const StoredTable& table : stored.tables) {
        if (const TableInfo* info = table_for(registry, table)) {
            if (const Status sound = check_stored_table(stored, table, *info); !sound) return sound.error();
            kept.emplace_back(&table, info);
        } else {
            report.add(MigrationKind::loss,
                       in_quotes(table.name) + " is dropped, with its rows: " + std::to_string(table.rows));
        }
    }
    MigratedNames changed;
    for (const TableInfo& info : registry.tables()) {
        if (stored.find(info.stored_name) == nullptr) changed.added_tables.emplace_back(info.schema->name);
    }
    Bytes state;
    ArchiveWriter writer(state, kept.size());
    for (const auto& [table, info] : kept) TableMigration(*table, *info->schema, changed, report).write(writer);

    report.add_names(MigrationKind::change, "new components and tables", changed.added_tables);
    report.add_names(MigrationKind::change, "new fields", changed.added_fields);
    report.add_names(MigrationKind::change, "renamed fields", changed.renamed_fields);
    report.add_names(MigrationKind::loss, "dropped fields", changed.dropped_fields);
    report.add_names(MigrationKind::loss, "fields of another type, which take their defaults", changed.retyped_fields);
    return state;
}

void migrate_keys(const Registry& registry, const Archive& stored, Setup& setup) {
    for (Command& command : setup.commands) migrate_command(registry, stored, command);
    for (Event& event : setup.events) migrate_command(registry, stored, event.command);
}

}  // namespace borough
