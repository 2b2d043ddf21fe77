#pragma once

// Tables as bytes that describe themselves: every column carries its name, type and unit. Checkpoints and baked
// maps are archives, so a later build reads them by field name, and two builds can compare states.

#include <string>

#include "sim/core/function_ref.hpp"
#include "sim/core/result.hpp"
#include "sim/state/schema.hpp"

namespace borough {

struct StoredColumn {
    FieldInfo info;  // name, scalar, count and unit only
    std::vector<std::string_view> choices;
    ByteView data;

    const uint8_t* cell(uint32_t row) const { return data.data() + size_t{row} * info.size(); }
};

struct StoredTable {
    std::string_view name;
    Storage storage = Storage::rows;
    uint32_t rows = 0;
    std::vector<StoredColumn> columns;

    const StoredColumn* find(std::string_view column) const;
};

// A view of parsed bytes, which must outlive it. Parsing checks sizes, not values.
struct Archive {
    std::vector<StoredTable> tables;

    static Result<Archive> parse(ByteView bytes);
    const StoredTable* find(std::string_view table) const;
};

// Appends to a buffer that the caller can reuse.
class ArchiveWriter {
public:
    ArchiveWriter(Bytes& out, size_t tables);
    void begin_table(std::string_view name, Storage storage, uint32_t rows, size_t columns);
    // `stride` is the distance between two rows' cells.
    void add_column(const FieldInfo& field, const uint8_t* cells, size_t stride);

private:
    void put(uint32_t number, size_t size);
    void put(std::string_view text);

    Bytes& out_;
    uint32_t rows_ = 0;
};

// The number of rows in the table that an index or a slice points into.
using RowCount = FunctionRef<uint32_t(std::string_view table)>;

// Fills one field's cells from the stored column of that name, converting between sizes of integer and of array,
// and checks the range. With no such column the cells keep what they hold. Errors name table, field and row.
Status read_column(const StoredTable& table, const FieldInfo& field, uint8_t* cells, size_t stride, RowCount row_count);

// The same for a plain array of structs, such as a table of the map.
void write_structs(ArchiveWriter& writer, const Schema& schema, const void* structs, size_t count);
Status read_structs(const StoredTable& table, const Schema& schema, void* structs, RowCount row_count);

}  // namespace borough
