#pragma once

// Components, tables, commands and acts are all declared in one way: a plain struct, a label and a list of its fields.
//
//     struct Hunger {
//         Ratio level = 0.5_x;
//
//         static constexpr std::string_view label = "hunger";
//         static constexpr auto fields() { return field_list(field("level", &Hunger::level).range(0_x, 1_x)); }
//     };
//
// A field is an integer, a bool, an enumeration with choices(), a quantity, an Angle, a Vector, an EntityId, a Text<N>,
// or a std::array of numbers. Its marks are range, not_negative, working, read_only, required, seen_by, traced_as,
// formerly and in_spare(Spare::activity).

#include "borough/maths.hpp"
#include "sim/state/fields.hpp"
#include "sim/state/value.hpp"

namespace borough::game {

using borough::EntityId;
using borough::Level;
using borough::Name;
using borough::Text;
using borough::Tick;

using borough::Audience;
using borough::field;
using borough::field_list;
using borough::name_of;
using borough::names;
using borough::Spare;

using borough::Error;
using borough::Result;
using borough::Status;

// What a scenario could write: a flag, a whole number, a quantity, an angle, a vector, text, an entity, or {}.
// Only its constructors are for games.
using borough::Value;

// A key of a command or a prefab, as a scenario has it: {"body.radius", 0.2_m}.
struct Argument {
    std::string key;
    Value value;
};
using Arguments = std::vector<Argument>;

// Somebody who has joined. Ids are the server's, and last for one stay.
struct Player {
    uint32_t id = 0;
    EntityId entity;
    std::string name;
    std::string account;  // from the token; empty on a server with no key
};

namespace hidden {

struct Access;

// A field that was found by its name.
struct Cell {
    const FieldInfo* field = nullptr;
    const uint8_t* bytes = nullptr;
};

// These throw unless the field is of the kind that is wanted.
void copy_cell(Cell cell, const FieldInfo& wanted, void* out);
std::string text_in(Cell cell);

template <class V>
V value_in(Cell cell) {
    if constexpr (std::is_same_v<V, std::string>) {
        return text_in(cell);
    } else {
        V value;
        copy_cell(cell, borough::detail::info_of(borough::detail::Type<V>{}), &value);
        return value;
    }
}

template <class T>
T struct_at(const void* bytes) {
    T value;
    std::memcpy(static_cast<void*>(&value), bytes, sizeof(T));
    return value;
}

}  // namespace hidden

// Something that happened in a tick. Acts are output: they are neither saved nor hashed.
class Act {
public:
    static constexpr size_t max_bytes = 128;

    std::string_view name() const { return type_->name; }
    EntityId by() const { return by_; }
    Point at() const { return at_; }

    // One of the game's own. Nothing if it is of another kind.
    template <class T>
    std::optional<T> as() const {
        return type_ == &schema_of<T>() ? std::optional(hidden::struct_at<T>(details_.data())) : std::nullopt;
    }
    // By the field's name, which is how built-in acts are read: `read<EntityId>("target")`. Text and choices are read
    // as std::string.
    template <class V>
    V read(std::string_view field) const {
        return hidden::value_in<V>(cell(field));
    }

private:
    friend hidden::Access;
    Act() = default;
    hidden::Cell cell(std::string_view field) const;

    const Schema* type_ = nullptr;
    EntityId by_;
    Point at_;
    std::array<uint8_t, max_bytes> details_{};
};

}  // namespace borough::game
