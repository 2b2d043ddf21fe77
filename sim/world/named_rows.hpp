#pragma once

#include "sim/world/registry.hpp"
#include "sim/world/suggestions.hpp"
#include "sim/world/world.hpp"

namespace borough {

// A world's prefabs or weapons, by keyword. The row of a later built-in holds its full name, so that no build can
// mistake it for a game's own, or a game's own for it.
template <class T>
class NamedRows {
public:
    NamedRows(const World& world, NameKind kind) : registry_(world.registry()), rows_(world.table<T>()), kind_(kind) {}

    uint32_t size() const { return rows_.size(); }

    // The row that holds this very name, or no_row.
    uint32_t holding(std::string_view name) const { return rows_.find_row(name); }

    // The row that the name means in this world, or no_row.
    uint32_t find(std::string_view name) const {
        const uint32_t row = holding(name);
        return row == no_row && registry_.has_later_built_in(kind_, name) ? holding(full_name(kind_, name)) : row;
    }

    // The name that the row goes by in this world.
    std::string_view name(uint32_t row) const {
        const std::string_view stored = rows_[&T::name][row].view();
        const std::string_view plain = without_prefix(stored);
        return !plain.empty() && find(plain) == row ? plain : stored;
    }

    // With that name.
    T get(uint32_t row) const {
        T value = rows_.get(row);
        value.name = decltype(T::name)::of(name(row));
        return value;
    }

    Error unknown(std::string_view what, std::string_view typed) const {
        return unknown_in_table(T::label, what, typed);
    }

private:
    const Registry& registry_;
    Columns<const T> rows_;
    NameKind kind_;
};

}  // namespace borough
