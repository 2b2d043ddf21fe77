#pragma once

#include <utility>

#include "sim/core/function_ref.hpp"
#include "sim/core/ids.hpp"
#include "sim/core/prefetch.hpp"
#include "sim/state/archive.hpp"
#include "sim/state/row_index.hpp"

namespace borough {

// Vector code may read and write this many rows past the last one.
inline constexpr uint32_t row_padding = 64;

// Is told before a table gains or loses a row, while pointers into the table are still good.
struct TableObserver {
    FunctionRef<void()> before_reshaping;
    TableObserver* next = nullptr;
};

// A column for each field of a schema, in one allocation. Columns<T> gives it a type.
class Table {
public:
    Table(const Schema& schema, Storage storage, RowKey key = {});

    const Schema& schema() const { return *schema_; }
    Storage storage() const { return storage_; }
    uint32_t size() const { return size_; }

    // A struct's layout, stretched by the capacity: so a column is found from its member's offset alone.
    uint8_t* column(uint32_t offset) { return reinterpret_cast<uint8_t*>(cells_.data()) + size_t{offset} * capacity_; }
    const uint8_t* column(uint32_t offset) const { return const_cast<Table*>(this)->column(offset); }
    uint8_t* cell(const FieldInfo& field, uint32_t row) { return column(field.offset) + size_t{row} * field.size(); }
    const uint8_t* cell(const FieldInfo& field, uint32_t row) const {
        return const_cast<Table*>(this)->cell(field, row);
    }

    // For components. The row of a slot is no_row if its entity lacks the component.
    uint32_t row_of(Slot slot) const { return slot < row_of_slot_.size() ? row_of_slot_[slot] : no_row; }
    Slot slot_of(uint32_t row) const { return storage_ == Storage::packed ? owners_[row] : row; }
    void prefetch_row_of(Slot slot) const {
        if (slot < row_of_slot_.size()) prefetch(&row_of_slot_[slot]);
    }
    // Begins to bring every field of those rows into the cache. A processor follows only a few columns by itself.
    void prefetch_rows(uint32_t begin, uint32_t end) const;
    // The slot of each row of a packed table.
    std::span<const Slot> owners() const { return owners_; }
    // How many entities have the component. The size of a by_slot table takes in those that lack it.
    uint32_t owner_count() const { return owner_count_; }
    // 1 or 0 for each row of a by_slot table.
    const uint8_t* present() const { return present_.data(); }
    // Gives the row, which holds the defaults if it is new.
    uint32_t attach(Slot slot);
    // The last row of a packed table takes the place of the one that goes.
    void detach(Slot slot);

    // For the world's own tables, whose rows keep their order. New rows hold the defaults.
    void resize(uint32_t rows);
    void insert(uint32_t row);
    void erase(uint32_t row);

    // Copies one row from or to a struct of the schema's type.
    void read_row(uint32_t row, void* object) const;
    void write_row(uint32_t row, const void* object);

    // For a table that has a key: text without its padding, or else the field's bytes.
    std::string_view key_of(uint32_t row) const;
    // The first row that has it, or no_row, in constant time. Any thread may ask.
    uint32_t find_row(std::string_view key) const;
    // Whoever writes keys straight into their cells must call this. The table's other functions do so themselves.
    void reindex(uint32_t first, uint32_t count);

    // Everything that is state, as it is saved and hashed: which entities have the component, then each field.
    void for_each_column(FunctionRef<void(const FieldInfo&, ByteView)> visit) const;
    void save(ArchiveWriter& writer, std::string_view name) const;
    Status load(const StoredTable& stored, RowCount row_count);

    // The latest to be added is the first to be removed.
    void add_observer(TableObserver& observer) { observer.next = std::exchange(observers_, &observer); }
    void remove_observer() { observers_ = observers_->next; }

    // The names of the columns that say which entities have a component.
    static constexpr std::string_view owners_column = "@slot";
    static constexpr std::string_view present_column = "@present";

private:
    struct alignas(64) CacheLine {
        uint8_t bytes[64];
    };

    uint64_t hash_of_key(std::string_view key) const;
    void warn_observers() const;
    void reserve(uint32_t rows);
    void move_rows(uint32_t to, uint32_t from, uint32_t count);
    Status load_membership(const StoredTable& stored, RowCount row_count);

    const Schema* schema_;
    Storage storage_;
    uint32_t size_ = 0;
    uint32_t capacity_ = 0;
    uint32_t owner_count_ = 0;
    std::vector<CacheLine> cells_;
    std::vector<Slot> owners_;
    std::vector<uint8_t> present_;
    std::vector<uint32_t> row_of_slot_;  // derived from the two above
    const FieldInfo* key_ = nullptr;
    bool key_is_keyword_ = false;
    RowIndex index_;  // derived from the key's column
    TableObserver* observers_ = nullptr;
};

}  // namespace borough
