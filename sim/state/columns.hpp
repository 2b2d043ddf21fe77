#pragma once

#include "sim/state/fields.hpp"
#include "sim/state/table.hpp"

namespace borough {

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
    Like<Table>& untyped() const { return *table_; }

    // One field of every row: `bodies[&Body::position][slot]`.
    template <class V>
    Like<V>* operator[](V T::*member) const {
        return reinterpret_cast<Like<V>*>(table_->column(offset_of(member)));
    }

    // Always inlined, so that the fields which the caller ignores are never read.
    [[gnu::always_inline]] T get(uint32_t row) const {
        T value;
        each_member([&](auto member) { value.*member = (*this)[member][row]; });
        return value;
    }

    void set(uint32_t row, const T& value) const {
        each_member([&](auto member) { (*this)[member][row] = value.*member; });
    }

    uint32_t append(const T& value) const {
        table_->resize(size() + 1);
        set(size() - 1, value);
        return size() - 1;
    }

private:
    template <size_t I = 0, class F>
    [[gnu::always_inline]] static void each_member(const F& visit) {
        if constexpr (I < std::tuple_size_v<decltype(members_of<T>)>) {
            constexpr auto member = std::get<I>(members_of<T>);
            visit(member);
            each_member<I + 1>(visit);
        }
    }

    Like<Table>* table_;
};

}  // namespace borough
