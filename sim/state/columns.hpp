#pragma once

#include "sim/core/prefetch.hpp"
#include "sim/state/fields.hpp"
#include "sim/state/table.hpp"

#ifdef __GNUC__
#define BOROUGH_ALWAYS_INLINE [[gnu::always_inline]]
#else
#define BOROUGH_ALWAYS_INLINE
#endif

namespace borough {

template <class T>
concept HasRowKey = requires { T::row_key; };

template <class T>
constexpr RowKey row_key_of() {
    if constexpr (HasRowKey<T>) return T::row_key;
    return {};
}

// A typed view of a table; Columns<const T> is read-only. The view stays good while the table lives, but a pointer
// to a column only until a row is added.
template <class Stored>
class Columns {
    using T = std::remove_const_t<Stored>;
    template <class V>
    using Like = std::conditional_t<std::is_const_v<Stored>, const V, V>;

public:
    explicit Columns(Like<Table>& table) : table_(&table) {}
    operator Columns<const T>() const { return Columns<const T>(*table_); }

    uint32_t size() const { return table_->size(); }
    uint32_t row_of(Slot slot) const { return table_->row_of(slot); }
    Slot slot_of(uint32_t row) const { return table_->slot_of(row); }
    bool has(Slot slot) const { return row_of(slot) != no_row; }
    uint32_t find_row(std::string_view key) const { return table_->find_row(key); }
    Like<Table>& untyped() const { return *table_; }

    // One field of every row: `bodies[&Body::position][slot]`. A table's key must be written with set() instead.
    template <class V>
    Like<V>* operator[](V T::*member) const {
        return reinterpret_cast<Like<V>*>(table_->column(offset_of(member)));
    }

    // Always inlined, so that the fields which the caller ignores are never read.
    BOROUGH_ALWAYS_INLINE T get(uint32_t row) const { return gather(row, std::make_index_sequence<member_count<T>>{}); }
    void set(uint32_t row, const T& value) const {
        scatter(row, value, std::make_index_sequence<member_count<T>>{});
        if constexpr (HasRowKey<T>) table_->reindex(row, 1);
    }

    // Begins to bring those fields of a row into the cache.
    template <class... V>
    void prefetch(uint32_t row, V T::*... members) const {
        (borough::prefetch((*this)[members] + row), ...);
    }

    uint32_t append(const T& value) const {
        table_->resize(size() + 1);
        set(size() - 1, value);
        return size() - 1;
    }

private:
    template <size_t... I>
    BOROUGH_ALWAYS_INLINE T gather(uint32_t row, std::index_sequence<I...>) const {
        T value;
        ((value.*member_at<T, I> = (*this)[member_at<T, I>][row]), ...);
        return value;
    }

    template <size_t... I>
    void scatter(uint32_t row, const T& value, std::index_sequence<I...>) const {
        (((*this)[member_at<T, I>][row] = value.*member_at<T, I>), ...);
    }

    Like<Table>* table_;
};

}  // namespace borough
