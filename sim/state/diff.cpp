#include "sim/state/diff.hpp"

#include <algorithm>
#include <cstring>
#include <optional>

#include "sim/state/table.hpp"
#include "sim/state/value_text.hpp"

namespace borough {
namespace {

struct KeyedRow {
    uint32_t key;
    uint32_t row;
    friend auto operator<=>(KeyedRow, KeyedRow) = default;
};

bool is_membership(const StoredColumn& column) { return column.info.name.starts_with('@'); }

// The rows that are in use, by slot for a component and else by number.
std::vector<KeyedRow> keyed_rows(const StoredTable& table) {
    const StoredColumn* owners = table.find(Table::owners_column);
    const StoredColumn* present = table.find(Table::present_column);
    std::vector<KeyedRow> rows;
    for (uint32_t row = 0; row < table.rows; ++row) {
        if (present != nullptr && *present->cell(row) == 0) continue;
        const int64_t key = owners != nullptr ? read_scalar(owners->info.scalar, owners->cell(row)) : row;
        rows.push_back({static_cast<uint32_t>(key), row});
    }
    std::sort(rows.begin(), rows.end());
    return rows;
}

class TableDiff {
public:
    TableDiff(const StoredTable& a, const StoredTable& b, size_t limit, Differences& found)
        : a_(a), b_(b), found_(found), room_(found.listed.size() + std::min(limit, SIZE_MAX / 2)) {
        for (const StoredColumn& column : a.columns) {
            const StoredColumn* other = b.find(column.info.name);
            if (!is_membership(column)) columns_.emplace_back(&column, other);
        }
        for (const StoredColumn& column : b.columns) {
            if (!is_membership(column) && a.find(column.info.name) == nullptr) columns_.emplace_back(nullptr, &column);
        }
    }

    void run() {
        const std::vector<KeyedRow> rows_a = keyed_rows(a_);
        const std::vector<KeyedRow> rows_b = keyed_rows(b_);
        const uint64_t before = found_.total;
        std::optional<std::pair<KeyedRow, KeyedRow>> misplaced;
        for (size_t i = 0, j = 0; i < rows_a.size() || j < rows_b.size();) {
            if (j == rows_b.size() || (i < rows_a.size() && rows_a[i].key < rows_b[j].key)) {
                add(Table::present_column, rows_a[i++].key, Unit::flag, "true", "false");
            } else if (i == rows_a.size() || rows_b[j].key < rows_a[i].key) {
                add(Table::present_column, rows_b[j++].key, Unit::flag, "false", "true");
            } else {
                if (!misplaced && rows_a[i].row != rows_b[j].row) misplaced = {rows_a[i], rows_b[j]};
                compare(rows_a[i++], rows_b[j++]);
            }
        }
        // Systems work in row order, so the order is state too; but it is only news when nothing else differs.
        if (misplaced && found_.total == before) {
            const auto [in_a, in_b] = *misplaced;
            add("@row", in_a.key, Unit::count, std::to_string(in_a.row), std::to_string(in_b.row));
        }
    }

private:
    void compare(KeyedRow in_a, KeyedRow in_b) {
        for (const auto& [a, b] : columns_) {
            const bool alike = a != nullptr && b != nullptr && a->info.size() == b->info.size();
            if (alike && std::memcmp(a->cell(in_a.row), b->cell(in_b.row), a->info.size()) == 0) continue;
            std::string text_a = a != nullptr ? cell_json(*a, in_a.row) : "null";
            std::string text_b = b != nullptr ? cell_json(*b, in_b.row) : "null";
            const FieldInfo& info = (a != nullptr ? a : b)->info;
            if (alike || text_a != text_b) add(info.name, in_a.key, info.unit, std::move(text_a), std::move(text_b));
        }
    }

    void add(std::string_view field, uint32_t key, Unit unit, std::string a, std::string b) {
        ++found_.total;
        if (found_.listed.size() >= room_) return;
        found_.listed.push_back({std::string(a_.name), std::string(field), a_.storage != Storage::rows, key, unit,
                                 std::move(a), std::move(b)});
    }

    const StoredTable& a_;
    const StoredTable& b_;
    Differences& found_;
    size_t room_;
    std::vector<std::pair<const StoredColumn*, const StoredColumn*>> columns_;
};

}  // namespace

Differences diff(const Archive& a, const Archive& b, size_t limit_per_table) {
    Differences found;
    for (const StoredTable& table : a.tables) {
        const StoredTable absent{table.name, table.storage};
        const StoredTable* other = b.find(table.name);
        TableDiff(table, other != nullptr ? *other : absent, limit_per_table, found).run();
    }
    for (const StoredTable& table : b.tables) {
        const StoredTable absent{table.name, table.storage};
        if (a.find(table.name) == nullptr) TableDiff(absent, table, limit_per_table, found).run();
    }
    return found;
}

std::string dump(const Archive& archive) {
    std::string out = "{";
    const auto begin_member = [&out](std::string_view key) {
        if (out.back() != '{') out += ", ";
        append_json_text(out, key);
        out += ": ";
    };
    for (const StoredTable& table : archive.tables) {
        begin_member(table.name);
        out += '{';
        for (const KeyedRow row : keyed_rows(table)) {
            begin_member(std::to_string(row.key));
            out += '{';
            for (const StoredColumn& column : table.columns) {
                if (is_membership(column)) continue;
                begin_member(column.info.name);
                out += cell_json(column, row.row);
            }
            out += '}';
        }
        out += '}';
    }
    return out + '}';
}

std::string cell_json(const StoredColumn& column, uint32_t row) {
    FieldInfo info = column.info;
    info.choices = column.choices;
    std::string text;
    append_json(text, info, column.cell(row));
    return text;
}

uint32_t stored_row_of(const StoredTable& table, uint32_t slot) {
    if (const StoredColumn* present = table.find(Table::present_column)) {
        return slot < table.rows && *present->cell(slot) != 0 ? slot : no_row;
    }
    const StoredColumn* owners = table.find(Table::owners_column);
    for (uint32_t row = 0; owners != nullptr && row < table.rows; ++row) {
        if (read_scalar(owners->info.scalar, owners->cell(row)) == slot) return row;
    }
    return no_row;
}

}  // namespace borough
