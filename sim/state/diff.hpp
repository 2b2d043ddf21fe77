#pragma once

// Comparing and printing saved states. Both need the archive alone, so they work across builds and on values that
// are out of range.

#include "sim/state/archive.hpp"

namespace borough {

struct Difference {
    std::string table;
    std::string field;       // "@present" if one side lacks the row, "@row" if it holds it in another place
    bool of_entity = false;  // the table is a component
    uint32_t key = 0;        // the entity's slot, or else the row
    Unit unit = Unit::count;
    std::string a;  // JSON, and null for a field that this side lacks
    std::string b;
};

struct Differences {
    std::vector<Difference> listed;  // by table, then key, then field
    uint64_t total = 0;
};

// Lists up to `limit_per_table` of each table's differences, and counts all.
Differences diff(const Archive& a, const Archive& b, size_t limit_per_table = 100);

// Every field of every row, as JSON: {"table": {"slot or row": {"field": value}}}.
std::string dump(const Archive& archive);

// The cell as JSON in its unit.
std::string cell_json(const StoredColumn& column, uint32_t row);

// The row of a component's table that belongs to the slot, or no_row.
uint32_t stored_row_of(const StoredTable& table, uint32_t slot);

}  // namespace borough
