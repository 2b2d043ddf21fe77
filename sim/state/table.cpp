#include "sim/state/table.hpp"

#include <cstring>

#include "sim/core/text.hpp"

namespace borough {
namespace {

constexpr FieldInfo owners_field{
    .name = Table::owners_column, .scalar = Scalar::u32, .highest = max_entities - 1, .required = true};
constexpr FieldInfo present_field{.name = Table::present_column, .unit = Unit::flag, .highest = 1, .required = true};

}  // namespace

Table::Table(const Schema& schema, Storage storage, RowKey key)
    : schema_(&schema),
      storage_(storage),
      key_(key.field.empty() ? nullptr : schema.find(key.field)),
      key_is_keyword_(key.is_keyword) {}

uint32_t Table::attach(Slot slot) {
    if (row_of(slot) != no_row) return row_of(slot);
    warn_observers();
    if (slot >= row_of_slot_.size()) row_of_slot_.resize(slot + 1, no_row);
    ++owner_count_;
    if (storage_ == Storage::packed) {
        owners_.push_back(slot);
        resize(size_ + 1);
        return row_of_slot_[slot] = size_ - 1;
    }
    if (slot >= size_) resize(slot + 1);
    write_row(slot, schema_->defaults.data());
    present_[slot] = 1;
    return row_of_slot_[slot] = slot;
}

void Table::detach(Slot slot) {
    const uint32_t row = row_of(slot);
    if (row == no_row) return;
    warn_observers();
    if (storage_ == Storage::packed) {
        move_rows(row, --size_, 1);
        owners_[row] = owners_.back();
        row_of_slot_[owners_[row]] = row;
        owners_.pop_back();
    } else {
        write_row(row, schema_->defaults.data());
        present_[row] = 0;
    }
    row_of_slot_[slot] = no_row;
    --owner_count_;
}

void Table::resize(uint32_t rows) {
    reserve(rows);
    for (const FieldInfo& field : schema_->fields) {
        if (rows <= size_) break;
        // Doubling makes a long fill a few large copies.
        uint8_t* first = cell(field, size_);
        const size_t total = size_t{rows - size_} * field.size();
        std::memcpy(first, schema_->defaults.data() + field.offset, field.size());
        for (size_t done = field.size(); done < total; done *= 2)
            std::memcpy(first + done, first, std::min(done, total - done));
    }
    const uint32_t kept = std::min(size_, rows);
    size_ = rows;
    reindex(kept, rows - kept);
    if (storage_ == Storage::by_slot) present_.resize(size_t{rows} + row_padding);
}

void Table::insert(uint32_t row) {
    resize(size_ + 1);
    move_rows(row + 1, row, size_ - 1 - row);
    write_row(row, schema_->defaults.data());
}

void Table::erase(uint32_t row) {
    --size_;
    move_rows(row, row + 1, size_ - row);
}

void Table::read_row(uint32_t row, void* object) const {
    for (const FieldInfo& field : schema_->fields) {
        std::memcpy(static_cast<uint8_t*>(object) + field.offset, cell(field, row), field.size());
    }
}

void Table::write_row(uint32_t row, const void* object) {
    for (const FieldInfo& field : schema_->fields) {
        std::memcpy(cell(field, row), static_cast<const uint8_t*>(object) + field.offset, field.size());
    }
    reindex(row, 1);
}

std::string_view Table::key_of(uint32_t row) const {
    const std::string_view bytes(reinterpret_cast<const char*>(cell(*key_, row)), key_->size());
    return key_->unit == Unit::text ? bytes.substr(0, bytes.find('\0')) : bytes;
}

uint64_t Table::hash_of_key(std::string_view key) const {
    // The low bit tells it from no key.
    return (key_is_keyword_ ? name_key(as_keyword(key)) : name_key(key)) | 1;
}

uint32_t Table::find_row(std::string_view key) const {
    BOROUGH_ASSERT(key_ != nullptr);
    uint32_t first = no_row;
    index_.for_each_candidate(hash_of_key(key), [&](uint32_t row) {
        if (row < first && (key_is_keyword_ ? same_keyword(key_of(row), key) : key_of(row) == key)) first = row;
    });
    return first;
}

void Table::reindex(uint32_t first, uint32_t count) {
    if (key_ == nullptr) return;
    index_.resize(size_);
    for (uint32_t row = first; row < std::min(first + count, size_); ++row) index_.set(row, hash_of_key(key_of(row)));
}

void Table::warn_observers() const {
    for (const TableObserver* observer = observers_; observer != nullptr; observer = observer->next)
        observer->before_reshaping();
}

void Table::reserve(uint32_t rows) {
    if (rows + row_padding <= capacity_) return;
    warn_observers();
    Table grown(*schema_, storage_);
    // An odd number of cache lines, or every column would compete for the same cache sets.
    grown.capacity_ = (((rows + rows / 4 + row_padding + 63) / 64) | 1) * 64;
    grown.cells_.resize(schema_->defaults.size() * (grown.capacity_ / 64));
    for (const FieldInfo& field : schema_->fields) {
        if (size_ > 0) std::memcpy(grown.cell(field, 0), cell(field, 0), size_t{size_} * field.size());
    }
    cells_ = std::move(grown.cells_);
    capacity_ = grown.capacity_;
}

void Table::move_rows(uint32_t to, uint32_t from, uint32_t count) {
    for (const FieldInfo& field : schema_->fields) {
        std::memmove(cell(field, to), cell(field, from), size_t{count} * field.size());
    }
    reindex(to, count);
}

void Table::prefetch_rows(uint32_t begin, uint32_t end) const {
    for (const FieldInfo& field : schema_->fields)
        prefetch_bytes(cell(field, begin), size_t{end - begin} * field.size());
}

void Table::for_each_column(FunctionRef<void(const FieldInfo&, ByteView)> visit) const {
    if (storage_ == Storage::packed) {
        visit(owners_field, {reinterpret_cast<const uint8_t*>(owners_.data()), size_ * sizeof(Slot)});
    } else if (storage_ == Storage::by_slot) {
        visit(present_field, {present_.data(), size_});
    }
    for (const FieldInfo& field : schema_->fields) visit(field, {column(field.offset), size_t{size_} * field.size()});
}

void Table::save(ArchiveWriter& writer, std::string_view name) const {
    writer.begin_table(name, storage_, size_, schema_->fields.size() + (storage_ == Storage::rows ? 0 : 1));
    for_each_column(
        [&](const FieldInfo& field, ByteView cells) { writer.add_column(field, cells.data(), field.size()); });
}

Status Table::load(const StoredTable& stored, RowCount row_count) {
    if (stored.storage != storage_) return Error{std::string(schema_->name) + " is stored as another kind of table"};
    size_ = 0;
    present_.clear();
    resize(stored.rows);
    for (const FieldInfo& field : schema_->fields) {
        if (Status read = read_column(stored, field, column(field.offset), field.size(), row_count); !read) return read;
    }
    reindex(0, size_);
    return load_membership(stored, row_count);
}

Status Table::load_membership(const StoredTable& stored, RowCount row_count) {
    row_of_slot_.clear();
    owner_count_ = 0;
    if (storage_ == Storage::rows) return {};
    const bool packed = storage_ == Storage::packed;
    owners_.resize(packed ? size_ : 0);
    const FieldInfo& field = packed ? owners_field : present_field;
    uint8_t* cells = packed ? reinterpret_cast<uint8_t*>(owners_.data()) : present_.data();
    if (Status read = read_column(stored, field, cells, field.size(), row_count); !read) return read;
    for (uint32_t row = 0; row < size_; ++row) {
        if (!packed && present_[row] == 0) continue;
        const Slot slot = slot_of(row);
        if (row_of(slot) != no_row) return Error{std::string(schema_->name) + " has two rows for one entity"};
        if (slot >= row_of_slot_.size()) row_of_slot_.resize(slot + 1, no_row);
        row_of_slot_[slot] = row;
        ++owner_count_;
    }
    return {};
}

}  // namespace borough
