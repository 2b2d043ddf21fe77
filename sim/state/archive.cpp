#include "sim/state/archive.hpp"

#include <algorithm>

#include "sim/state/packing.hpp"

namespace borough {
namespace {

constexpr uint32_t archive_version = 1;
constexpr uint32_t max_tables = 1024;
constexpr uint32_t max_columns = 256;

std::string_view take_label(Unpacker& in) { return bytes_text(in.bytes(1)); }

// Names end up in reports, so they are held to what a declaration can say.
bool is_label(std::string_view name) {
    return std::all_of(name.begin(), name.end(), [](char c) { return c > ' ' && c <= '~'; });
}

bool parse_column(Unpacker& in, uint32_t rows, StoredColumn& column) {
    FieldInfo& info = column.info;
    info.name = take_label(in);
    info.scalar = static_cast<Scalar>(in.fixed(1));
    info.count = static_cast<uint16_t>(in.fixed(2));
    info.unit = static_cast<Unit>(in.fixed(1));
    const uint64_t choices = in.fixed(1);
    for (uint32_t i = 0; i < choices && !in.failed(); ++i) column.choices.push_back(take_label(in));
    if (info.scalar > Scalar::i64 || info.count == 0) return false;
    column.data = in.raw(uint64_t{rows} * info.size());
    return is_label(info.name) && std::all_of(column.choices.begin(), column.choices.end(), is_label);
}

bool parse_table(Unpacker& in, StoredTable& table) {
    table.name = take_label(in);
    table.storage = static_cast<Storage>(in.fixed(1));
    table.rows = static_cast<uint32_t>(in.fixed(4));
    const uint64_t columns = in.fixed(2);
    // Without a column, a count of rows would be backed by no bytes.
    if (columns == 0 || columns > max_columns || table.storage > Storage::by_slot) return false;
    for (uint32_t i = 0; i < columns; ++i) {
        if (!parse_column(in, table.rows, table.columns.emplace_back())) return false;
    }
    return is_label(table.name);
}

Error column_error(const StoredTable& table, const FieldInfo& field, const std::string& what) {
    return {std::string(table.name) + "." + std::string(field.name) + " " + what};
}

// The first scalar of `stored` that `field` does not allow, or the number of scalars.
size_t first_out_of_range(const StoredColumn& stored, const FieldInfo& field, size_t scalars, RowCount row_count) {
    const auto value = [&](size_t i) { return read_scalar(stored.info.scalar, stored.data.data(), i); };
    const int64_t targets = field.target.empty() ? 0 : row_count(field.target);
    for (size_t i = 0; i < scalars; ++i) {
        const int64_t v = value(i);
        if (v < field.lowest || v > field.highest) return i;
        if (field.unit == Unit::index && v >= targets && (field.required || v != UINT32_MAX)) return i;
        if (field.unit == Unit::slice && i % 2 == 1 && value(i - 1) + v > targets) return i;
    }
    return scalars;
}

bool allows_every_value(const FieldInfo& field) {
    const uint32_t bits = 8 * size_of(field.scalar);
    const uint64_t span = static_cast<uint64_t>(field.highest) - static_cast<uint64_t>(field.lowest);
    return field.target.empty() && span == UINT64_MAX >> (64 - bits);
}

void copy_cells(const StoredColumn& stored, const FieldInfo& field, uint32_t rows, uint8_t* cells, size_t stride) {
    if (stored.info.scalar == field.scalar && stored.info.size() == stride) {
        std::copy(stored.data.begin(), stored.data.end(), cells);
        return;
    }
    for (uint32_t row = 0; row < rows; ++row) {
        for (size_t i = 0; i < stored.info.count; ++i) {
            write_scalar(field.scalar, cells + row * stride, i, read_scalar(stored.info.scalar, stored.cell(row), i));
        }
    }
}

}  // namespace

const StoredColumn* StoredTable::find(std::string_view column) const {
    const auto found = std::find_if(columns.begin(), columns.end(), [&](auto& c) { return c.info.name == column; });
    return found == columns.end() ? nullptr : &*found;
}

const StoredTable* Archive::find(std::string_view table) const {
    const auto found = std::find_if(tables.begin(), tables.end(), [&](auto& t) { return t.name == table; });
    return found == tables.end() ? nullptr : &*found;
}

Result<Archive> Archive::parse(ByteView bytes) {
    Unpacker in(bytes);
    const uint64_t version = in.fixed(2);
    const uint64_t count = in.fixed(2);
    if (!in.failed() && version != archive_version) {
        return Error{"the tables are in format " + std::to_string(version) + ", and this build reads format " +
                     std::to_string(archive_version)};
    }
    Archive archive;
    bool sound = count <= max_tables;
    for (uint32_t i = 0; sound && i < count; ++i) sound = parse_table(in, archive.tables.emplace_back());
    if (in.failed()) return Error{"the tables are cut short"};
    if (!sound || !in.rest().empty()) return Error{"the tables are damaged"};
    return archive;
}

ArchiveWriter::ArchiveWriter(Bytes& out, size_t tables) : out_(out) {
    BOROUGH_ASSERT(tables <= max_tables);
    put(archive_version, 2);
    put(static_cast<uint32_t>(tables), 2);
}

void ArchiveWriter::begin_table(std::string_view name, Storage storage, uint32_t rows, size_t columns) {
    BOROUGH_ASSERT(columns > 0 && columns <= max_columns);
    put(name);
    put(static_cast<uint32_t>(storage), 1);
    put(rows, 4);
    put(static_cast<uint32_t>(columns), 2);
    rows_ = rows;
}

void ArchiveWriter::add_column(const FieldInfo& field, const uint8_t* cells, size_t stride) {
    BOROUGH_ASSERT(field.choices.size() <= UINT8_MAX);
    put(field.name);
    put(static_cast<uint32_t>(field.scalar), 1);
    put(field.count, 2);
    put(static_cast<uint32_t>(field.unit), 1);
    put(static_cast<uint32_t>(field.choices.size()), 1);
    for (const std::string_view choice : field.choices) put(choice);
    if (stride == field.size()) {
        out_.insert(out_.end(), cells, cells + rows_ * stride);
        return;
    }
    for (size_t row = 0; row < rows_; ++row) {
        out_.insert(out_.end(), cells + row * stride, cells + row * stride + field.size());
    }
}

void ArchiveWriter::put(uint32_t number, size_t size) { Packer(out_).fixed(number, size); }

void ArchiveWriter::put(std::string_view text) {
    BOROUGH_ASSERT(text.size() <= UINT8_MAX && is_label(text));
    Packer(out_).text(text, 1);
}

Status read_column(const StoredTable& table, const FieldInfo& field, uint8_t* cells, size_t stride,
                   RowCount row_count) {
    const StoredColumn* stored = table.find(field.name);
    if (stored == nullptr && !field.former_name.empty()) stored = table.find(field.former_name);
    if (stored == nullptr)
        return field.required && table.rows > 0 ? column_error(table, field, "is missing") : Status{};

    const bool paired = field.unit == Unit::slice || field.unit == Unit::entity;
    if (stored->info.unit != field.unit || stored->info.count > field.count ||
        (paired && stored->info.count % 2 != 0)) {
        return column_error(table, field, "is stored as another type");
    }
    if (stored->info.scalar != field.scalar || !allows_every_value(field)) {
        const size_t scalars = size_t{table.rows} * stored->info.count;
        const size_t bad = first_out_of_range(*stored, field, scalars, row_count);
        if (bad < scalars) {
            return column_error(table, field, "is out of range in row " + std::to_string(bad / stored->info.count));
        }
    }
    copy_cells(*stored, field, table.rows, cells, stride);
    return {};
}

void write_structs(ArchiveWriter& writer, const Schema& schema, const void* structs, size_t count) {
    writer.begin_table(schema.name, Storage::rows, static_cast<uint32_t>(count), schema.fields.size());
    const uint8_t* first = count == 0 ? schema.defaults.data() : static_cast<const uint8_t*>(structs);
    for (const FieldInfo& field : schema.fields) writer.add_column(field, first + field.offset, schema.defaults.size());
}

Status read_structs(const StoredTable& table, const Schema& schema, void* structs, RowCount row_count) {
    if (table.rows == 0) return {};
    for (const FieldInfo& field : schema.fields) {
        uint8_t* cells = static_cast<uint8_t*>(structs) + field.offset;
        if (Status read = read_column(table, field, cells, schema.defaults.size(), row_count); !read) return read;
    }
    return {};
}

}  // namespace borough
